package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks everything that the back ends take for granted.
func Verify(q *Query) error {
	if err := verifyQuery(q); err != nil {
		return fmt.Errorf("query %s: %w", q.Name, err)
	}
	return nil
}

func verifyQuery(q *Query) error {
	for i, l := range q.Lists {
		if err := verifyList(q, l); err != nil {
			return fmt.Errorf("list l%d: %w", i, err)
		}
	}
	for _, p := range q.Params {
		if err := verifyParam(p); err != nil {
			return err
		}
	}
	if err := verifyPatterns(q); err != nil {
		return err
	}
	if len(q.States) == 0 || q.States[len(q.States)-1].Kind != Result {
		return errors.New("the last state must be the result")
	}
	for _, s := range q.States {
		if err := verifyState(q, s); err != nil {
			return fmt.Errorf("state %s: %w", s, err)
		}
	}
	for _, r := range q.Repeats {
		if err := verifyRepeat(q, r); err != nil {
			return fmt.Errorf("%s: %w", r, err)
		}
	}
	sealed := map[*State]bool{}
	for _, p := range q.Pipelines {
		if err := verifyPipeline(q, p, sealed); err != nil {
			return fmt.Errorf("pipeline p%d: %w", p.ID, err)
		}
	}
	return nil
}

func verifyParam(p Param) error {
	isBlob := p.IsModel() || p.Zone != "" || p.IsPattern()
	switch {
	case p.Clock && (p.List || p.Type.Kind != TimestampTZ):
		return errors.New("a clock must be one TIMESTAMPTZ")
	case isBlob && (p.List || p.Clock || p.Nullable || p.Type.Kind != Blob):
		return errors.New("a model, a pattern or the rules of a zone must be one BLOB")
	case p.Seed && (p.List || p.Type.Kind != HugeInt):
		return errors.New("a seed must be one HUGEINT")
	}
	return nil
}

func verifyList(q *Query, l *ValueList) error {
	if l.Param != "" {
		if i := q.ParamIndex(l.Param); i < 0 || !q.Params[i].List || q.Params[i].Type.Rep() != l.Rep {
			return fmt.Errorf("%s is not a list parameter of %s", l.Param, l.Rep)
		}
	}
	if !slices.IsSortedFunc(l.Values, Compare) {
		return errors.New("its values are out of order")
	}
	return nil
}

func verifyState(q *Query, s *State) error {
	switch {
	case s.Kind == Result && (s.ID != len(q.States)-1 || len(q.Columns) == 0 || !slices.Equal(s.Fields, ResultReps(q.Columns))):
		return errors.New("it does not match the query's columns")
	case s.Kind != Groups && len(s.Accumulators) > 0, s.Kind != Rows && len(s.Order) > 0, (s.Kind == Groups || s.Kind == Lookup) && s.Window != nil,
		s.Kind != Lookup && s.Keys > 0:
		return errors.New("it has a clause of another kind of state")
	case s.Keys > len(s.Fields):
		return errors.New("it has more keys than fields")
	case s.Kind == Groups && slices.Contains(s.Fields, F64), slices.Contains(s.Fields[:s.Keys], F64):
		return errors.New("a float cannot be a key")
	}
	if err := verifyAccumulators(s.Accumulators); err != nil {
		return err
	}
	for _, key := range s.Order {
		if key.Field >= len(s.Fields) || s.Fields[key.Field] == F64 {
			return fmt.Errorf("cannot order by field %d", key.Field)
		}
	}
	if s.Frames != nil {
		return verifyFrames(s)
	}
	if s.Window != nil {
		return (&verifier{query: q, role: windowRole}).outermost(s.Window, I64, I64)
	}
	return nil
}

func verifyPipeline(q *Query, p *Pipeline, sealed map[*State]bool) error {
	if p.Scan != nil && p.Scan.Keep != nil {
		if err := (&verifier{query: q, pipeline: p, role: keepRole}).outermost(p.Scan.Keep, Bool); err != nil {
			return fmt.Errorf("keep: %w", err)
		}
	}
	if p.Count != nil {
		if err := (&verifier{query: q, role: windowRole}).outermost(p.Count, I64); err != nil {
			return fmt.Errorf("count: %w", err)
		}
	}
	if p.State != nil {
		if p.State.Kind == Result {
			return errors.New("it reads the result")
		}
		sealed[p.State] = true
	}
	for _, table := range p.Probed() {
		sealed[table] = true
	}
	if sink := p.Sink(); sealed[sink] {
		return fmt.Errorf("it writes %s, which has been read", sink)
	}
	body := &verifier{query: q, pipeline: p, sink: p.Sink(), role: bodyRole}
	if p.State != nil {
		body.sourceReps = p.State.RowReps()
	}
	return body.outermost(p.Body)
}

