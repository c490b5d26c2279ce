package parquet

import (
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// node is a column of a schema, or a field or an element within one.
type node struct {
	stored format.StoredColumn
	// defined is the least definition level at which it is not NULL. A list or a map has elements from the next level on.
	defined int
	// inner is in the order of stored.Inner. leaves are all those below the node, or else its own.
	inner  []*node
	leaves []*Column
}

// ancestry is what the groups above an element of a schema give it.
type ancestry struct {
	groups, defined int
	// filled is as a Column's.
	filled []uint8
	// inMap is set if the nearest group is a map's outer one.
	inMap bool
}

// mostGroups is how deep a schema is followed. A list or a map takes two groups.
const mostGroups = 3 * ir.MaxDepth

var errNoTree = format.Damaged("the schema is not a tree")

// treeReader turns a flattened schema into nodes. It types them as DuckDB does.
type treeReader struct {
	left   []spec.SchemaElement
	leaves []*Column
}

// read takes the next element, and all that are below it.
func (r *treeReader) read(above ancestry) (n *node, err error) {
	if len(r.left) == 0 || r.left[0].NumChildren.V < 0 {
		return nil, errNoTree
	}
	e := &r.left[0]
	isRepeated := e.RepetitionType.V == spec.Repeated
	own := ancestry{groups: above.groups + 1, defined: above.defined, filled: above.filled}
	if e.RepetitionType.V != spec.Required {
		own.defined++
	}
	if isRepeated {
		own.filled = append(slices.Clip(own.filled), uint8(own.defined))
	}
	firstLeaf := len(r.leaves)
	switch {
	case own.groups > mostGroups || len(own.filled) > ir.MaxDepth:
		return r.skip()
	case isLeaf(e):
		n = r.leaf(own)
	case isRepeated && (above.inMap || is(e, deprecated.MapKeyValue)):
		n, err = r.entries(own)
		isRepeated = false
	default:
		n, err = r.group(own)
	}
	if err != nil {
		return nil, err
	}
	n.leaves = slices.Clip(r.leaves[firstLeaf:])
	if isRepeated {
		n = &node{stored: format.StoredList(n.below(own.defined), 0), defined: above.defined, inner: []*node{n}, leaves: n.leaves}
	}
	n.stored.Name = strings.Clone(e.Name)                            // or it would keep the whole footer alive
	n.stored.FieldID, n.stored.HasFieldID = e.FieldID, e.FieldID > 0 // the library gives 0 for none
	return n, nil
}

// below describes the node as a part of one that has it from some definition level on.
func (n *node) below(defined int) format.StoredColumn {
	stored := n.stored
	stored.Nullable = n.defined > defined || stored.AllNull
	return stored
}

// isLeaf tells a column from a group, which may be empty.
func isLeaf(e *spec.SchemaElement) bool { return e.NumChildren.V == 0 && e.Type.Valid }

func (r *treeReader) take() *spec.SchemaElement {
	e := &r.left[0]
	r.left = r.left[1:]
	return e
}

func (r *treeReader) leaf(own ancestry) *node {
	e := r.take()
	c := &Column{leaf: len(r.leaves), physical: e.Type.V, Defined: own.defined, Filled: own.filled}
	c.Nullable = own.defined > 0
	c.resolve(e)
	c.sparkTime = isSparkTime(c, e)
	r.leaves = append(r.leaves, c)
	return &node{stored: format.StoredColumn{TableColumn: c.TableColumn, AllNull: c.allNull}, defined: own.defined}
}

// skip passes over an element that lies too deep. Its leaves are only counted.
func (r *treeReader) skip() (*node, error) {
	n := &node{}
	n.stored.Name, n.stored.Unsupported = strings.Clone(r.left[0].Name), format.TooDeep
	for pending := 1; pending > 0; pending-- {
		if len(r.left) == 0 || r.left[0].NumChildren.V < 0 {
			return nil, errNoTree
		}
		e := r.take()
		pending += int(e.NumChildren.V)
		if isLeaf(e) {
			r.leaves = append(r.leaves, &Column{leaf: len(r.leaves), tooDeep: true})
		}
	}
	return n, nil
}

func (r *treeReader) children(e *spec.SchemaElement, own ancestry) (nodes []*node, stored []format.StoredColumn, _ error) {
	for range e.NumChildren.V {
		child, err := r.read(own)
		if err != nil {
			return nil, nil, err
		}
		nodes = append(nodes, child)
		stored = append(stored, child.below(own.defined))
	}
	return nodes, stored, nil
}

// group returns a struct, unless the group only wraps its one child, as those of a list and a map do.
// DuckDB takes any repeated group of one field for such a wrapper, whatever its name.
func (r *treeReader) group(own ancestry) (*node, error) {
	e := r.take()
	_, isList := e.LogicalType.Value.(*spec.ListType)
	_, isMap := e.LogicalType.Value.(*spec.MapType)
	_, isVariant := e.LogicalType.Value.(*spec.VariantType)
	isMap = isMap || is(e, deprecated.Map) || is(e, deprecated.MapKeyValue) // which some writers put on the outer group
	own.inMap = isMap && e.NumChildren.V == 1
	inner, stored, err := r.children(e, own)
	n := &node{defined: own.defined}
	switch {
	case err != nil:
		return nil, err
	case isVariant:
		n.stored.Unsupported = "VARIANT"
	case len(inner) == 1 && (isList || isMap || is(e, deprecated.List) || e.RepetitionType.V == spec.Repeated):
		return inner[0], nil
	default:
		n.stored, n.inner = format.StoredStruct(stored...), inner
	}
	return n, nil
}

// entries returns a map, given the repeated group of its keys and values. If that has no values, they are all NULL.
func (r *treeReader) entries(own ancestry) (*node, error) {
	firstLeaf := len(r.leaves)
	inner, stored, err := r.children(r.take(), own)
	if err != nil {
		return nil, err
	}
	if len(inner) == 1 {
		none := &node{stored: format.StoredColumn{AllNull: true}}
		none.stored.Type = ir.Integer.Type()
		inner, stored = append(inner, none), append(stored, none.below(own.defined))
	}
	n := &node{defined: own.defined - 1}
	if len(inner) != 2 {
		n.stored.Unsupported = misannotated
		return n, nil
	}
	n.stored = format.StoredMap(stored[0], stored[1])
	n.inner = []*node{{defined: own.defined, inner: inner, leaves: slices.Clip(r.leaves[firstLeaf:])}}
	return n, nil
}
