package ir

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
)

// Parse reads and verifies the text that Program.String prints. Comments start with //.
func Parse(text string) (program *Program, err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case syntaxError:
			program, err = nil, problem.error
		default:
			panic(problem)
		}
	}()
	p := &parser{tokens: tokens{rest: text + "\n", line: 1}}
	p.next()
	p.skipBlankLines()
	p.expect("gqc", "ir")
	if version := p.numbered(""); version != FormatVersion {
		p.failf("this is IR version %d, and this gqc reads version %d: upgrade gqc", version, FormatVersion)
	}
	p.endLine()
	program = &Program{}
	for p.token != "" {
		q := p.parseQuery()
		if err := Verify(q); err != nil {
			return nil, err
		}
		program.Queries = append(program.Queries, q)
	}
	return program, nil
}

type parser struct {
	tokens
	query  *Query
	scan   *TableScan
	values map[string]*Value
	depth  int
}

func (p *parser) parseQuery() *Query {
	q := &Query{}
	p.query, p.scan = q, nil
	p.expect("query")
	q.Name = p.name()
	p.expect("in")
	q.File = p.name()
	p.endLine()
	for ; p.accept("zone"); p.endLine() {
		q.Zone = p.name()
	}
	for ; p.accept("param"); p.endLine() {
		q.Params = append(q.Params, p.param())
	}
	for ; p.accept("list"); p.endLine() {
		q.Lists = append(q.Lists, p.list())
	}
	for ; p.accept("column"); p.endLine() {
		q.Columns = append(q.Columns, p.field())
	}
	for p.accept("state") {
		q.States = append(q.States, p.state())
	}
	for ; p.accept("repeat"); p.endLine() {
		q.Repeats = append(q.Repeats, p.repeat())
	}
	for p.accept("pipeline") {
		q.Pipelines = append(q.Pipelines, p.pipeline())
	}
	return q
}

func (p *parser) param() (param Param) {
	param.Field = p.field()
	param.List = p.accept("list")
	param.Clock = p.accept("clock")
	param.Model = p.modelUse()
	if p.accept("zone") {
		param.Zone = p.name()
	}
	param.Seed = p.accept("seed")
	param.Pattern = p.patternUse()
	return param
}

func (p *parser) modelUse() (use ModelUse) {
	if p.accept("model") {
		use.Features = AnyFeatures
		if !p.accept("any") {
			use.Features = p.numbered("")
		}
		use.OneValue = p.accept("single")
	}
	if p.accept("in") {
		use.File = p.name()
	}
	return use
}

func (p *parser) field() Field {
	name, spelled := p.path(), p.next()
	if nested, err := strconv.Unquote(spelled); err == nil {
		spelled = nested
	}
	if p.accept("(") {
		spelled += "(" + strings.Join(commaSeparated(&p.tokens, p.next), ",") + ")"
		p.expect(")")
	}
	if p.accept("WITH") {
		p.expect("TIME", "ZONE")
		spelled += " WITH TIME ZONE"
	}
	t, ok := ParseType(spelled)
	if !ok {
		p.failf("unknown type %q", spelled)
	}
	return Field{name, t, p.accept("?")}
}

// path reads a name, or several with slashes between them.
func (p *parser) path() string {
	path := p.name()
	for p.accept("/") {
		path = JoinPath(path, p.name())
	}
	return path
}

// rep reads the type of a scalar.
func (p *parser) rep() Rep { return Bool + Rep(p.oneOf(repNames[Bool:Handle])) }

func (p *parser) list() *ValueList {
	p.expect(fmt.Sprintf("l%d", len(p.query.Lists)), ":")
	l := &ValueList{Rep: p.rep()}
	if p.accept("param") {
		l.Param = p.name()
	} else {
		l.Values = bracketed(&p.tokens, func() Const { return p.constant(l.Rep) })
	}
	return l
}

func (p *parser) state() *State {
	s := &State{ID: len(p.query.States)}
	p.expect(s.String(), ":")
	s.Kind = StateKind(p.oneOf(stateKindNames[:]))
	s.Fields = bracketed(&p.tokens, p.rep)
	if p.accept("keys") {
		s.Keys = p.numbered("")
	}
	if p.accept("accumulate") {
		s.Accumulators = bracketed(&p.tokens, func() Accumulator { return Accumulator{Merge(p.oneOf(mergeNames[:])), p.rep()} })
	}
	if p.accept("order") {
		s.Order = bracketed(&p.tokens, func() OrderKey { return OrderKey{p.numbered(""), p.accept("desc")} })
	}
	if p.accept("frames") {
		p.expect("keys")
		s.Frames = &Frames{Keys: p.numbered("")}
		p.expect("summarise")
		s.Frames.Summaries = bracketed(&p.tokens, func() Summary {
			return Summary{SummaryKind(p.oneOf(summaryNames[:])), bracketed(&p.tokens, func() int { return p.numbered("") })}
		})
	}
	p.endLine()
	s.Window = p.clause("window")
	return s
}