// role is what a region is for, which decides the ops that it may hold.
type role uint8

const (
	windowRole role = iota
	keepRole
	bodyRole
	// valueRole is a probe's test, a block, a loop, or an arm of an if with results. Since none probes, a pipeline can be cut at any probe.
	valueRole
)

func (r role) allows(op Op) bool {
	switch op {
	case OpConst, OpResult, OpCall:
		return false
	case OpCol, OpValid, OpField, OpPosition:
		return r == bodyRole || r == valueRole
	case OpGroup, OpAccumulate, OpAppend, OpInsert, OpMark, OpAny, OpEach, OpOuter, OpSeries:
		return r == bodyRole
	case OpBounded, OpMin, OpMax, OpAnyNull, OpAnyFilled, OpOverlaps:
		return r == keepRole
	}
	return true
}

type verifier struct {
	sourceReps  []Rep // the fields of the state that the pipeline reads
	query       *Query
	pipeline    *Pipeline
	sink        *State
	role        role
	visible     map[*Value]bool
	accumulated map[int]bool
	probed      bool
}

func (c *verifier) outermost(r *Region, yields ...Rep) error {
	c.visible, c.accumulated = map[*Value]bool{}, map[int]bool{}
	return c.region(r, yields)
}

func (c *verifier) region(r *Region, yields []Rep) error {
	for _, v := range r.Values {
		if v.Op == OpBreak && v != r.lastBreak() {
			return errors.New("a break must be last in its region")
		}
		if err := c.value(v); err != nil {
			return fmt.Errorf("%s: %w", v.Op, err)
		}
		c.setVisible(v, true)
	}
	if err := c.uses(r.Yields, yields); err != nil {
		return fmt.Errorf("yield: %w", err)
	}
	for _, v := range r.Values {
		c.setVisible(v, false)
	}
	return nil
}

func (c *verifier) setVisible(v *Value, visible bool) {
	c.visible[v] = visible && !v.Op.isInnerHandle()
	for _, result := range v.Results {
		c.visible[result] = visible
	}
}

func (c *verifier) uses(values []*Value, want []Rep) error {
	for _, v := range values {
		if v.Op != OpConst && !c.visible[v] {
			return fmt.Errorf("the %s that it uses is not in scope", v.Op)
		}
	}
	if got := RepsOf(values); !slices.Equal(got, want) {
		return fmt.Errorf("got (%s), want (%s)", list(got), list(want))
	}
	return nil
}

// RepsOf returns the type of each value.
func RepsOf(values []*Value) []Rep {
	reps := make([]Rep, len(values))
	for i, v := range values {
		reps[i] = v.Rep
	}
	return reps
}

func (c *verifier) value(v *Value) error {
	if !c.role.allows(v.Op) {
		return errors.New("not allowed in this region")
	}
	c.probed = c.probed || v.Op.IsProbe()
	if v.Op.SeesFrames() && (c.probed || c.role < bodyRole) {
		return errors.New("not allowed after a probe, or outside a pipeline's body")
	}
	if v.Op.Writes() && v.State != c.sink {
		return errors.New("a pipeline writes to one state only")
	}
	if v.Op == OpAccumulate {
		if c.accumulated[v.Index] {
			return errors.New("its accumulator already has one")
		}
		c.accumulated[v.Index] = true
	}
	args, result, ok := c.signature(v)
	if !ok {
		return errors.New("its operands do not suit it")
	}
	if v.Rep != result {
		return fmt.Errorf("it gives %s, not %s", result, v.Rep)
	}
	if err := c.uses(v.Args, args); err != nil {
		return err
	}
	if accepts := v.Op.Info().accepts; accepts != nil && !accepts(v.Args) {
		return errors.New("its arguments do not suit it")
	}
	if slices.Contains(RepsOf(v.Results), Handle) {
		return errors.New("a handle cannot be yielded")
	}
	if v.Op.IsProbe() {
		return c.probe(v)
	}
	if c.role == bodyRole && (len(v.Results) > 0 || v.Op.IsLeftByBreak()) {
		c.role = valueRole
		defer func() { c.role = bodyRole }()
	}
	if v.Op.IsLeftByBreak() || v.Op == OpSeries {
		return c.block(v)
	}
	if v.Op == OpCollect {
		if v.BreaksOut() {
			return errors.New("nothing may break from it")
		}
		c.visible[v] = true
		return c.region(v.Regions[0], nil)
	}
	for _, r := range v.Regions {
		if err := c.region(r, RepsOf(v.Results)); err != nil {
			return err
		}
	}
	return nil
}

