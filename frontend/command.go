package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"
	"github.com/sqlc-dev/darkwing/token"
)

// Command is what a statement of a script asks for: a *Select, *Explain, *Create, *Drop, *Copy or *Set.
type Command interface{ isCommand() }

// Select is a statement that Bind takes, as DESCRIBE, SUMMARIZE and SHOW are too.
type Select struct{}

// Explain asks for the plan of a query.
type Explain struct {
	Query   *Statement
	Analyze bool
}

// Kind is what a name stands for, as SQL calls it.
type Kind string

// Tables and views share their names. Each kind of macro has its own.
const (
	KindTable      Kind = "table"
	KindView       Kind = "view"
	KindMacro      Kind = "macro"
	KindTableMacro Kind = "table macro"
)

// Create defines a name. Its kind says which of Query, View and Macro it has.
type Create struct {
	Kind                              Kind
	Name                              string
	OrReplace, IfNotExists, Temporary bool

	Query *Statement
	View  *View
	Macro *Macro
}

// Drop removes a name. KindMacro also finds a table macro, if there is no other.
type Drop struct {
	Kind     Kind
	Name     string
	IfExists bool
}

// Copy writes the result of a query.
type Copy struct {
	Query *Statement
	// PathParam names the parameter that has the path, if Path is not written out.
	Path, PathParam string
	// Options have no Values if they stand alone, as HEADER can.
	Options []FileOption
}

// Set changes a setting. Its name is in lower case.
type Set struct {
	Name, Value string
	IsReset     bool
}

func (*Select) isCommand()  {}
func (*Explain) isCommand() {}
func (*Create) isCommand()  {}
func (*Drop) isCommand()    {}
func (*Copy) isCommand()    {}
func (*Set) isCommand()     {}

const (
	whatScriptsTake = "there are SELECT, CREATE VIEW, CREATE MACRO, CREATE TEMP TABLE AS, DROP, COPY TO, DESCRIBE, SUMMARIZE, SHOW TABLES, EXPLAIN and SET"
	whatKeepsRows   = "CREATE [OR REPLACE] TEMP TABLE name AS query keeps rows for later statements, and COPY (query) TO 'file' writes them"
)

// IsQuery reports whether the statement's Command is a Select.
func (s *Statement) IsQuery() bool {
	_, is := s.tree.(*ast.SelectStatement)
	return is
}

// Command refuses by name what a script cannot do.
func (s *Statement) Command() (Command, error) {
	switch tree := s.tree.(type) {
	case *ast.SelectStatement:
		return &Select{}, nil
	case *ast.ExplainStatement:
		return s.explain(tree)
	case *ast.CreateStatement:
		return s.create(tree.Info)
	case *ast.DropStatement:
		return s.drop(tree)
	case *ast.CopyStatement:
		return s.copy(tree.Info)
	case *ast.SetStatement:
		value, isConstant := optionValues(tree.Value)
		if !isConstant || len(value) != 1 {
			return nil, s.Errorf("SET takes one constant")
		}
		return s.set(tree.Scope, &Set{Name: strings.ToLower(tree.Name), Value: value[0]})
	case *ast.ResetStatement:
		return s.set(tree.Scope, &Set{Name: strings.ToLower(tree.Name), IsReset: true})
	case *ast.InsertStatement:
		return nil, s.refuseChange("INSERT")
	case *ast.UpdateStatement:
		return nil, s.refuseChange("UPDATE")
	case *ast.DeleteStatement:
		return nil, s.refuseChange("DELETE")
	case *ast.MergeIntoStatement:
		return nil, s.refuseChange("MERGE")
	case *ast.TruncateStatement, *ast.AlterStatement:
		return nil, s.refuseChange(s.keyword)
	}
	return nil, s.Errorf("%s is not supported: %s", s.keyword, whatScriptsTake)
}

func (s *Statement) refuseChange(construct string) error {
	return s.Errorf("%s is not supported: %s", construct, whatKeepsRows)
}

// inner returns a query that is a part of the statement. Its positions stay those of the whole.
func (s *Statement) inner(node ast.QueryNode) *Statement {
	query := *s
	query.tree = &ast.SelectStatement{Node: node}
	return &query
}

func (s *Statement) explain(tree *ast.ExplainStatement) (Command, error) {
	query, isQuery := tree.Statement.(*ast.SelectStatement)
	switch {
	case !isQuery:
		return nil, s.Errorf("EXPLAIN is supported only for a query")
	case s.notes.hasExplainOption:
		return nil, s.Errorf(`EXPLAIN takes no option but ANALYZE; the command "gqc explain" has other formats`)
	}
	return &Explain{Query: s.inner(query.Node), Analyze: tree.Type == ast.ExplainAnalyze}, nil
}

