package ir

// Op is what a Value computes or does.
type Op uint8

// The ops. Integer arithmetic wraps around; float arithmetic is IEEE 754, never contracted.
const (
	OpConst  Op = iota // Value.Const
	OpResult           // one of the Results or the Carried of another op, or a parameter of a function

	OpParam // the parameter Index, or zero if it is NULL
	OpGiven // whether the parameter Index is not NULL
	OpCol   // the scan's column Index in this row; anything if it is NULL
	OpValid // whether the scan's column Index is not NULL in this row
	OpField // the field Index of this row of the state being read
	// OpPosition counts the rows of the source, from a start that is beyond every earlier pipeline's rows.
	OpPosition

	// These describe a row group's column Index, in a scan's keep region.
	OpBounded   // whether min and max are known
	OpMin       // no value is less
	OpMax       // no value is greater
	OpAnyNull   // false if the column is known to hold no NULL
	OpAnyFilled // false if the column is known to hold only NULLs

	OpAdd
	OpSub
	OpMul
	OpDiv      // of integers: truncated, and 0 if the divisor is 0
	OpRem      // with the dividend's sign; of integers: 0 if the divisor is 0
	OpFloorDiv // rounded down; 0 unless the divisor is positive
	OpNeg      // of a float
	OpAbs      // of a float
	OpAddOverflows
	OpSubOverflows
	OpMulOverflows
	OpOutside // x < lo or x > hi, for x, lo, hi
	OpHigh    // the upper 64 bits of an i128
	OpLow     // the lower 64 bits of an i128, unsigned

	// Strings compare by their bytes. NaN equals NaN and is greater than any other float.
	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe

	OpAnd
	OpOr
	OpNot
	OpSelect // the second argument if the first is true, else the third
	OpChoose // the argument after the first that the first numbers, from 0, or else the last; of constants, an array

	OpConvert   // between numeric types, or from bool; a float is truncated, and is 0 if out of range
	OpSingle    // the nearest single-precision value to an i64 or an f64
	OpRound     // to a whole float, halves away from zero
	OpRoundEven // to a whole float, halves to even
	OpTrunc     // to a whole float, towards zero
	OpFloatKey  // an i64 that orders as the float does, but with -0 before 0
	OpKeyFloat  // the inverse of floatkey

	OpMember   // whether the list Index holds the argument
	OpFilled   // whether the list Index holds any value
	OpOverlaps // whether the list Index holds a value in [lo, hi]; only in a keep region

	OpIf         // runs Regions[0] if the argument is true, else Regions[1]
	OpFail       // if the argument is true, ends the query with the error Text at Pos
	OpGroup      // finds or inserts the group of State with the arguments as its keys
	OpAccumulate // merges the other arguments into the accumulator Index of the first; one op does so for each
	OpAppend     // adds the arguments as a row to State
	OpInsert     // adds the other arguments as a row to the table State, which can be found only if the first is true

	// These are handles, within their regions, on each row of the table State that has the arguments
	// as its keys. Regions[0] yields whether the row matches, and has no effect but to fail. A pipeline
	// probes a table once, and whatever it writes comes after all of its probes.
	OpAny   // has one result: whether any row matches
	OpEach  // runs Regions[1] for each row that matches
	OpOuter // likewise, or if none does, once for a row of zeros
	OpFound // whether the handle is on a row of the table
	OpLoad  // the field Index of the handle's row
	OpMark  // marks the handle's row, which was found

	OpSeries // runs Regions[0], which may probe and write, for each number from 0 that is below the argument

	// These are handles, within their regions, for a break to name. They have no effect but to fail, or never to end.
	OpBlock // runs Regions[0], whose yields are its results
	OpLoop  // runs Regions[0] until a break; its Carried are first the arguments, and then what the turn before yielded
	OpBreak // leaves the block or the loop that is the first argument, with the others as its results; it is last in its region
	OpCall  // of Function; only in the device library

	// OpCollect runs Regions[0], within which it is a handle, and from which nothing breaks. Its result is the items that were emitted,
	// in the nested.Layout Index, or text.TooLong.
	OpCollect
	// OpEmit takes a collect, whether its next item is not NULL, and that item: a string, or the lowest Index bytes of an integer.
	OpEmit

	// These see the other rows of a source with Frames, by their indices. A range is [from, to), and is
	// first cut to the rows that there are. They come before any probe.
	OpIndex    // this row's
	OpIndices  // how many there are
	OpPeek     // the field Index of the row at the argument; anything if there is none
	OpSeek     // for from, to, x: the first row whose order key Index is not before x, or else to; the range is sorted by that key
	OpSeekPast // likewise, the first whose key is after x
	OpFold     // the summary Index of a range
	// OpJoin takes from, to, separator. It joins the strings in the field Index of those rows of the
	// range whose next field is true, or past text.MaxJoinedSize gives text.TooLong.
	OpJoin
	// OpReach takes a summary Index that totals ones and zeros, and from, n. It is the nth row with a one,
	// counting up from the row from, or for a negative n down from the row before; else -1.
	OpReach
	// These take a summary Index that is an Ordering, and from, to, n.
	OpBelow // how many rows of the range have a value below n
	OpNth   // the row of the range that n others come before, by their values and then their indices; else -1

	firstTextOp
)

