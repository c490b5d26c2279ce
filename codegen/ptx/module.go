package ptx

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// Module is the CUDA that one pipeline's kernel is compiled from, and what that kernel is passed.
type Module struct {
	// Source has no comments. It may hold other kernels too.
	Source string
	// Query and Pipeline are what Source was emitted for.
	Query    *ir.Query
	Pipeline *ir.Pipeline

	// After the Launch, the kernel takes a Param for each of Arguments, and a List for each of Lists,
	// which are indices among the lists of the query that runs.
	Arguments []Argument
	Lists     []int
}

// Argument is a parameter of the query that runs, or else a literal.
type Argument struct {
	// Param is an index, or -1 for a literal.
	Param   int
	Literal ir.Const
}

// GeneratedModule describes a pipeline of a query for which Emit wrote source.
func GeneratedModule(source string, q *ir.Query, p *ir.Pipeline) *Module {
	m := &Module{Source: source, Query: q, Pipeline: p}
	for i, param := range q.Params {
		if !param.List || param.Nullable {
			m.Arguments = append(m.Arguments, Argument{Param: i})
		}
	}
	for i := range q.Lists {
		m.Lists = append(m.Lists, i)
	}
	return m
}

// NewModule emits a pipeline by itself, in canonical form: with no names, with its states and parameters numbered
// as it meets them, and with its literals as arguments. Pipelines that differ only in those get the same Source.
//
// The in-memory executor's kernels are bound by their instructions and loads, and not by a link, so
// the Source of its scans still says how narrow each literal is.
func NewModule(q *ir.Query, p *ir.Pipeline, inMemory bool) *Module {
	c := &canonicaliser{
		original: q,
		module:   &Module{Query: &ir.Query{Name: "pipeline"}},
		values:   map[*ir.Value]*ir.Value{},
		states:   map[*ir.State]*ir.State{},
		literals: newLiterals(q, p, inMemory && p.Scan != nil),
	}
	m := c.module
	m.Pipeline = c.pipeline(p)
	m.Query.Pipelines = []*ir.Pipeline{m.Pipeline}
	m.Source = WithoutComments(Emit([]Unit{{Query: m.Query, Streams: !inMemory}}))
	return m
}

// canonicaliser copies a pipeline into a module. The copy has the same ops in the same order, so
// the numbers of its fail ops are the original's.
type canonicaliser struct {
	original *ir.Query
	module   *Module
	values   map[*ir.Value]*ir.Value
	states   map[*ir.State]*ir.State
	literals *literals
}

func (c *canonicaliser) pipeline(p *ir.Pipeline) *ir.Pipeline {
	copied := *p
	copied.ID = 0
	copied.Count = nil // the host works it out
	copied.State = c.state(p.State)
	if p.Scan != nil {
		copied.Scan = new(*p.Scan)
		copied.Scan.Columns = slices.Clone(p.Scan.Columns)
		for i := range copied.Scan.Columns {
			copied.Scan.Columns[i].Name = ""
		}
	}
	copied.Body = c.region(p.Body)
	copied.Body.Values = slices.Concat(c.literals.params, copied.Body.Values)
	return &copied
}

func (c *canonicaliser) state(s *ir.State) *ir.State {
	if s == nil || c.states[s] != nil {
		return c.states[s]
	}
	q := c.module.Query
	copied := new(*s)
	copied.ID = len(q.States)
	q.States = append(q.States, copied)
	c.states[s] = copied
	return copied
}

func (c *canonicaliser) region(r *ir.Region) *ir.Region {
	copied := &ir.Region{}
	for _, v := range r.Values {
		copied.Values = append(copied.Values, c.value(v))
	}
	for _, yield := range r.Yields {
		copied.Yields = append(copied.Yields, c.operand(yield, use{}))
	}
	return copied
}

func (c *canonicaliser) value(v *ir.Value) *ir.Value {
	copied := new(*v)
	c.values[v] = copied
	copied.State = c.state(v.State)
	switch v.Op.Info().Operand {
	case ir.ParamOperand:
		copied.Index = c.param(v.Index)
	case ir.ListOperand:
		copied.Index = c.list(v.Index)
	}
	copied.Args, copied.Regions, copied.Results, copied.Carried = nil, nil, nil, nil
	for _, carried := range v.Carried {
		copied.Carried = append(copied.Carried, c.value(carried))
	}
	for i, arg := range v.Args {
		copied.Args = append(copied.Args, c.operand(arg, use{by: v, position: i}))
	}
	for _, r := range v.Regions {
		copied.Regions = append(copied.Regions, c.region(r))
	}
	for _, result := range v.Results {
		copied.Results = append(copied.Results, c.value(result))
	}
	return copied
}

func (c *canonicaliser) operand(v *ir.Value, u use) *ir.Value {
	if v.Op != ir.OpConst {
		return c.values[v]
	}
	return c.literals.replace(v, u, func(t ir.Type) int {
		return c.declare(Argument{Param: -1, Literal: v.Const}, t)
	})
}

// param returns the module's index for one of the original's parameters.
func (c *canonicaliser) param(index int) int {
	argument := Argument{Param: index}
	if known := slices.Index(c.module.Arguments, argument); known >= 0 {
		return known
	}
	return c.declare(argument, c.original.Params[index].Type)
}

func (c *canonicaliser) declare(argument Argument, t ir.Type) (index int) {
	m := c.module
	index = len(m.Arguments)
	m.Arguments = append(m.Arguments, argument)
	m.Query.Params = append(m.Query.Params, ir.Param{Field: ir.Field{Name: strconv.Itoa(index), Type: t}})
	return index
}

// list returns the module's index for one of the original's lists.
func (c *canonicaliser) list(index int) int {
	m := c.module
	if known := slices.Index(m.Lists, index); known >= 0 {
		return known
	}
	m.Lists = append(m.Lists, index)
	m.Query.Lists = append(m.Query.Lists, &ir.ValueList{Rep: c.original.Lists[index].Rep})
	return len(m.Lists) - 1
}

// OwnText returns Source without the other kernels and queries, so that a change to those leaves it the same.
func (m *Module) OwnText() string {
	ownQuery := "namespace " + identifier(m.Query.Name) + "_query {"
	ownKernel := "#ifdef KERNEL_" + KernelName(m.Query, m.Pipeline)
	var out strings.Builder
	inOtherQuery := false
	skipped := 0 // conditionals that are open within another kernel, and its own
	for line := range strings.Lines(m.Source) {
		code := strings.TrimSpace(line)
		if strings.HasPrefix(line, "namespace ") && strings.HasSuffix(code, "_query {") {
			inOtherQuery = code != ownQuery
		}
		switch {
		case skipped > 0 && strings.HasPrefix(code, "#if"):
			skipped++
		case skipped > 0 && code == "#endif":
			skipped--
		case strings.HasPrefix(code, "#ifdef KERNEL_") && code != ownKernel:
			skipped++
		case skipped == 0 && !inOtherQuery && code != "":
			out.WriteString(line)
		}
	}
	return out.String()
}
