package frontend

import (
	"strconv"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"
)

func (s *Statement) copy(info *ast.CopyInfo) (Command, error) {
	if info.IsFrom {
		return nil, s.Errorf("COPY FROM is not supported: read the file where it is, as in FROM 'file.csv', or keep its rows with CREATE TEMP TABLE name AS")
	}
	c := &Copy{Path: info.FilePath, Query: s.inner(copiedQuery(info))}
	if info.FilePathExpr != nil {
		param, isParam := info.FilePathExpr.(*ast.ParameterExpression)
		if !isParam {
			return nil, s.Errorf("the path of COPY is a string or a parameter")
		}
		c.PathParam = strings.ToLower(param.Identifier())
	}
	if info.FormatExplicit {
		c.Options = append(c.Options, FileOption{Name: "format", Values: []string{info.Format}})
	}
	for _, given := range info.Options {
		option := FileOption{Name: strings.ToLower(given.Name)}
		isConstant := true
		if given.Expr != nil {
			option.Values, isConstant = optionValues(given.Expr)
		}
		for _, value := range given.Values {
			text, ok := valueText(value)
			option.Values = append(option.Values, text)
			isConstant = isConstant && ok
		}
		if !isConstant {
			return nil, s.Errorf("the option %s of COPY is supported only with strings, whole numbers, true, false or names", strings.ToUpper(option.Name))
		}
		c.Options = append(c.Options, option)
	}
	return c, nil
}

func copiedQuery(info *ast.CopyInfo) ast.QueryNode {
	if info.Query != nil {
		return info.Query
	}
	query := selectAll(&ast.BaseTableRef{CatalogName: info.Catalog, SchemaName: info.Schema, TableName: info.Table})
	if len(info.Columns) > 0 {
		query.SelectList = nil
	}
	for _, name := range info.Columns {
		query.SelectList = append(query.SelectList, &ast.ColumnRefExpression{ColumnNames: []string{name}})
	}
	return query
}

func selectAll(from ast.TableRef) *ast.SelectNode {
	return &ast.SelectNode{SelectList: []ast.Expr{&ast.StarExpression{}}, FromTable: from, AggregateHandling: ast.StandardHandling}
}

// optionValues reads a constant, a bare name, or some of those in parentheses.
func optionValues(e ast.Expr) (values []string, ok bool) {
	items, isRow := itemsOf(e, "row")
	if !isRow {
		items = []ast.Expr{e}
	}
	for _, item := range items {
		switch item := item.(type) {
		case *ast.ColumnRefExpression:
			values = append(values, strings.Join(item.ColumnNames, "."))
		case *ast.ConstantExpression:
			text, ok := valueText(item.Value)
			if !ok {
				return nil, false
			}
			values = append(values, text)
		default:
			return nil, false
		}
	}
	return values, true
}

func valueText(v ast.Value) (text string, ok bool) {
	switch {
	case v.Kind == ast.ValueString:
		return v.Str, true
	case v.Kind == ast.ValueBool:
		return strconv.FormatBool(v.Bool), true
	case v.Kind == ast.ValueInt64 && v.Type.Scale == 0:
		return strconv.FormatInt(v.Int64, 10), true
	}
	return "", false
}
