package ir

import (
	"fmt"
	"slices"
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
	for _, s := range p.Shared() {
		order := ""
		if s.Ordered {
			order = " in order"
		}
		fmt.Fprintf(&out, "  shared %d [%s]%s\n", s.ID, list(s.Carried), order)
		printNode(&out, s.Input, "    ")
	}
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
	case *Series:
		return fmt.Sprintf("series %s below %s", n.Number, n.Count)
	case *Filter:
		return "filter " + list(n.Conditions)
	case *Project:
		return "project " + list(n.Columns)
	case *Aggregate:
		return fmt.Sprintf("aggregate by [%s] compute [%s]", list(n.Keys), list(n.Aggregates))
	case *Window:
		return fmt.Sprintf("window [%s] carry [%s]", list(n.Calls), list(n.Carried))
	case *Sort:
		return fmt.Sprintf("sort by [%s] carry [%s]", list(n.Keys), list(n.Carried))
	case *Limit:
		return fmt.Sprintf("limit %s offset %s", n.Count, n.Offset)
	case *Join:
		return describeJoin(n)
	case *Union:
		return fmt.Sprintf("union [%s] of %s", list(n.Columns), join(n.Branches, func(b Branch) string { return "[" + list(b.Values) + "]" }))
	case *Recursion:
		return fmt.Sprintf("recursion %d [%s] of [%s], [%s] distinct %t", n.ID, list(n.Columns), list(n.Base.Values), list(n.Step.Values), n.Distinct)
	case *Working:
		return fmt.Sprintf("read recursion %d [%s]", n.ID, list(n.Columns))
	case *Reference:
		return fmt.Sprintf("read shared %d [%s]", n.Shared.ID, list(n.Columns))
	}
	return "one row"
}

var joinNames = [...]string{"inner", "left", "full", "semi", "anti", "mark"}

func describeJoin(n *Join) string {
	s := joinNames[n.Kind] + " join"
	if n.Kind == Inner && len(n.Keys)+len(n.Conditions) == 0 {
		s = "cross join"
	}
	if n.Mark != nil {
		s += " " + n.Mark.String()
	}
	for _, part := range [][2]string{{"on", list(n.Keys)}, {"if", list(n.Conditions)}, {"pad", list(slices.Concat(n.PaddedLeft, n.PaddedRight))}} {
		if part[1] != "" {
			s += fmt.Sprintf(" %s [%s]", part[0], part[1])
		}
	}
	if n.BuildLeft {
		return fmt.Sprintf("%s build left [%s]", s, list(n.Carried))
	}
	return fmt.Sprintf("%s build right [%s]", s, list(n.Carried))
}

func (k JoinKey) String() string {
	if k.NullsMatch {
		return fmt.Sprintf("%s is %s", k.Left, k.Right)
	}
	return fmt.Sprintf("%s = %s", k.Left, k.Right)
}

func (c *Column) String() string {
	if c.Name == "" {
		return fmt.Sprintf("#%d", c.ID)
	}
	return fmt.Sprintf("%s#%d", quotePath(c.Name), c.ID)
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
	case e.Kind == Variable:
		return fmt.Sprintf("x%d", e.Value.Int())
	case e.Kind == ParamRef:
		return "$" + e.Name
	case e.Kind == Literal && e.Value.Null:
		return "NULL"
	case e.Kind == Literal && (e.Type.Kind == Varchar || e.Type.IsTemporal()):
		return strconv.Quote(e.Type.Text(e.Value.Const))
	case e.Kind == Literal:
		return e.Type.Text(e.Value.Const)
	case e.Kind == WindowCall:
		f, over := e.Window()
		return fmt.Sprint(f, " ", over)
	case e.IsCall("cast"):
		return fmt.Sprintf("%s::%s", e.Args[0], e.Type)
	case len(e.Args) == 2 && !unicode.IsLetter(rune(e.Name[0])):
		return fmt.Sprintf("(%s %s %s)", e.Args[0], e.Name, e.Args[1])
	}
	return fmt.Sprintf("%s(%s)", e.Name, list(e.Args))
}
