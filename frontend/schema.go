package frontend

import (
	"errors"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// Catalog finds the tables that a query names.
type Catalog interface {
	// Table returns nil, and no error, if there is no such table. Names match in any case.
	Table(name string) (*ir.Table, error)
	// View returns nil if there is no such view.
	View(name string) *View
	// Files returns the table that some files make up.
	Files(files Files) (*ir.Table, error)
	// TableNames has those of the views too.
	TableNames() []string
	Definitions() Definitions
}

// Files are the files, folders or globs that a query names.
type Files struct {
	Paths []string
	// Reader is the table function that names them, in lower case. It is empty if they stand alone.
	Reader  string
	Options []FileOption
}

// Schema is the Catalog of a schema file.
type Schema struct {
	Tables      []*ir.Table
	views       []*View
	definitions Definitions
	// goTypes is by table and column.
	goTypes map[[2]string]*GoType
}

// View is a query with a name.
type View struct {
	statement *Statement
	info      *ast.CreateViewInfo
}

// View implements Catalog.
func (s *Schema) View(name string) *View {
	for _, v := range s.views {
		if strings.EqualFold(v.info.Name, name) {
			return v
		}
	}
	return nil
}

// Table implements Catalog.
func (s *Schema) Table(name string) (*ir.Table, error) {
	for _, t := range s.Tables {
		if strings.EqualFold(t.Name, name) {
			return t, nil
		}
	}
	return nil, nil
}

// Definitions implements Catalog.
func (s *Schema) Definitions() Definitions { return s.definitions }

// Files implements Catalog.
func (s *Schema) Files(Files) (*ir.Table, error) {
	return nil, errors.New("a compiled query reads tables, not files: declare a table in the schema file")
}

// TableNames implements Catalog.
func (s *Schema) TableNames() (names []string) {
	for _, t := range s.Tables {
		names = append(names, t.Name)
	}
	for _, v := range s.views {
		names = append(names, v.info.Name)
	}
	return names
}

// ParseSchema reads a file of CREATE TABLE, CREATE VIEW and CREATE MACRO statements, which may call the functions.
func ParseSchema(file File, functions ...*ir.UserFunction) (*Schema, error) {
	statements, err := Parse(file)
	if err != nil {
		return nil, err
	}
	schema, r := &Schema{definitions: Definitions{Functions: functions}, goTypes: map[[2]string]*GoType{}}, &reporter{}
	for _, s := range statements {
		r.file = s.File
		if !schema.declare(r, s) {
			r.errorAt(s.position(s.tree), "a schema file holds only CREATE TABLE name (columns), CREATE VIEW name AS query and CREATE MACRO")
		}
	}
	return schema, r.err()
}

// declare reports whether the statement is of a kind that a schema file can hold.
func (s *Schema) declare(r *reporter, statement *Statement) bool {
	create, ok := statement.tree.(*ast.CreateStatement)
	if !ok {
		return false
	}
	claim := func(name string) bool {
		known, _ := s.Table(name)
		if known != nil || s.View(name) != nil {
			r.errorAt(statement.position(create), "table %q is declared twice", name)
			return false
		}
		return true
	}
	switch info := create.Info.(type) {
	case *ast.CreateTableInfo:
		if info.Query != nil || info.Schema != "" {
			return false
		}
		claim(info.Name)
		s.Tables = append(s.Tables, s.declareTable(r, statement, info))
	case *ast.CreateViewInfo:
		if info.Recursive || info.Schema != "" {
			return false
		}
		if claim(info.Name) {
			s.declareView(r, &View{statement, info})
		}
	case *ast.CreateMacroInfo:
		if info.Schema != "" {
			return false
		}
		s.declareMacro(r, statement, info)
	default:
		return false
	}
	return true
}

// declareView binds the view before it is visible, so that it cannot refer to itself.
func (s *Schema) declareView(r *reporter, v *View) {
	defer func() {
		if problem := recover(); problem != nil {
			r.errorAt(v.statement.position(v.statement.tree), "cannot bind this view: %v", problem)
		}
	}()
	b := newBinder(v.statement, s, &parameters{})
	environment{binder: b}.table(v.info.Query.Node)
	for _, p := range b.params.written() {
		b.errorAt(p.pos, "a view cannot have parameters")
	}
	r.found = append(r.found, b.found...)
	s.views = append(s.views, v)
}

func (s *Schema) declareTable(r *reporter, statement *Statement, info *ast.CreateTableInfo) *ir.Table {
	table := &ir.Table{Name: info.Name, Rows: wholeNumber(notesAfter(statement, strings.IndexByte(statement.SQL, '(')+1)["rows"])}
	declared := map[string]bool{}
	keys := primaryKeyOf(info.Constraints)
	for i := range info.Columns {
		def := &info.Columns[i]
		column := ir.TableColumn{Field: ir.Field{Name: def.Names[len(def.Names)-1]}}
		if def.Type == nil || def.Generated != "" || def.Collation != "" {
			r.errorAt(statement.position(def), "generated columns and collations are not supported")
			continue
		}
		var err error
		column.Type, column.Unsupported, err = resolveType(def.Type)
		if err != nil {
			r.errorAt(statement.position(def.Type), "%v", err)
		}
		folded := strings.ToLower(column.Name)
		if declared[folded] {
			r.errorAt(statement.position(def), "column %q is declared twice", column.Name)
		}
		declared[folded] = true
		column.Nullable = !forbidsNull(def.Constraints) && !keys[folded]
		s.applyNotes(r, table, &column, notesAfter(statement, def.End()))
		table.Columns = append(table.Columns, column)
	}
	return table
}

func (s *Schema) applyNotes(r *reporter, table *ir.Table, column *ir.TableColumn, notes map[string]note) {
	column.Statistics = statisticsOf(notes, column.Type)
	if paths, isNoted := notes["not_null"]; isNoted && column.Type.IsNested() {
		column.Type = withNotNulls(r, column.Type, paths)
	}
	if written, isNoted := notes["go"]; isNoted && column.Unsupported == "" {
		s.goTypes[[2]string{table.Name, column.Name}] = parseGoType(r, written, column.Type)
	}
}

// forbidsNull is given a column's own constraints.
func forbidsNull(constraints []ast.Constraint) bool {
	return slices.ContainsFunc(constraints, func(c ast.Constraint) bool {
		switch c := c.(type) {
		case *ast.NotNullConstraint:
			return !c.Null
		case *ast.UniqueConstraint:
			return c.IsPrimaryKey
		}
		return false
	})
}

// primaryKeyOf returns the columns, in lower case, that a table's constraints make its primary key.
func primaryKeyOf(constraints []ast.Constraint) map[string]bool {
	keys := map[string]bool{}
	for _, c := range constraints {
		if unique, ok := c.(*ast.UniqueConstraint); ok && unique.IsPrimaryKey {
			for _, name := range unique.Columns {
				keys[strings.ToLower(name)] = true
			}
		}
	}
	return keys
}
