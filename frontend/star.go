package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

func (s scope) expandStars(list []ast.Expr) (items []selectItem) {
	for _, tree := range list {
		if star, ok := tree.(*ast.StarExpression); ok && !star.Columns {
			items = append(items, s.expandStar(star)...)
		} else {
			for _, item := range s.expandColumns(tree) {
				items = append(items, s.opened(item)...)
			}
		}
		if len(items) > maxTerms {
			panic(ir.TooLarge{Limit: maxTerms, Of: "columns in one SELECT"})
		}
	}
	if len(items) == 0 && len(list) > 0 && len(s.found) == 0 {
		s.errorf(list[0], "no column is left to select")
	}
	return items
}

// opened returns the fields of an item that is an unnest of a struct, or else the item.
func (s scope) opened(item selectItem) []selectItem {
	if fields := s.unnestedStruct(item.tree); fields != nil && item.path == nil {
		return fields
	}
	return []selectItem{item}
}

func (s scope) expandStar(star *ast.StarExpression) (items []selectItem) {
	columns := s.input.columnsOf(star.RelationName)
	for i := range columns {
		items = append(items, selectItem{tree: star, starred: &columns[i]})
	}
	if len(columns) == 0 && star.RelationName != "" {
		items = s.starredStruct(star)
		for _, item := range items {
			columns = append(columns, namedColumn{name: item.alias})
		}
	}
	switch {
	case star.Alias != "":
		s.unsupported(star, "an alias for *")
	case items == nil && !s.input.broken:
		s.errorf(star, "this * matches no table in FROM")
	}
	s.plan.StopIfCancelled()
	byName := nameIndex{}
	for i, c := range columns {
		byName.add(c.name, i)
	}
	// named calls change for each column that a name of one or two parts matches.
	named := func(clause string, path []string, change func(*selectItem)) (matches int) {
		for _, i := range byName.find(path[len(path)-1]) {
			if len(path) == 1 || len(path) == 2 && strings.EqualFold(columns[i].table, path[0]) {
				change(&items[i])
				matches++
			}
		}
		if matches == 0 && !s.input.broken {
			s.errorf(star, "no column %q for %s", strings.Join(path, "."), clause)
		}
		return matches
	}
	for _, entry := range star.RenameList {
		named("RENAME", entry.Key.Path, func(item *selectItem) {
			if item.starred == nil {
				item.alias = entry.Name
				return
			}
			item.starred = &namedColumn{name: entry.Name, column: item.starred.column, unsupported: item.starred.unsupported}
		})
	}
	for _, entry := range star.ReplaceList {
		if named("REPLACE", []string{entry.Key}, func(item *selectItem) { *item = selectItem{tree: entry.Expr, alias: entry.Key} }) > 1 {
			s.errorf(star, "the column name %q in REPLACE is ambiguous", entry.Key)
		}
	}
	exclude := func(item *selectItem) { item.tree = nil }
	for _, name := range star.ExcludeList {
		named("EXCLUDE", []string{name}, exclude)
	}
	for _, name := range star.QualifiedExcludeList {
		namesakes := s.input.byName.find(name.Path[len(name.Path)-1])
		if slices.ContainsFunc(namesakes, func(i int) bool { return s.input.columns[i].merged }) {
			s.unsupported(star, "a table's name before a column of USING in EXCLUDE")
		}
		named("EXCLUDE", name.Path, exclude)
	}
	return slices.DeleteFunc(items, func(item selectItem) bool { return item.tree == nil })
}
