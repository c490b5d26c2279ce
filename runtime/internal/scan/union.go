package scan

import (
	"maps"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// Columns returns the union by name of the files' columns, and then the keys of their partitions.
func (t *Table) Columns() []ir.TableColumn {
	files := t.readable()
	var union []*unionColumn
	byName := map[string]*unionColumn{} // by every spelling that has been met
	filled := 0
	for _, f := range files {
		filled += int(min(f.Rows, 1))
		for _, c := range f.Columns {
			u := byName[c.Name]
			if u == nil {
				if i := slices.IndexFunc(union, func(u *unionColumn) bool { return f.find(u.Name) == c }); i >= 0 {
					u = union[i]
				} else {
					u = &unionColumn{TableColumn: c.TableColumn}
					union = append(union, u)
				}
				byName[c.Name] = u
			}
			u.add(f, c)
		}
	}
	columns := make([]ir.TableColumn, len(union))
	for i, u := range union {
		columns[i] = u.TableColumn
		columns[i].Nullable = u.Nullable || u.files < filled
	}
	for _, field := range t.partitionFields() {
		i := slices.IndexFunc(columns, func(c ir.TableColumn) bool { return strings.EqualFold(c.Name, field.Name) })
		if i < 0 {
			i, columns = len(columns), append(columns, ir.TableColumn{})
		} else {
			field.Name = columns[i].Name
		}
		columns[i] = ir.TableColumn{Field: field}
	}
	return columns
}

// unionColumn is the columns of several files that have one name.
type unionColumn struct {
	ir.TableColumn
	files int // that have both rows and the column
	last  *File
	typed bool // whether a file with values has given the type
}

// add keeps the type so far if nothing holds both. The scan then names the file that does not fit.
func (u *unionColumn) add(f *File, c *Column) {
	if f.Rows == 0 || u.last == f {
		return
	}
	u.Nullable, u.files, u.last = u.Nullable || c.Nullable || c.AllNull, u.files+1, f
	switch {
	case c.AllNull:
	case !u.typed:
		u.Type, u.Unsupported, u.typed = c.Type, c.Unsupported, true
	case u.Unsupported == "" && c.Unsupported == "":
		u.Type = commonType(u.Type, c.Type)
	}
}

// partitionFields returns the partitions' keys as DuckDB does: sorted, and only if every file has the same ones.
func (t *Table) partitionFields() (fields []ir.Field) {
	kinds := map[string]ir.Kind{}
	first := t.Files[0].partitions
	for _, f := range t.Files {
		for _, p := range first {
			own := f.partitions.find(p.key)
			if own == nil || len(f.partitions) != len(first) {
				return nil
			}
			switch known, kind := kinds[p.key], own.guess(); {
			case known == ir.Null:
				kinds[p.key] = kind
			case kind != ir.Null && kind != known:
				kinds[p.key] = ir.Varchar
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(kinds)) {
		if kinds[key] == ir.Null {
			kinds[key] = ir.Varchar
		}
		fields = append(fields, ir.Field{Name: key, Type: kinds[key].Type(), Nullable: true})
	}
	return fields
}

// Rows counts the rows of all the files.
func (t *Table) Rows() (rows int64) {
	for _, f := range t.readable() {
		rows += f.Rows
	}
	return rows
}

// Stats summarises the statistics of a field. Its Distinct is an estimate.
func (t *Table) Stats(field ir.Field) (all Stats) {
	rows, constants := t.Rows(), map[ir.Const]bool{}
	var distinct int64
	saturated := true // every row group has far fewer values than rows, so they probably share them
	for _, file := range t.readable() {
		groups, err := file.Groups([]ir.Field{field})
		if err != nil {
			return Stats{}
		}
		for _, g := range groups {
			stats := g.Chunk(0).Stats
			if all = all.Merge(stats); g.Columns[0].constant != nil {
				constants[stats.Min] = true
				continue
			}
			distinct = max(distinct, stats.Distinct)
			saturated = saturated && stats.Distinct > 0 && (stats.Distinct <= g.Rows()/10 || g.Rows() == rows)
		}
	}
	switch rep := field.Type.Rep(); {
	case saturated:
		all.Distinct = max(distinct, int64(len(constants)))
	case all.Bounded && rep != ir.Str && rep != ir.F64:
		all.Distinct = int64(min(all.Max.Bits.Float64()-all.Min.Bits.Float64()+1, float64(rows)))
	}
	return all
}
