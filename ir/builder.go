package ir

import "slices"

// Builder writes a region. It folds constants, applies a few identities, and reuses a value that
// is already in scope, so that a lowering can ask for whatever it needs where it needs it.
type Builder struct {
	// Pos is given to the values that are made.
	Pos Pos
	// OnAdd, if any, is called for each value that is added.
	OnAdd func(*Value)

	open      []*scope // outermost first
	constants map[Const]*Value
}

type scope struct {
	region *Region
	known  map[valueKey]*Value
}

type valueKey struct {
	op    Op
	rep   Rep
	index int
	args  [3]*Value
}

// NewBuilder starts an empty region.
func NewBuilder() *Builder {
	b := &Builder{constants: map[Const]*Value{}}
	b.push()
	return b
}

// Finish returns the region, yielding the given values.
func (b *Builder) Finish(yields ...*Value) *Region {
	region := b.Region()
	region.Yields = slices.Clone(yields)
	if at := slices.IndexFunc(region.Values, func(v *Value) bool { return v.Op == OpBreak }); at >= 0 && at+1 < len(region.Values) {
		region.Values = region.Values[:at+1]
		for i, yield := range yields {
			region.Yields[i] = b.Zero(yield.Rep)
		}
	}
	b.open = b.open[:len(b.open)-1]
	return region
}

func (b *Builder) push() { b.open = append(b.open, &scope{&Region{}, map[valueKey]*Value{}}) }

// Region returns the innermost region being written.
func (b *Builder) Region() *Region { return b.open[len(b.open)-1].region }

// Sees reports whether the values of r are in scope.
func (b *Builder) Sees(r *Region) bool {
	for _, s := range b.open {
		if s.region == r {
			return true
		}
	}
	return false
}

// In has build add its values to r, which is in scope, ahead of the region of r's that is being written.
func (b *Builder) In(r *Region, build func()) {
	open := b.open
	b.open = slices.Clone(open[:slices.IndexFunc(open, func(s *scope) bool { return s.region == r })+1])
	build()
	b.open = open
}

func (b *Builder) add(v *Value) *Value {
	v.Pos = b.Pos
	if b.OnAdd != nil {
		b.OnAdd(v)
	}
	region := b.Region()
	region.Values = append(region.Values, v)
	return v
}

// reuse adds v unless its like is in scope.
func (b *Builder) reuse(v *Value) *Value {
	key := valueKey{op: v.Op, rep: v.Rep, index: v.Index}
	if len(v.Args) > len(key.args) {
		return b.add(v)
	}
	copy(key.args[:], v.Args)
	for _, s := range b.open {
		if known, ok := s.known[key]; ok {
			return known
		}
	}
	b.open[len(b.open)-1].known[key] = v
	return b.add(v)
}

// Const returns the one Value of this builder for c.
func (b *Builder) Const(c Const) *Value {
	v, ok := b.constants[c]
	if !ok {
		v = &Value{Op: OpConst, Rep: c.Rep, Const: c}
		b.constants[c] = v
	}
	return v
}

// Bool returns a bool constant.
func (b *Builder) Bool(v bool) *Value { return b.Const(BoolConst(v)) }

// Int returns an i64 constant.
func (b *Builder) Int(v int64) *Value { return b.Const(IntConst(v)) }

// Float returns an f64 constant.
func (b *Builder) Float(v float64) *Value { return b.Const(FloatConst(v)) }

// Zero returns the zero of a type.
func (b *Builder) Zero(rep Rep) *Value { return b.Const(Const{Rep: rep}) }

// Input adds an op that reads a parameter, a column, a field or a list.
func (b *Builder) Input(op Op, rep Rep, index int, args ...*Value) *Value {
	return b.reuse(&Value{Op: op, Rep: rep, Index: index, Args: args})
}

// Op adds a pure op other than convert.
func (b *Builder) Op(op Op, args ...*Value) *Value { return b.pure(op, op.resultRep(args), args) }

// Convert changes the machine type of v.
func (b *Builder) Convert(v *Value, to Rep) *Value {
	if v.Rep == to {
		return v
	}
	return b.pure(OpConvert, to, []*Value{v})
}

func (b *Builder) pure(op Op, rep Rep, args []*Value) *Value {
	var constants []Const
	for _, arg := range args {
		if arg.Op == OpConst {
			constants = append(constants, arg.Const)
		}
	}
	if len(constants) == len(args) && !op.isSlowOn(constants) {
		return b.Const(Eval(op, rep, constants...))
	}
	if simpler := b.simplify(op, rep, args); simpler != nil {
		return simpler
	}
	return b.reuse(&Value{Op: op, Rep: rep, Args: args})
}