// block also takes a loop or a series.
func (c *verifier) block(v *Value) error {
	yields := RepsOf(v.Results)
	if v.Op == OpLoop {
		yields = RepsOf(v.Carried)
	}
	if slices.Contains(yields, Handle) {
		return errors.New("a handle cannot be carried")
	}
	c.visible[v] = true
	for _, carried := range v.Carried {
		c.visible[carried] = true
		defer delete(c.visible, carried)
	}
	return c.region(v.Regions[0], yields)
}

func (c *verifier) probe(v *Value) error {
	outer := c.role
	c.visible[v], c.role = true, valueRole
	err := c.region(v.Regions[0], []Rep{Bool})
	c.role = outer
	if err == nil && v.Op != OpAny {
		err = c.region(v.Regions[1], nil)
	}
	return err
}

// signature returns the types that v's arguments and result must have.
func (c *verifier) signature(v *Value) (args []Rep, result Rep, ok bool) {
	if v.Op.SeesFrames() {
		return frameSignature(c.pipeline.State, v)
	}
	info := v.Op.Info()
	last := Void
	if len(v.Args) > 0 {
		last = v.Args[len(v.Args)-1].Rep
	}
	named, ok := c.operandRep(v)
	switch v.Op {
	case OpParam, OpCol, OpField, OpMin, OpMax:
		return nil, named, ok
	case OpLoad:
		return []Rep{Handle}, named, ok
	case OpChoose:
		if len(v.Args) < 2 || scalars>>last&1 == 0 {
			return nil, Void, false
		}
		return append([]Rep{I64}, slices.Repeat([]Rep{last}, len(v.Args)-1)...), last, true
	case OpForest:
		return append([]Rep{Str, I64}, slices.Repeat([]Rep{F64}, max(len(v.Args)-2, 1))...), F64, true
	case OpBlock, OpLoop:
		return RepsOf(v.Carried), Handle, true
	case OpCollect:
		return nil, Handle, v.Index <= 16
	case OpEmit:
		args, ok = emitSignature(v)
		return args, Void, ok
	case OpBreak:
		if len(v.Args) == 0 || !v.Args[0].Op.IsLeftByBreak() {
			return nil, Void, false
		}
		return append([]Rep{Handle}, RepsOf(v.Args[0].Results)...), Void, true
	case OpFound, OpMark:
		return info.args, info.result, len(v.Args) == 1 && v.Args[0].Op.IsProbe()
	case OpAny, OpEach, OpOuter:
		return v.State.Fields[:v.State.Keys], Handle, v.State.Kind == Lookup
	case OpInsert:
		return append([]Rep{Bool}, v.State.Fields...), Void, v.State.Kind == Lookup
	case OpMember:
		return []Rep{named}, Bool, ok
	case OpFilled:
		return nil, Bool, ok
	case OpOverlaps:
		return []Rep{named, named}, Bool, ok
	case OpConvert:
		return []Rep{last}, v.Rep, last != v.Rep && (last == Bool && v.Rep == I64 || numbers>>last&1 == 1 && numbers>>v.Rep&1 == 1)
	case OpGroup, OpAppend:
		return v.State.Fields, info.result, (v.Op == OpGroup) == (v.State.Kind == Groups) && v.State.Kind != Lookup
	case OpAccumulate:
		if ok {
			args, ok = accumulateSignature(v)
		}
		return args, Void, ok
	}
	args = slices.Clone(info.args)
	result = info.result
	for i := range args {
		if args[i] == same {
			args[i] = last
		}
	}
	if result == same {
		result = last
	}
	return args, result, ok && (info.at == 0 || info.at>>last&1 == 1)
}

// operandRep returns the type of what v's Index refers to, and whether that exists.
func (c *verifier) operandRep(v *Value) (Rep, bool) {
	within := func(n int) bool { return 0 <= v.Index && v.Index < n }
	switch v.Op.Info().Operand {
	case ParamOperand:
		if within(len(c.query.Params)) && (v.Op == OpGiven || !c.query.Params[v.Index].List) {
			return c.query.Params[v.Index].Type.Rep(), true
		}
	case ColumnOperand:
		if scan := c.pipeline.Scan; scan != nil && within(len(scan.Columns)) {
			return scan.Columns[v.Index].Type.Rep(), true
		}
	case FieldOperand:
		if within(len(c.sourceReps)) {
			return c.sourceReps[v.Index], true
		}
	case LoadOperand:
		if len(v.Args) == 1 && v.Args[0].Op.IsProbe() && within(len(v.Args[0].State.Fields)) {
			return v.Args[0].State.Fields[v.Index], true
		}
	case ListOperand:
		if within(len(c.query.Lists)) {
			return c.query.Lists[v.Index].Rep, true
		}
	case AccumulatorOperand:
		if within(len(v.State.Accumulators)) {
			return v.State.Accumulators[v.Index].Rep, true
		}
	default:
		return Void, true
	}
	return Void, false
}
