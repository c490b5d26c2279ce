package parquet

import (
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Column is a leaf of a schema, or one that is converted from a leaf. Unless it is repeated, it is a flat
// column, which is NULL also where a struct above it is.
type Column struct {
	ir.TableColumn
	Storage Storage
	Width   int // of one value in a PLAIN page; 0 for Bits and Bytes
	// Defined is the definition level of a value.
	Defined int
	// Filled has, for each list or map above it from the outermost, the least definition level at which that has elements.
	Filled []uint8
	// LevelsOnly is set if its values are not decoded.
	LevelsOnly bool

	physical spec.Type
	leaf     int
	// within counts the leaves of a nested column up to this one. It is 0 for a top-level leaf.
	within int
	// tooDeep is set if nothing is known of it.
	tooDeep bool
	// allNull is set if the column has the type of a bare NULL.
	allNull bool
	// sparkTime is set for a timestamp of a kind that Spark once wrote in the Julian calendar.
	sparkTime bool
	// stored is the column as its file has it, if the host has to convert its PLAIN values.
	stored  *Column
	convert func(plain []byte) ([]byte, error)
	// convertStats, if set, does the same for what the footer says of them.
	convertStats func(format.Stats) format.Stats
}

// Depth is the greatest repetition level.
func (c *Column) Depth() int { return len(c.Filled) }

// FilledAt is the least definition level of an entry that has a slot at some depth.
func (c *Column) FilledAt(depth int) int {
	if depth == 0 {
		return 0
	}
	return int(c.Filled[depth-1])
}

// schema is a file's top-level columns, and all the leaves below them.
type schema struct {
	described *format.Schema
	columns   []*node
	leaves    []*Column
}

var schemas format.Interner[schema]

func decodeSchema(encoded []byte) (*schema, error) {
	var elements []spec.SchemaElement
	if err := decodeField(encoded, &elements); err != nil {
		return nil, errFooter(err)
	}
	if len(elements) < 2 {
		return nil, format.Damaged("the file has no columns")
	}
	s := new(schema)
	var described []format.StoredColumn
	r := &treeReader{left: elements[1:]}
	for len(r.left) > 0 {
		n, err := r.read(ancestry{})
		if err != nil {
			return nil, err
		}
		if n.stored.Inner != nil {
			for i, leaf := range n.leaves {
				leaf.within = i + 1
			}
		}
		s.columns, described = append(s.columns, n), append(described, n.below(0))
	}
	s.described, s.leaves = format.NewSchema(described), r.leaves
	return s, nil
}