// Operand says what a Value's Index or State refers to.
type Operand uint8

// What an op can name besides its arguments.
const (
	NoOperand Operand = iota
	ParamOperand
	ColumnOperand
	FieldOperand
	ListOperand
	StateOperand
	AccumulatorOperand
	LoadOperand
	OrderOperand
	SummaryOperand
)

type repSet uint8

const (
	integers = 1<<I64 | 1<<I128
	numbers  = integers | 1<<F64
	scalars  = numbers | 1<<Bool | 1<<Str
	// In a signature, same stands for the one type that the op is used at.
	same Rep = 0xff
)

// OpInfo is what is known of an op.
type OpInfo struct {
	Name    string
	Operand Operand
	Effect  bool // must run exactly where it stands
	Costly  bool // takes time in proportion to its input, so is worth a branch to avoid
	Builds  bool // needs room, mostly for a string that is no part of its arguments

	args   []Rep // nil where the verifier works the signature out
	result Rep
	at     repSet // the types that same may be
	// eval computes a pure op that Eval does not know itself. Such an op takes at most three arguments.
	eval func(a, b, c Const) Const
	// accepts, if set, is what the verifier asks of the arguments beyond their types.
	accepts func(args []*Value) bool
}

func generic(name string, at repSet, result Rep, args ...Rep) OpInfo {
	return OpInfo{Name: name, args: args, result: result, at: at}
}

func fixed(name string, result Rep, args ...Rep) OpInfo { return generic(name, 0, result, args...) }

func (info OpInfo) computedBy(eval func(a, b, c Const) Const) OpInfo {
	info.eval = eval
	return info
}

var ops = func() (all [opCount]OpInfo) {
	for _, table := range []map[Op]OpInfo{coreOps, textOps, mathOps, machineOps, nestedOps, castOps, jsonOps, codingOps, zoneOps} {
		for op, info := range table {
			all[op] = info
		}
	}
	return all
}()