// And returns whether all of the values are true.
func (b *Builder) And(values ...*Value) *Value { return b.chain(OpAnd, b.Bool(true), values) }

// Or returns whether any of the values is true.
func (b *Builder) Or(values ...*Value) *Value { return b.chain(OpOr, b.Bool(false), values) }

func (b *Builder) chain(op Op, result *Value, values []*Value) *Value {
	for _, v := range values {
		result = b.Op(op, result, v)
	}
	return result
}

// Not negates v.
func (b *Builder) Not(v *Value) *Value { return b.Op(OpNot, v) }

// Select picks one of two values that are both computed.
func (b *Builder) Select(condition, then, otherwise *Value) *Value {
	return b.Op(OpSelect, condition, then, otherwise)
}

// If builds a region with each function, and returns what the one that is taken yields.
func (b *Builder) If(condition *Value, then, otherwise func() []*Value) []*Value {
	if condition.Op == OpConst {
		if condition.Const.Bool() {
			return then()
		}
		return otherwise()
	}
	v := &Value{Op: OpIf, Args: []*Value{condition}}
	for _, build := range []func() []*Value{then, otherwise} {
		b.push()
		v.Regions = append(v.Regions, b.Finish(build()...))
	}
	b.add(v)

	var results, thenYields, elseYields []*Value
	for i, first := range v.Regions[0].Yields {
		second := v.Regions[1].Yields[i]
		if first == second { // so it is a constant, or from outside
			results = append(results, first)
			continue
		}
		result := &Value{Op: OpResult, Rep: first.Rep, Pos: b.Pos}
		v.Results = append(v.Results, result)
		results = append(results, result)
		thenYields = append(thenYields, first)
		elseYields = append(elseYields, second)
	}
	v.Regions[0].Yields, v.Regions[1].Yields = thenYields, elseYields
	return results
}

// When guards the effects that body adds.
func (b *Builder) When(condition *Value, body func()) {
	b.If(condition, func() []*Value { body(); return nil }, func() []*Value { return nil })
}

// FailIf ends the query with an error if the condition is true.
func (b *Builder) FailIf(condition *Value, message string) { b.fail(condition, message, false) }

// RefuseIf is FailIf for a limit of gqc's own, which Try does not catch.
func (b *Builder) RefuseIf(condition *Value, message string) { b.fail(condition, message, true) }

func (b *Builder) fail(condition *Value, message string, isLimit bool) {
	if !condition.IsConst(BoolConst(false)) {
		b.reuse(&Value{Op: OpFail, Args: []*Value{condition}, Text: message, IsLimit: isLimit})
	}
}

// Group finds or inserts the group with these keys.
func (b *Builder) Group(s *State, keys []*Value) *Value {
	return b.add(&Value{Op: OpGroup, Rep: Handle, State: s, Args: keys})
}

// Accumulate merges a value, or for a Pick a row, into one of a group's accumulators.
func (b *Builder) Accumulate(group *Value, index int, values ...*Value) {
	b.add(&Value{Op: OpAccumulate, State: group.State, Index: index, Args: append([]*Value{group}, values...)})
}

// Insert adds a row to a table.
func (b *Builder) Insert(s *State, findable *Value, fields []*Value) {
	b.add(&Value{Op: OpInsert, State: s, Args: append([]*Value{findable}, fields...)})
}

// Probe adds an any, which takes no body and whose result it returns, an each or an outer.
func (b *Builder) Probe(op Op, s *State, keys []*Value, matches func(row *Value) *Value, body func(row *Value)) *Value {
	v := &Value{Op: op, Rep: Handle, State: s, Args: keys}
	b.push()
	v.Regions = []*Region{b.Finish(matches(v))}
	if op == OpAny {
		v.Results = []*Value{{Op: OpResult, Rep: Bool, Pos: b.Pos}}
		return b.add(v).Results[0]
	}
	b.push()
	body(v)
	v.Regions = append(v.Regions, b.Finish())
	b.add(v)
	return nil
}

// Mark marks a row of a table.
func (b *Builder) Mark(row *Value) { b.add(&Value{Op: OpMark, Args: []*Value{row}}) }

// Append adds a row to s.
func (b *Builder) Append(s *State, fields []*Value) {
	b.add(&Value{Op: OpAppend, State: s, Args: fields})
}
