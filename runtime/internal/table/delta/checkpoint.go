package delta

import (
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// readCheckpoint takes the names of its parts, if there is one. Those may leave its files to sidecars.
func (p *replay) readCheckpoint(names []string) error {
	var parts, sidecars []string
	for _, name := range names {
		parts = append(parts, p.root.Below(logFolder+"/"+name))
	}
	err := p.readAll(parts, func(actions []*action) {
		for _, a := range actions {
			if a.Sidecar != nil { // which is in this folder, however it is spelled
				sidecars = append(sidecars, p.root.Below(logFolder+"/_sidecars/"+path.Base(unescape(a.Sidecar.Path))))
			}
		}
		p.applyAdditions(actions)
	})
	if err != nil {
		return err
	}
	return p.readAll(sidecars, p.applyAdditions)
}

// readActions visits those of one of the log's files.
func readActions(r *snapshot.Reader, path string, visit func(*action) error) (store.Version, error) {
	if strings.HasSuffix(path, ".json") {
		return r.WithFile(path, func(text []byte) error { return eachAction(text, visit) })
	}
	file, err := r.OpenParquet(path)
	if err != nil {
		return store.Version{}, err
	}
	columns := actionColumns(file.Schema)
	if len(columns) == 0 {
		return file.Version(), nil
	}
	// A row is spelled as a commit would have it, so that one parser reads both.
	var text []byte
	return file.Version(), file.EachRow(columns, func(values []ir.Datum) error {
		for i, value := range values {
			if value.Null {
				continue
			}
			text = appendString(append(text[:0], '{'), columns[i].Stored.Name)
			text = appendJSON(append(text, ':'), columns[i].Stored.Type, value)
			a := new(action)
			if err := json.Unmarshal(append(text, '}'), a); err != nil {
				return format.Damaged("%v", err)
			}
			if err := visit(a); err != nil {
				return err
			}
		}
		return nil
	})
}

// usedFields are those that are read of each column of a checkpoint.
var usedFields = map[string][]string{
	"add":      {"path", "partitionValues", "stats", "stats_parsed", "deletionVector"},
	"protocol": {"minReaderVersion", "readerFeatures"},
	"metaData": {"format", "schemaString", "partitionColumns", "configuration"},
	"sidecar":  {"path"},
}

func actionColumns(schema *format.Schema) (columns []snapshot.Column) {
	for i := range schema.Columns {
		c := &schema.Columns[i]
		used := usedFields[c.Name]
		t, ok := readable(c, func(name string) bool { return slices.Contains(used, name) })
		if used != nil && ok {
			columns = append(columns, snapshot.Column{Stored: ir.Field{Name: c.Name, Type: t, Nullable: true}})
		}
	}
	return columns
}

// readable returns a struct's type with those of its fields that are wanted, and of a type that we have.
func readable(c *format.StoredColumn, isWanted func(name string) bool) (_ ir.Type, ok bool) {
	if c.Inner == nil || c.Type.Kind != ir.Struct {
		return c.Type, c.Unsupported == "" && !c.AllNull
	}
	var fields []ir.Field
	for i := range c.Inner.Columns {
		field := &c.Inner.Columns[i]
		t, ok := readable(field, func(string) bool { return true })
		if ok && isWanted(field.Name) {
			fields = append(fields, ir.Field{Name: field.Name, Type: t, Nullable: true})
		}
	}
	t := ir.StructType(fields...)
	return t, len(fields) > 0 && t.Depth() <= ir.MaxDepth
}

func appendJSON(dst []byte, t ir.Type, value ir.Datum) []byte {
	switch {
	case value.Null:
		return append(dst, "null"...)
	case t.IsNested():
		return appendNested(dst, t, t.Items(value.Str))
	case t.Rep() == ir.Str:
		return appendString(dst, value.Str)
	case t.IsInteger() && t.Rep() == ir.I64:
		return strconv.AppendInt(dst, value.Int(), 10)
	}
	return appendString(dst, t.Text(value.Const))
}

func appendNested(dst []byte, t ir.Type, items []ir.Datum) []byte {
	brackets := "{}"
	if t.IsList() {
		brackets = "[]"
	}
	dst = append(dst, brackets[0])
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		field := t.ItemField(i)
		switch t.Kind {
		case ir.Struct:
			dst = append(appendString(dst, field.Name), ':')
		case ir.Map:
			entry := field.Type.Items(item.Str)
			dst = append(appendString(dst, entry[0].Str), ':')
			field, item = field.Type.Fields()[1], entry[1]
		}
		dst = appendJSON(dst, field.Type, item)
	}
	return append(dst, brackets[1])
}

func appendString(dst []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // which takes any string
	return append(dst, quoted...)
}
