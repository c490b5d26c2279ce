package table

import (
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Columns returns the union by name of the files' columns, and then the keys of their partitions.
// No two of their names are the same in any case.
func (t *Table) Columns() []ir.TableColumn {
	if t.log != nil {
		return t.log.columns()
	}
	u := newUnion(nil)
	for _, f := range t.readable() {
		u.loose, _ = f.header.Layout.(format.Loose)
		if f.header.Rows == 0 {
			u.match(f.header.Schema)
		} else {
			u.add(f.header.Schema, f.header.IsUntyped)
		}
	}
	columns := make([]ir.TableColumn, len(u.columns))
	for i, c := range u.finish() {
		columns[i] = c.TableColumn
	}
	if u.loose != nil && len(columns) == 0 && t.Rows() == 0 { // so that all of an empty text file can be selected, as in DuckDB
		columns = append(columns, ir.TableColumn{Field: u.loose.Placeholder()})
	}
	for _, field := range t.partitionFields() {
		i := slices.IndexFunc(columns, func(c ir.TableColumn) bool { return strings.EqualFold(c.Name, field.Name) })
		if i < 0 {
			columns = append(columns, ir.TableColumn{Field: field})
			continue
		}
		field.Name = columns[i].Name
		columns[i] = ir.TableColumn{Field: field}
	}
	return columns
}

// union is the columns of several files, or the parts of a nested column that they have.
type union struct {
	columns []*unionColumn
	names   format.NameSet
	matches map[*format.Schema][]*unionColumn
	// filled counts the files with rows that have been added.
	filled int
	// loose is set if the files' types were sniffed.
	loose format.Loose
}

func newUnion(loose format.Loose) *union {
	return &union{loose: loose, names: format.NameSet{}, matches: map[*format.Schema][]*unionColumn{}}
}

// add takes the schema of a file that has rows.
func (u *union) add(s *format.Schema, hasOnlyNulls func(index int) bool) {
	u.filled++
	for i, c := range u.match(s) {
		c.add(&s.Columns[i], hasOnlyNulls(i), u.loose)
	}
}

func (u *union) finish() []format.StoredColumn {
	columns := make([]format.StoredColumn, len(u.columns))
	for i, c := range u.columns {
		columns[i] = c.finish()
		columns[i].Name = c.Name
		columns[i].Nullable = c.Nullable || c.files < u.filled
	}
	return columns
}

// match returns the union's column for each of a schema's, and adds those that it lacks.
func (u *union) match(s *format.Schema) []*unionColumn {
	if u.matches[s] != nil {
		return u.matches[s]
	}
	matches := make([]*unionColumn, len(s.Columns))
	for _, known := range u.columns {
		if c := s.Find(known.Name); c != nil {
			matches[c.Index] = known
		}
	}
	for i, c := range s.Columns {
		if matches[i] == nil {
			matches[i] = &unionColumn{TableColumn: c.TableColumn}
			matches[i].Name = u.names.Claim(c.Name)
			u.columns = append(u.columns, matches[i])
		}
	}
	u.matches[s] = matches
	return matches
}

// unionColumn is the columns of several files that have one name.
type unionColumn struct {
	ir.TableColumn
	files    int // that have both rows and the column
	evidence evidence
	// inner is set once a file with rows has it as a nested column.
	inner *union
}

// evidence is how good a reason a file has for a column's type.
type evidence int

const (
	noType evidence = iota
	typeOfNulls
	typeOfValues
)

// add keeps the type so far if nothing holds both. The scan then names the file that does not fit.
func (u *unionColumn) add(c *format.StoredColumn, hasOnlyNulls bool, loose format.Loose) {
	u.Nullable = u.Nullable || c.Nullable || c.AllNull
	u.files++
	own := typeOfValues
	if hasOnlyNulls {
		own = typeOfNulls
	}
	switch {
	case c.AllNull || own < u.evidence:
	case own > u.evidence:
		u.Type, u.Unsupported = c.Type, c.Unsupported
		u.evidence = own
		u.inner = nil
		if c.Inner != nil && !c.Type.IsTuple() {
			u.inner = newUnion(loose)
			u.addInner(c)
		}
	case u.inner != nil && c.HasShapeOf(u.Type):
		u.addInner(c)
	case loose != nil:
		u.Type, u.inner = loose.Unite(u.Type, c.Type), nil
	case u.Unsupported == "" && c.Unsupported == "":
		u.Type = format.CommonType(u.Type, c.Type)
	}
}

func (u *unionColumn) addInner(c *format.StoredColumn) {
	if c.Type.Length() != u.Type.Length() {
		u.Type = ir.ListType(u.Type.Element().Type, true)
	}
	u.inner.add(c.Inner, func(int) bool { return false })
}

// finish returns the column's type.
func (u *unionColumn) finish() format.StoredColumn {
	switch {
	case u.inner == nil:
		return format.StoredColumn{TableColumn: u.TableColumn}
	case u.Type.Kind == ir.Struct:
		return format.StoredStruct(u.inner.finish()...)
	case u.Type.Kind == ir.Map:
		entry := u.inner.columns[0].inner.finish()
		return format.StoredMap(entry[0], entry[1])
	}
	return format.StoredList(u.inner.finish()[0], u.Type.Length())
}

// partitionFields returns the partitions' keys as DuckDB does: sorted, and only if every file has the same ones.
// Folders above the named paths cannot take away the keys below them.
func (t *Table) partitionFields() (fields []ir.Field) {
	keys := t.Files[0].partitions
	differs := func(f *File) bool { return !keys.hasKeysOf(f.partitions) }
	if slices.ContainsFunc(t.Files, differs) {
		keys = keys.below()
	}
	for _, p := range keys {
		fields = append(fields, ir.Field{Name: p.Key, Type: t.guessType(p.Key), Nullable: true})
	}
	slices.SortFunc(fields, func(a, b ir.Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}

// guessType returns the type of a key that every file has.
func (t *Table) guessType(key string) ir.Type {
	known := ir.Null
	seen := map[string]bool{}
	for _, f := range t.Files {
		p := f.partitions.find(key)
		if seen[p.Text] || known == ir.Varchar {
			continue
		}
		seen[p.Text] = true
		kind := p.guess()
		switch {
		case known == ir.Null:
			known = kind
		case kind != ir.Null && kind != known:
			known = ir.Varchar
		}
	}
	if known == ir.Null {
		known = ir.Varchar
	}
	return known.Type()
}
