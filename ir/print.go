package ir

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// FormatVersion is the version of the text form.
const FormatVersion = 1

// String prints the program in the form that Parse reads.
func (p *Program) String() string {
	s := fmt.Sprintf("gqc ir %d\n", FormatVersion)
	for _, q := range p.Queries {
		s += "\n" + q.String()
	}
	return s
}

func (q *Query) String() string {
	p := &printer{query: q}
	p.line(0, "query %s in %q", quoteName(q.Name), q.File)
	if q.Zone != "" {
		p.line(0, "zone %q", q.Zone)
	}
	for _, param := range q.Params {
		p.line(0, "param %s", param)
	}
	for i, l := range q.Lists {
		if l.Param != "" {
			p.line(0, "list l%d: %s param %s", i, l.Rep, quoteName(l.Param))
		} else {
			p.line(0, "list l%d: %s [%s]", i, l.Rep, list(l.Values))
		}
	}
	for _, c := range q.Columns {
		p.line(0, "column %s", c)
	}
	for _, s := range q.States {
		p.line(0, "state %s: %s", s, s.Describe())
		p.clause("window", s.Window)
	}
	for _, r := range q.Repeats {
		p.line(0, "%s", r)
	}
	for _, pipeline := range q.Pipelines {
		p.pipeline(pipeline)
	}
	return p.out.String()
}

// Describe returns the kind and the shape of s.
func (s *State) Describe() string {
	text := fmt.Sprintf("%s [%s]", stateKindNames[s.Kind], list(s.Fields))
	if s.Kind == Lookup {
		text += fmt.Sprintf(" keys %d", s.Keys)
	}
	if len(s.Accumulators) > 0 {
		text += fmt.Sprintf(" accumulate [%s]", list(s.Accumulators))
	}
	if len(s.Order) > 0 {
		text += fmt.Sprintf(" order [%s]", list(s.Order))
	}
	if s.Frames != nil {
		text += fmt.Sprintf(" frames keys %d summarise [%s]", s.Frames.Keys, list(s.Frames.Summaries))
	}
	return text
}

func (k OrderKey) String() string {
	if k.Descending {
		return fmt.Sprintf("%d desc", k.Field)
	}
	return strconv.Itoa(k.Field)
}

func (f Field) String() string {
	spelled := f.Type.Exact()
	if f.Type.IsNested() {
		spelled = strconv.Quote(spelled)
	}
	if f.Nullable {
		spelled += "?"
	}
	return quotePath(f.Name) + " " + spelled
}

func (p Param) String() string {
	switch {
	case p.List:
		return p.Field.String() + " list"
	case p.Clock:
		return p.Field.String() + " clock"
	case p.Zone != "":
		return fmt.Sprintf("%s zone %q", p.Field, p.Zone)
	case p.Seed:
		return p.Field.String() + " seed"
	case p.IsPattern():
		return p.Field.String() + " " + p.Pattern.String()
	case p.IsModel():
		return p.Field.String() + " " + p.Model.String()
	}
	return p.Field.String()
}

func (m ModelUse) String() string {
	text := fmt.Sprintf("model %d", m.Features)
	if m.Features == AnyFeatures {
		text = "model any"
	}
	if m.OneValue {
		text += " single"
	}
	if m.File != "" {
		text += fmt.Sprintf(" in %q", m.File)
	}
	return text
}

type printer struct {
	out     strings.Builder
	query   *Query
	scan    *TableScan
	numbers map[*Value]int
}

func (p *printer) line(depth int, format string, args ...any) {
	fmt.Fprintf(&p.out, strings.Repeat("  ", depth)+format+"\n", args...)
}

func (p *printer) pipeline(pipeline *Pipeline) {
	p.scan = pipeline.Scan
	switch {
	case p.scan != nil:
		p.line(0, "\npipeline p%d: scan %s [%s]", pipeline.ID, quoteName(p.scan.Table), list(p.scan.Columns))
		p.clause("keep", p.scan.Keep)
	case pipeline.State != nil:
		p.line(0, "\npipeline p%d: read %s", pipeline.ID, pipeline.State)
	case pipeline.Count != nil:
		p.line(0, "\npipeline p%d: series", pipeline.ID)
		p.clause("count", pipeline.Count)
	default:
		p.line(0, "\npipeline p%d: once", pipeline.ID)
	}
	p.numbers = pipeline.Body.Numbers()
	p.region(1, pipeline.Body)
}

func (p *printer) clause(keyword string, r *Region) {
	if r != nil {
		p.numbers = r.Numbers()
		p.line(1, "%s {", keyword)
		p.region(2, r)
		p.line(1, "}")
	}
}

func (p *printer) region(depth int, r *Region) {
	for _, v := range r.Values {
		p.value(depth, v)
	}
	if len(r.Yields) > 0 {
		p.line(depth, "yield %s", join(r.Yields, p.name))
	}
}

