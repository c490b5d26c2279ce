package frontend

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"
	"github.com/sqlc-dev/darkwing/token"

	"github.com/gqc-dev/gqc/ir"
)

// Catalog finds the tables that a query names.
type Catalog interface {
	// Table returns nil, and no error, if there is no such table. Names match in any case.
	Table(name string) (*ir.Table, error)
	// Files returns the table that these Parquet files, folders or globs make up.
	Files(paths []string) (*ir.Table, error)
	// TableNames is for suggestions.
	TableNames() []string
}

// Schema is the Catalog of a schema file.
type Schema struct {
	Tables []*ir.Table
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

// Files implements Catalog.
func (s *Schema) Files([]string) (*ir.Table, error) {
	return nil, errors.New("a compiled query reads tables, not files: declare a table in the schema file")
}

// TableNames implements Catalog.
func (s *Schema) TableNames() (names []string) {
	for _, t := range s.Tables {
		names = append(names, t.Name)
	}
	return names
}

// ParseSchema reads a file of CREATE TABLE statements.
func ParseSchema(file File) (*Schema, error) {
	statements, err := Parse(file)
	if err != nil {
		return nil, err
	}
	schema, r := &Schema{}, &reporter{}
	for _, s := range statements {
		r.file = s.File
		var info *ast.CreateTableInfo
		if create, ok := s.tree.(*ast.CreateStatement); ok {
			info, _ = create.Info.(*ast.CreateTableInfo)
		}
		if info == nil || info.Query != nil || info.Schema != "" {
			r.errorAt(s.position(s.tree), "a schema file holds only statements of the form CREATE TABLE name (columns)")
			continue
		}
		if known, _ := schema.Table(info.Name); known != nil {
			r.errorAt(s.position(s.tree), "table %q is declared twice", info.Name)
		}
		schema.Tables = append(schema.Tables, declareTable(r, s, info))
	}
	return schema, r.err()
}

func declareTable(r *reporter, s *Statement, info *ast.CreateTableInfo) *ir.Table {
	table := &ir.Table{Name: info.Name}
	for i := range info.Columns {
		def := &info.Columns[i]
		column := ir.TableColumn{Field: ir.Field{Name: def.Names[len(def.Names)-1]}}
		if def.Type == nil || def.Generated != "" || def.Collation != "" {
			r.errorAt(s.position(def), "generated columns and collations are not supported")
			continue
		}
		var err error
		if column.Type, column.Unsupported, err = resolveType(def.Type); err != nil {
			r.errorAt(s.position(def.Type), "%v", err)
		}
		if slices.ContainsFunc(table.Columns, func(c ir.TableColumn) bool { return strings.EqualFold(c.Name, column.Name) }) {
			r.errorAt(s.position(def), "column %q is declared twice", column.Name)
		}
		column.Nullable = !forbidsNull(def.Constraints, column.Name) && !forbidsNull(info.Constraints, column.Name)
		table.Columns = append(table.Columns, column)
	}
	return table
}

func forbidsNull(constraints []ast.Constraint, column string) bool {
	return slices.ContainsFunc(constraints, func(c ast.Constraint) bool {
		switch c := c.(type) {
		case *ast.NotNullConstraint:
			return !c.Null
		case *ast.UniqueConstraint:
			named := slices.ContainsFunc(c.Columns, func(name string) bool { return strings.EqualFold(name, column) })
			return c.IsPrimaryKey && (named || len(c.Columns) == 0)
		}
		return false
	})
}

var plainIdentifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// QuoteIdentifier spells a name so that SQL reads it back.
func QuoteIdentifier(name string) string {
	if plainIdentifier.MatchString(name) && token.Categories(name)&^token.KeywordUnreserved == 0 {
		return name
	}
	return fmt.Sprintf(`"%s"`, strings.ReplaceAll(name, `"`, `""`))
}