var coreOps = map[Op]OpInfo{
	OpConst:  {Name: "const"},
	OpResult: {Name: "result"},

	OpParam:     {Name: "param", Operand: ParamOperand},
	OpGiven:     {Name: "given", Operand: ParamOperand, result: Bool},
	OpCol:       {Name: "col", Operand: ColumnOperand},
	OpValid:     {Name: "valid", Operand: ColumnOperand, result: Bool},
	OpField:     {Name: "field", Operand: FieldOperand},
	OpPosition:  {Name: "position", result: I64},
	OpBounded:   {Name: "bounded", Operand: ColumnOperand, result: Bool},
	OpMin:       {Name: "min", Operand: ColumnOperand},
	OpMax:       {Name: "max", Operand: ColumnOperand},
	OpAnyNull:   {Name: "anynull", Operand: ColumnOperand, result: Bool},
	OpAnyFilled: {Name: "anyfilled", Operand: ColumnOperand, result: Bool},

	OpAdd:          generic("add", numbers, same, same, same),
	OpSub:          generic("sub", numbers, same, same, same),
	OpMul:          generic("mul", numbers, same, same, same),
	OpDiv:          generic("div", numbers, same, same, same),
	OpRem:          generic("rem", numbers, same, same, same),
	OpFloorDiv:     fixed("floordiv", I64, I64, I64),
	OpNeg:          fixed("neg", F64, F64),
	OpAbs:          fixed("abs", F64, F64),
	OpAddOverflows: generic("add.overflows", integers, Bool, same, same),
	OpSubOverflows: generic("sub.overflows", integers, Bool, same, same),
	OpMulOverflows: generic("mul.overflows", integers, Bool, same, same),
	OpOutside:      generic("outside", integers, Bool, same, same, same),
	OpHigh:         fixed("high", I64, I128),
	OpLow:          fixed("low", I128, I128),

	OpEq: generic("eq", scalars, Bool, same, same),
	OpNe: generic("ne", scalars, Bool, same, same),
	OpLt: generic("lt", numbers|1<<Str, Bool, same, same),
	OpLe: generic("le", numbers|1<<Str, Bool, same, same),
	OpGt: generic("gt", numbers|1<<Str, Bool, same, same),
	OpGe: generic("ge", numbers|1<<Str, Bool, same, same),

	OpAnd:    fixed("and", Bool, Bool, Bool),
	OpOr:     fixed("or", Bool, Bool, Bool),
	OpNot:    fixed("not", Bool, Bool),
	OpSelect: generic("select", scalars, same, Bool, same, same),
	OpChoose: {Name: "choose", result: same},

	OpConvert:   {Name: "convert"},
	OpSingle:    generic("single", 1<<I64|1<<F64, F64, same),
	OpRound:     fixed("round", F64, F64),
	OpRoundEven: fixed("roundeven", F64, F64),
	OpTrunc:     fixed("trunc", F64, F64),
	OpFloatKey:  fixed("floatkey", I64, F64),
	OpKeyFloat:  fixed("keyfloat", F64, I64),

	OpMember:   {Name: "member", Operand: ListOperand, result: Bool, Costly: true},
	OpFilled:   {Name: "filled", Operand: ListOperand, result: Bool},
	OpOverlaps: {Name: "overlaps", Operand: ListOperand, result: Bool, Costly: true},

	OpIf:         {Name: "if", args: []Rep{Bool}},
	OpFail:       {Name: "fail", Effect: true, args: []Rep{Bool}},
	OpGroup:      {Name: "group", Operand: StateOperand, Effect: true, result: Handle},
	OpAccumulate: {Name: "accumulate", Operand: AccumulatorOperand, Effect: true},
	OpAppend:     {Name: "append", Operand: StateOperand, Effect: true},
	OpInsert:     {Name: "insert", Operand: StateOperand, Effect: true},

	OpAny:   {Name: "any", Operand: StateOperand, result: Handle, Costly: true},
	OpEach:  {Name: "each", Operand: StateOperand, result: Handle, Costly: true},
	OpOuter: {Name: "outer", Operand: StateOperand, result: Handle, Costly: true},
	OpFound: fixed("found", Bool, Handle),
	OpLoad:  {Name: "load", Operand: LoadOperand},
	OpMark:  {Name: "mark", Effect: true, args: []Rep{Handle}},

	OpSeries: {Name: "series", args: []Rep{I64}, Costly: true},

	OpBlock: {Name: "block", result: Handle, Costly: true},
	OpLoop:  {Name: "loop", result: Handle, Effect: true, Costly: true},
	OpBreak: {Name: "break", Costly: true},
	OpCall:  {Name: "call", Effect: true, Costly: true},

	OpCollect: {Name: "collect", result: Handle, Costly: true, Builds: true},
	OpEmit:    {Name: "emit", Effect: true, Costly: true},

	OpIndex:    {Name: "index", result: I64},
	OpIndices:  {Name: "indices", result: I64},
	OpPeek:     {Name: "peek", Operand: FieldOperand},
	OpSeek:     {Name: "seek", Operand: OrderOperand, Costly: true},
	OpSeekPast: {Name: "seekpast", Operand: OrderOperand, Costly: true},
	OpFold:     {Name: "fold", Operand: SummaryOperand, Costly: true},
	OpJoin:     {Name: "join", Operand: FieldOperand, Costly: true, Builds: true},
	OpReach:    {Name: "reach", Operand: SummaryOperand, Costly: true},
	OpBelow:    {Name: "below", Operand: SummaryOperand, Costly: true},
	OpNth:      {Name: "nth", Operand: SummaryOperand, Costly: true},
}

// Info returns op's row of the table.
func (op Op) Info() *OpInfo { return &ops[op] }

func (op Op) String() string { return ops[op].Name }

// Ops returns every op.
func Ops() []Op {
	all := make([]Op, opCount)
	for i := range all {
		all[i] = Op(i)
	}
	return all
}

// IsPure reports whether op's value depends on its arguments alone, so that Eval knows it.
func (op Op) IsPure() bool {
	return OpAdd <= op && op <= OpKeyFloat || op == OpForest || ops[op].eval != nil
}

// SeesFrames reports whether op looks at the other rows of its pipeline's source.
func (op Op) SeesFrames() bool { return OpIndex <= op && op <= OpNth }

// IsProbe reports whether op looks rows up in a table.
func (op Op) IsProbe() bool { return OpAny <= op && op <= OpOuter }

// IsLeftByBreak reports whether op is a block or a loop.
func (op Op) IsLeftByBreak() bool { return op == OpBlock || op == OpLoop }

// isInnerHandle reports whether op's own value is visible only within its regions.
func (op Op) isInnerHandle() bool { return op.IsProbe() || op.IsLeftByBreak() || op == OpCollect }

// Writes reports whether op writes to its pipeline's sink.
func (op Op) Writes() bool { return OpGroup <= op && op <= OpInsert }

// resultRep is the type of a pure op other than convert.
func (op Op) resultRep(args []*Value) Rep {
	if ops[op].result == same {
		return args[len(args)-1].Rep
	}
	return ops[op].result
}