func (p *parser) stateRef() *State {
	id := p.numbered("s")
	if id >= len(p.query.States) {
		p.failf("no state s%d", id)
	}
	return p.query.States[id]
}

func (p *parser) pipeline() *Pipeline {
	pipeline := &Pipeline{ID: len(p.query.Pipelines)}
	p.expect(fmt.Sprintf("p%d", pipeline.ID), ":")
	isSeries := false
	switch {
	case p.accept("scan"):
		pipeline.Scan = &TableScan{Table: p.name(), Columns: bracketed(&p.tokens, p.field)}
	case p.accept("read"):
		pipeline.State = p.stateRef()
	case p.accept("series"):
		isSeries = true
	default:
		p.expect("once")
	}
	p.endLine()
	p.scan = pipeline.Scan
	if p.scan != nil {
		p.scan.Keep = p.clause("keep")
	}
	if isSeries {
		pipeline.Count = p.clause("count")
	}
	p.values = map[string]*Value{}
	pipeline.Body = p.region()
	return pipeline
}

func (p *parser) clause(keyword string) *Region {
	if !p.accept(keyword) {
		return nil
	}
	p.values = map[string]*Value{}
	defer p.endLine()
	return p.block()
}

// maxDepth keeps damaged text from overflowing the stack.
const maxDepth = 10_000

func (p *parser) block() *Region {
	p.depth++
	if p.depth > maxDepth {
		p.failf("regions are nested too deeply")
	}
	p.expect("{")
	p.endLine()
	r := p.region()
	p.expect("}")
	p.depth--
	return r
}

func (p *parser) region() *Region {
	r := &Region{}
	for !slices.Contains([]string{"}", "yield", "pipeline", "query", ""}, p.token) {
		r.Values = append(r.Values, p.statement())
		p.endLine()
	}
	if p.accept("yield") {
		r.Yields = commaSeparated(&p.tokens, p.use)
		p.endLine()
	}
	return r
}

var opNames = func() (names []string) {
	for _, info := range ops {
		names = append(names, info.Name)
	}
	return names
}()

func (p *parser) statement() *Value {
	var names []string
	if !slices.Contains(opNames, p.token) {
		names = commaSeparated(&p.tokens, p.name)
		p.expect("=")
	}
	if !slices.Contains(opNames, p.token) {
		p.failf("unknown op %q: if a newer gqc wrote this, upgrade gqc", p.token)
	}
	v := &Value{Op: Op(p.oneOf(opNames))}
	if v.Op.isInnerHandle() && len(names) > 0 {
		p.values[names[0]] = v // for its own regions
	}
	p.operands(v)
	defined := v.Results
	if v.Rep != Void {
		defined = append([]*Value{v}, defined...)
	}
	if len(names) != len(defined) {
		p.failf("%s defines %d values, not %d", v.Op, len(defined), len(names))
	}
	for i, name := range names {
		p.values[name] = defined[i]
	}
	return v
}

