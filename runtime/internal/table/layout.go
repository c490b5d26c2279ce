package table

import "github.com/gqc-dev/gqc/runtime/internal/format"

// Layout is that of the table's first file, or nil. It tells what a table that is in no file is made of.
func (t *Table) Layout() format.Layout {
	if len(t.Files) == 0 {
		return nil
	}
	return t.Files[0].header.Layout
}
