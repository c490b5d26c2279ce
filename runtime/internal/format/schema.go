package format

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/gqc-dev/gqc/ir"
)

// Schema is a file's top-level columns, or the parts of a nested one. Files with the same ones have one Schema, so it never changes.
type Schema struct {
	Columns []StoredColumn

	// byName has the columns by their names in lower case, which are distinct.
	byName map[string]*StoredColumn
	// twins are the columns that the file names alike, by each exact spelling that it has.
	twins map[string]*StoredColumn
	byID  map[int32]*StoredColumn
}

// StoredColumn is a column as its file declares it.
type StoredColumn struct {
	ir.TableColumn
	// AllNull is set if the column has the type of a bare NULL.
	AllNull bool
	// Index is its place in the schema.
	Index int
	// Inner has a struct's fields, or else the element alone. It is nil for a flat column.
	Inner *Schema
	// FieldID is how a table with a log knows the column, if it HasFieldID.
	FieldID    int32
	HasFieldID bool

	// spelled is its name in the file, which another column may have too.
	spelled string
}

// TypeName spells the column's type, supported or not.
func (c *StoredColumn) TypeName() string { return cmp.Or(c.Unsupported, c.Type.String()) }

// Spelling is the column's name in its file, before it was told from others that are named alike.
func (c *StoredColumn) Spelling() string { return c.spelled }

// FoldName returns what all the spellings of a column's name have in common.
func FoldName(name string) string { return strings.ToLower(name) }

// NewSchema numbers some columns. It renames the later ones of those that are named alike, as DuckDB does: a, a_1, a_2.
func NewSchema(columns []StoredColumn) *Schema {
	s := &Schema{Columns: columns, byName: make(map[string]*StoredColumn, len(columns))}
	names := NameSet{}
	for i := range columns {
		c := &columns[i]
		c.Index = i
		c.spelled = c.Name
		c.Name = names.Claim(c.Name)
		if c.Type.IsNested() && c.Inner == nil {
			c.Inner = innerOf(c.Type)
		}
		s.byName[FoldName(c.Name)] = c
		s.addID(c)
		first := s.byName[FoldName(c.spelled)]
		if first != c && first.spelled != c.spelled && FoldName(first.spelled) == FoldName(c.spelled) {
			s.addTwin(first)
			s.addTwin(c)
		}
	}
	return s
}

func (s *Schema) addID(c *StoredColumn) {
	if !c.HasFieldID || s.byID[c.FieldID] != nil {
		return
	}
	if s.byID == nil {
		s.byID = map[int32]*StoredColumn{}
	}
	s.byID[c.FieldID] = c
}

// FindID returns the column with a field ID, or nil.
func (s *Schema) FindID(id int32) *StoredColumn { return s.byID[id] }

func (s *Schema) addTwin(c *StoredColumn) {
	if s.twins == nil {
		s.twins = map[string]*StoredColumn{}
	}
	if s.twins[c.spelled] == nil {
		s.twins[c.spelled] = c
	}
}

// Find returns the column with this name, in any case, or nil. Where only case tells two columns apart,
// the spelling decides, since another file may have them in another order.
func (s *Schema) Find(name string) *StoredColumn {
	c := s.byName[FoldName(name)]
	if s.twins == nil || c == nil || c.Name == name {
		return c
	}
	if twin := s.twins[name]; twin != nil {
		return twin
	}
	isRenamed := c.Name != c.spelled
	if twin := s.twins[strings.TrimSuffix(name, "_1")]; twin != nil && isRenamed {
		return twin
	}
	return c
}

// Bytes is about what the schema takes, with its format's part.
func (s *Schema) Bytes() int64 {
	const perColumn = 500
	total := perColumn * int64(len(s.Columns))
	for i := range s.Columns {
		if inner := s.Columns[i].Inner; inner != nil {
			total += inner.Bytes()
		}
	}
	return total
}

// Equal reports whether two schemas have the same columns.
func (s *Schema) Equal(other *Schema) bool {
	return slices.EqualFunc(s.Columns, other.Columns, func(a, b StoredColumn) bool {
		return a.TableColumn == b.TableColumn && a.AllNull == b.AllNull && a.spelled == b.spelled && a.FieldID == b.FieldID
	})
}

// NameSet holds, for each name that is taken, the last number that was put after it.
type NameSet map[string]int

// Claim returns the name, with a number after it if it is taken in any case.
func (u NameSet) Claim(name string) string {
	folded := FoldName(name)
	for unique := name; ; unique = fmt.Sprintf("%s_%d", name, u[folded]) {
		_, taken := u[FoldName(unique)]
		if !taken {
			u[FoldName(unique)] = 0
			return unique
		}
		u[folded]++
	}
}

// Interner lets files whose schemas have the same bytes use one decoded T, for as long as any has it.
type Interner[T any] struct{ byDigest sync.Map }

// Get calls decode only for bytes that are new.
func (in *Interner[T]) Get(encoded []byte, decode func([]byte) (*T, error)) (*T, error) {
	digest := sha256.Sum256(encoded)
	if known, ok := in.byDigest.Load(digest); ok {
		if value := known.(weak.Pointer[T]).Value(); value != nil {
			return value, nil
		}
	}
	value, err := decode(encoded)
	if err != nil {
		return nil, err
	}
	pointer := weak.Make(value)
	in.byDigest.Store(digest, pointer)
	runtime.AddCleanup(value, func(pointer weak.Pointer[T]) { in.byDigest.CompareAndDelete(digest, pointer) }, pointer)
	return value, nil
}