func (p *parser) operands(v *Value) {
	switch v.Op {
	case OpIf:
		v.Args = []*Value{p.use()}
		v.Regions = []*Region{p.block(), {}}
		if p.accept("else") {
			v.Regions[1] = p.block()
		}
		for _, yield := range v.Regions[0].Yields {
			v.Results = append(v.Results, &Value{Op: OpResult, Rep: yield.Rep})
		}
	case OpFail:
		v.Args, v.Text = []*Value{p.use()}, p.name()
		p.expect("at")
		v.Pos.Line = p.numbered("")
		p.expect(":")
		v.Pos.Column = p.numbered("")
	case OpGroup, OpAppend:
		v.Rep, v.State, v.Args = v.Op.Info().result, p.stateRef(), bracketed(&p.tokens, p.use)
	case OpInsert:
		v.State, v.Args = p.stateRef(), bracketed(&p.tokens, p.use)
		p.expect("findable")
		v.Args = slices.Insert(v.Args, 0, p.use())
	case OpMark:
		v.Args = []*Value{p.use()}
	case OpAny, OpEach, OpOuter:
		p.probe(v)
	case OpBlock, OpLoop:
		p.loopOrBlock(v)
	case OpSeries:
		p.series(v)
	case OpCollect:
		p.collect(v)
	case OpEmit:
		v.Args = commaSeparated(&p.tokens, p.use)
		p.expect("width")
		v.Index = p.numbered("")
	case OpBreak:
		v.Args = append([]*Value{p.use()}, bracketed(&p.tokens, p.use)...)
	case OpAccumulate:
		name, _, _ := strings.Cut(p.token, ".")
		group := p.values[name]
		if group == nil || group.Op != OpGroup {
			p.failf("%q is not a group", name)
		}
		v.State, v.Index = group.State, p.numbered(name+".")
		v.Args = append([]*Value{group}, commaSeparated(&p.tokens, p.use)...)
	default:
		v.Index = p.index(v.Op.Info().Operand)
		if p.token != ":" {
			v.Args = commaSeparated(&p.tokens, p.use)
		}
		p.expect(":")
		v.Rep = p.rep()
	}
}

func (p *parser) series(v *Value) {
	name := p.name()
	p.expect("below")
	v.Args, v.Carried = []*Value{p.use()}, NewParams([]Rep{I64})
	p.values[name] = v.Carried[0]
	v.Regions = []*Region{p.block()}
}

func (p *parser) loopOrBlock(v *Value) {
	v.Rep = Handle
	if v.Op == OpLoop {
		v.Args = bracketed(&p.tokens, func() *Value {
			name := p.name()
			p.expect("=")
			initial := p.use()
			p.values[name] = &Value{Op: OpResult, Rep: initial.Rep}
			v.Carried = append(v.Carried, p.values[name])
			return initial
		})
	}
	p.expect("gives")
	v.Results = NewParams(bracketed(&p.tokens, p.rep))
	v.Regions = []*Region{p.block()}
}

func (p *parser) probe(v *Value) {
	v.Rep, v.State, v.Args = Handle, p.stateRef(), bracketed(&p.tokens, p.use)
	v.Regions = []*Region{{Yields: []*Value{{Op: OpConst, Rep: Bool, Const: BoolConst(true)}}}}
	if p.accept("where") {
		v.Regions[0] = p.block()
	}
	if v.Op == OpAny {
		v.Results = []*Value{{Op: OpResult, Rep: Bool}}
		return
	}
	p.expect("do")
	v.Regions = append(v.Regions, p.block())
}

// index returns -1 for an unknown name, which the verifier reports.
func (p *parser) index(operand Operand) int {
	switch operand {
	case ParamOperand:
		return p.query.ParamIndex(p.name())
	case ColumnOperand:
		if name := p.path(); p.scan != nil {
			return slices.IndexFunc(p.scan.Columns, func(f Field) bool { return f.Name == name })
		}
		return -1
	case FieldOperand, LoadOperand, OrderOperand, SummaryOperand:
		return p.numbered("")
	case ListOperand:
		return p.numbered("l")
	}
	return 0
}

func (p *parser) use() *Value {
	if v, ok := p.values[p.token]; ok {
		p.next()
		return v
	}
	var c Const
	switch {
	case p.token == "true" || p.token == "false":
		c = p.constant(Bool)
	case strings.HasPrefix(p.token, `"`):
		c = p.constant(Str)
	case p.token == "i128" || p.token == "f64":
		rep := p.rep()
		p.expect("(")
		c = p.constant(rep)
		p.expect(")")
	default:
		c = p.constant(I64)
	}
	return &Value{Op: OpConst, Rep: c.Rep, Const: c}
}

func (p *parser) constant(rep Rep) Const {
	switch rep {
	case Bool:
		return BoolConst(p.oneOf([]string{"false", "true"}) == 1)
	case Str:
		return StrConst(p.name())
	case F64:
		if f, err := strconv.ParseFloat(p.token, 64); err == nil {
			p.next()
			return FloatConst(f)
		}
	default:
		if n, ok := new(big.Int).SetString(p.token, 10); ok {
			if v, fits := int128.FromBig(n); fits && (rep == I128 || v.IsInt64()) {
				p.next()
				return WideConst(rep, v)
			}
		}
	}
	p.failf("%q is neither a value nor an %s", p.token, rep)
	return Const{}
}
