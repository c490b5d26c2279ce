package frontend

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/gotype"
	"github.com/gqc-dev/gqc/ir"
)

// GoType is a user's own Go type for a column or a parameter, as a comment declares it.
type GoType struct {
	*gotype.Type
	// For is the SQL type that it stands for.
	For ir.Type

	file File
	pos  ir.Pos
}

// Errorf reports a mistake at the type's place in its comment.
func (t *GoType) Errorf(format string, args ...any) error {
	r := &reporter{file: t.file}
	r.errorAt(t.pos, format, args...)
	return r.err()
}

// parseGoType returns nil for a mistake.
func parseGoType(r *reporter, written note, sqlType ir.Type) *GoType {
	pos := r.file.position(written.offset)
	parsed, err := gotype.Parse(written.text)
	if err != nil {
		r.errorAt(pos, "%v", err)
		return nil
	}
	return &GoType{parsed, sqlType, r.file, pos}
}

// GoType returns that of a table's column, or nil.
func (s *Schema) GoType(table, column string) *GoType { return s.goTypes[[2]string{table, column}] }

// GoTypes are those of a query.
type GoTypes struct {
	// Columns has one, or nil, for each of the result's. Params has them by name.
	Columns []*GoType
	Params  map[string]*GoType
	// Declared are the ones that the query's own comments give.
	Declared []*GoType
}

// BindGoTypes finds the Go types of a statement that binds: those of its comments, and else those that
// follow the schema's columns.
func BindGoTypes(ctx context.Context, s *Statement, schema *Schema) (GoTypes, error) {
	if len(s.goLines) == 0 && len(schema.goTypes) == 0 {
		return GoTypes{}, nil
	}
	plan, err := Bind(ctx, s, schema)
	if err != nil {
		return GoTypes{}, err
	}
	types := inheritGoTypes(plan, schema)
	r := &reporter{file: s.File}
	seen := map[string]bool{}
	for _, line := range s.goLines {
		parts := goLine.FindStringSubmatchIndex(line.text)
		if parts == nil {
			r.errorAt(s.File.position(line.offset+strings.Index(line.text, "--")), `write this line as "-- go: column Type" or "-- go: $parameter Type"`)
			continue
		}
		name, written := line.part(parts[2], parts[3]), line.part(parts[4], parts[5])
		key := strings.ToLower(unquoteName(name.text))
		if seen[key] {
			r.errorAt(s.File.position(name.offset), "%s has a Go type already", name.text)
		}
		seen[key] = true
		if strings.HasPrefix(name.text, "$") {
			types.declareParam(r, plan, name, written)
		} else {
			types.declareColumn(r, plan, name, written)
		}
	}
	return types, r.err()
}

var (
	goAnnotation = regexp.MustCompile(`^\s*--\s*go:\s`)
	goLine       = regexp.MustCompile(`^\s*--\s*go:\s*("(?:[^"]|"")+"|[^"\s]+)\s+(\S+)\s*$`)
)

func unquoteName(name string) string {
	if name[0] != '"' {
		return name
	}
	return strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
}

func (types *GoTypes) declareParam(r *reporter, plan *ir.Plan, name, written note) {
	index := slices.IndexFunc(plan.Params, func(p ir.Param) bool { return p.IsWritten() && strings.EqualFold("$"+p.Name, name.text) })
	switch {
	case index < 0:
		r.errorAt(r.file.position(name.offset), "the query has no %s", name.text)
		return
	case plan.Params[index].IsModel():
		r.errorAt(r.file.position(name.offset), "%s is a model, which is always a *runtime.Model", name.text)
		return
	}
	p := plan.Params[index]
	if p.List {
		p.Type = ir.ListType(p.Type, false)
	}
	if t := parseGoType(r, written, p.Type); t != nil {
		types.Params[p.Name] = t
		types.Declared = append(types.Declared, t)
	}
}

// declareColumn gives the type to every column that has the name.
func (types *GoTypes) declareColumn(r *reporter, plan *ir.Plan, name, written note) {
	found := false
	for i, output := range plan.Output {
		if !strings.EqualFold(output.Name, unquoteName(name.text)) {
			continue
		}
		found = true
		if t := parseGoType(r, written, output.Column.Type); t != nil {
			types.Columns[i] = t
			types.Declared = append(types.Declared, t)
		}
	}
	if !found {
		r.errorAt(r.file.position(name.offset), "the result has no column %q", unquoteName(name.text))
	}
}