func (p *printer) value(depth int, v *Value) {
	args := join(v.Args, p.name)
	switch v.Op {
	case OpIf:
		p.branch(depth, v)
	case OpFail:
		p.line(depth, "fail %s %q at %s", args, v.Text, v.Pos)
	case OpGroup:
		p.line(depth, "%s = group %s [%s]", p.name(v), v.State, args)
	case OpAppend:
		p.line(depth, "append %s [%s]", v.State, args)
	case OpInsert:
		p.line(depth, "insert %s [%s] findable %s", v.State, join(v.Args[1:], p.name), p.name(v.Args[0]))
	case OpMark:
		p.line(depth, "mark %s", args)
	case OpAny, OpEach, OpOuter:
		p.probe(depth, v)
	case OpBlock, OpLoop:
		p.block(depth, v)
	case OpSeries:
		p.line(depth, "series %s below %s {", p.name(v.Carried[0]), args)
		p.region(depth+1, v.Regions[0])
		p.line(depth, "}")
	case OpCollect:
		p.line(depth, "%s, %s = collect %s {", p.name(v), p.name(v.Results[0]), spellLayout(v.Layout()))
		p.region(depth+1, v.Regions[0])
		p.line(depth, "}")
	case OpEmit:
		p.line(depth, "emit %s width %d", args, v.Index)
	case OpBreak:
		p.line(depth, "break %s [%s]", p.name(v.Args[0]), join(v.Args[1:], p.name))
	case OpAccumulate:
		p.line(depth, "accumulate %s.%d %s", p.name(v.Args[0]), v.Index, join(v.Args[1:], p.name))
	default:
		p.line(depth, "%s = %s : %s", p.name(v), strings.Join(slices.DeleteFunc([]string{v.Op.String(), p.operand(v), args}, isEmpty), " "), v.Rep)
	}
}

func isEmpty(s string) bool { return s == "" }

// probe leaves out a condition that every row meets.
func (p *printer) probe(depth int, v *Value) {
	opening := fmt.Sprintf("%s = %s %s [%s]", join(append([]*Value{v}, v.Results...), p.name), v.Op, v.State, join(v.Args, p.name))
	if !v.Regions[0].IsAlwaysTrue() {
		p.line(depth, "%s where {", opening)
		p.region(depth+1, v.Regions[0])
		opening = "}"
	}
	if v.Op != OpAny {
		p.line(depth, "%s do {", opening)
		p.region(depth+1, v.Regions[1])
		opening = "}"
	}
	p.line(depth, "%s", opening)
}

// block also takes a loop.
func (p *printer) block(depth int, v *Value) {
	opening := v.Op.String()
	if v.Op == OpLoop {
		starts := make([]string, len(v.Carried))
		for i, carried := range v.Carried {
			starts[i] = p.name(carried) + " = " + p.name(v.Args[i])
		}
		opening += " [" + strings.Join(starts, ", ") + "]"
	}
	p.line(depth, "%s = %s gives [%s] {", join(append([]*Value{v}, v.Results...), p.name), opening, list(RepsOf(v.Results)))
	p.region(depth+1, v.Regions[0])
	p.line(depth, "}")
}

func (p *printer) branch(depth int, v *Value) {
	if len(v.Results) == 0 {
		p.line(depth, "if %s {", p.name(v.Args[0]))
	} else {
		p.line(depth, "%s = if %s {", join(v.Results, p.name), p.name(v.Args[0]))
	}
	p.region(depth+1, v.Regions[0])
	if otherwise := v.Regions[1]; len(otherwise.Values)+len(otherwise.Yields) > 0 {
		p.line(depth, "} else {")
		p.region(depth+1, otherwise)
	}
	p.line(depth, "}")
}

func (p *printer) operand(v *Value) string {
	switch v.Op.Info().Operand {
	case ParamOperand:
		return quoteName(p.query.Params[v.Index].Name)
	case ColumnOperand:
		return quotePath(p.scan.Columns[v.Index].Name)
	case FieldOperand, LoadOperand, OrderOperand, SummaryOperand:
		return strconv.Itoa(v.Index)
	case ListOperand:
		return fmt.Sprintf("l%d", v.Index)
	}
	return ""
}

// name spells a use of v. A numeric constant other than an i64 carries its type.
func (p *printer) name(v *Value) string {
	switch {
	case v.Op == OpConst && (v.Rep == I128 || v.Rep == F64):
		return fmt.Sprintf("%s(%s)", v.Rep, v.Const)
	case v.Op == OpConst:
		return v.Const.String()
	}
	return v.Name(p.numbers[v])
}

// Name is what the IR's text calls a value that is no constant, given its number from Region.Numbers.
func (v *Value) Name(number int) string {
	letter := "v"
	switch {
	case v.Op == OpGroup:
		letter = "g"
	case v.Op.IsLeftByBreak():
		letter = "b"
	case v.Op == OpCollect:
		letter = "c"
	case v.Rep == Handle:
		letter = "r"
	}
	return letter + strconv.Itoa(number)
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func quoteName(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return strconv.Quote(name)
}

func quotePath(path string) string {
	names := SplitPath(path)
	for i, name := range names {
		names[i] = quoteName(name)
	}
	return strings.Join(names, "/")
}

func join[T any](items []T, spell func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = spell(item)
	}
	return strings.Join(parts, ", ")
}

func list[T fmt.Stringer](items []T) string { return join(items, T.String) }
