package ir

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// String prints the plan as a tree, each operator above its input.
func (p *Plan) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "plan %s\n", quoteName(p.Name))
	for _, param := range p.Params {
		fmt.Fprintf(&out, "  param %s\n", param)
	}
	fmt.Fprintf(&out, "  output %s\n", join(p.Output, func(o Output) string {
		return fmt.Sprintf("%s = #%d", Field{o.Name, o.Column.Type, o.Column.Nullable}, o.Column.ID)
	}))
	printNode(&out, p.Root, "  ")
	return out.String()
}

func printNode(out *strings.Builder, n Node, indent string) {
	fmt.Fprintf(out, "%s%s\n", indent, describeNode(n))
	for _, input := range n.Inputs() {
		printNode(out, *input, indent+"  ")
	}
}

func describeNode(n Node) string {
	switch n := n.(type) {
	case *Scan:
		s := fmt.Sprintf("scan %s [%s]", quoteName(n.Table), list(n.Columns))
		if len(n.Hints) > 0 {
			s += fmt.Sprintf(" hints [%s]", list(n.Hints))
		}
		return s
	case *Filter:
		return "filter " + list(n.Conditions)
	case *Project:
		return "project " + list(n.Columns)
	case *Aggregate:
		return fmt.Sprintf("aggregate by [%s] compute [%s]", list(n.Keys), list(n.Aggregates))
	case *Sort:
		return fmt.Sprintf("sort by [%s] carry [%s]", list(n.Keys), list(n.Carried))
	case *Limit:
		return fmt.Sprintf("limit %s offset %s", n.Count, n.Offset)
	}
	return "one row"
}

func (c *Column) String() string {
	if c.Name == "" {
		return fmt.Sprintf("#%d", c.ID)
	}
	return fmt.Sprintf("%s#%d", quoteName(c.Name), c.ID)
}

func (d Definition) String() string { return fmt.Sprintf("%s = %s", d.Column, d.Expr) }

func (k SortKey) String() string {
	s := k.Expr.String()
	if k.Descending {
		s += " desc"
	}
	if k.NullsFirst {
		s += " nulls first"
	}
	return s
}

func (e *Expr) String() string {
	switch {
	case e.Kind == ColumnRef:
		return e.Column.String()
	case e.Kind == ParamRef:
		return "$" + e.Name
	case e.Kind == Literal && e.Value.Null:
		return "NULL"
	case e.Kind == Literal && (e.Type.Kind == Varchar || e.Type.IsTemporal()):
		return strconv.Quote(e.Type.Text(e.Value.Const))
	case e.Kind == Literal:
		return e.Type.Text(e.Value.Const)
	case e.IsCall("cast"):
		return fmt.Sprintf("%s::%s", e.Args[0], e.Type)
	case len(e.Args) == 2 && !unicode.IsLetter(rune(e.Name[0])):
		return fmt.Sprintf("(%s %s %s)", e.Args[0], e.Name, e.Args[1])
	}
	return fmt.Sprintf("%s(%s)", e.Name, list(e.Args))
}