func (s *Statement) create(info ast.CreateInfo) (Command, error) {
	base := info.Base()
	c := &Create{Name: base.Name, OrReplace: base.OnConflict == ast.CreateReplace, IfNotExists: base.OnConflict == ast.CreateIgnore, Temporary: base.Temporary}
	var err error
	switch info := info.(type) {
	case *ast.CreateTableInfo:
		c.Kind = KindTable
		c.Query, err = s.tableQuery(info)
	case *ast.CreateViewInfo:
		c.Kind, c.View = KindView, &View{s, info}
		if info.Recursive || info.Secure || len(info.Options) > 0 {
			err = s.Errorf("a view that is RECURSIVE or SECURE, or has options, is not supported")
		}
	case *ast.CreateMacroInfo:
		c.Kind, c.Macro = KindMacro, &Macro{statement: s, info: info, seesAll: true}
		if info.IsTable {
			c.Kind = KindTableMacro
		}
	default:
		err = s.Errorf("CREATE is supported only for a VIEW, a MACRO or a TEMP TABLE")
	}
	switch {
	case err != nil:
		return nil, err
	case base.Schema != "" || base.Catalog != "":
		return nil, s.Errorf("a schema or a catalog before a name is not supported")
	case c.Kind != KindTable && len(s.Parameters()) > 0:
		return nil, s.Errorf("a %s cannot have $parameters; a macro takes arguments, and a TEMP TABLE may have parameters", c.Kind)
	}
	return c, nil
}

func (s *Statement) tableQuery(info *ast.CreateTableInfo) (*Statement, error) {
	switch {
	case !info.Temporary:
		return nil, s.refuseChange("CREATE TABLE without TEMP")
	case info.Query == nil:
		return nil, s.refuseChange("CREATE TABLE without AS")
	case len(info.Options) > 0 || s.notes.hasLayout:
		return nil, s.Errorf("a temporary table takes no options, PARTITIONED BY or SORTED BY")
	}
	query := s.inner(info.Query.Node)
	query.names, query.withoutRows = info.QueryAliases, s.notes.hasNoData
	return query, nil
}

var droppable = map[ast.DropType]Kind{
	ast.DropTable: KindTable, ast.DropView: KindView, ast.DropMacro: KindMacro, ast.DropFunction: KindMacro, ast.DropMacroTable: KindTableMacro,
}

func (s *Statement) drop(tree *ast.DropStatement) (Command, error) {
	kind, isKnown := droppable[tree.DropType]
	switch {
	case !isKnown:
		return nil, s.Errorf("DROP is supported only for a TABLE, a VIEW or a MACRO")
	case len(tree.Names) != 1:
		return nil, s.Errorf("DROP takes one name at a time")
	case tree.Names[0].Schema != "" || tree.Names[0].Catalog != "":
		return nil, s.Errorf("a schema or a catalog before a name is not supported")
	}
	return &Drop{Kind: kind, Name: tree.Names[0].Name, IfExists: tree.IfExists}, nil
}

func (s *Statement) set(scope ast.SetScope, set *Set) (Command, error) {
	if scope != ast.SetScopeAutomatic && scope != ast.SetScopeSession {
		return nil, s.Errorf("%s %s is not supported: a setting holds for one session, and values are passed as parameters", s.keyword, scope)
	}
	return set, nil
}

// Parameters returns the names of those that are written in the statement, in lower case. A ? has its number.
func (s *Statement) Parameters() (names []string) {
	var params []ast.NamedParam
	switch tree := s.tree.(type) {
	case *ast.SelectStatement:
		params = tree.NamedParams
	case *ast.ExplainStatement:
		params = tree.NamedParams
	case *ast.CreateStatement:
		params = tree.NamedParams
	case *ast.CopyStatement:
		params = tree.NamedParams
	}
	for _, p := range params {
		names = append(names, strings.ToLower(p.Name))
	}
	return names
}

// HasQuestionMark reports whether a parameter is known only by its place in the statement.
func (s *Statement) HasQuestionMark() bool { return s.notes.hasQuestionMark }

// tokenNotes are what a statement says and the parser's tree leaves out, or shows only to a search.
type tokenNotes struct {
	hasColumns, hasQuestionMark, hasExplainOption, hasLayout, hasNoData bool
}

func (s *Statement) noteTokens(tokens []token.Token) {
	isAt := func(i int, words ...string) bool {
		return i >= 0 && i+len(words) <= len(tokens) &&
			slices.EqualFunc(tokens[i:i+len(words)], words, func(t token.Token, word string) bool { return strings.EqualFold(s.textOf(t), word) })
	}
	s.notes.hasQuestionMark = slices.ContainsFunc(tokens, func(t token.Token) bool { return s.textOf(t) == "?" })
	s.notes.hasColumns = slices.ContainsFunc(tokens, func(t token.Token) bool { return strings.EqualFold(s.textOf(t), "COLUMNS") })
	switch s.keyword {
	case "CREATE":
		s.notes.hasNoData = isAt(len(tokens)-3, "WITH", "NO", "DATA")
		for i := 0; i < len(tokens) && !isAt(i, "AS"); i++ {
			s.notes.hasLayout = s.notes.hasLayout || isAt(i, "BY")
		}
	case "EXPLAIN":
		first := 1
		if isAt(1, "ANALYZE") || isAt(1, "ANALYSE") {
			first = 2
		}
		explain, _ := s.tree.(*ast.ExplainStatement)
		hasOptions := explain != nil && isAt(first, "(") && explain.Statement.Pos() > tokens[first].Span.End-s.offset && !isAt(first+1, "(")
		s.notes.hasExplainOption = hasOptions && !isAt(first, "(", "ANALYZE", ")")
	}
}
