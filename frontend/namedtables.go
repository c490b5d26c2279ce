package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"
)

// NamedTables returns what the statement's FROM clauses name, be that a table, a view or a path, but for the names of CTEs.
func (s *Statement) NamedTables() (names []string) {
	hidden := map[string]bool{}
	for pending := []ast.Node{s.tree}; len(pending) > 0; {
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if isAbsent(n) {
			continue
		}
		switch n := n.(type) {
		case *ast.BaseTableRef:
			names = append(names, n.TableName)
		case *ast.WindowExpression: // whose parts may be shared by many, through a WINDOW clause
			continue
		case ast.QueryNode:
			for _, entry := range n.CTEMapRef().Entries {
				hidden[strings.ToLower(entry.Name)] = true
			}
		}
		pending = append(pending, n.Children()...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return hidden[strings.ToLower(name)] })
}
