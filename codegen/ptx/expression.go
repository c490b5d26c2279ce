package ptx

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// operators are how ops are spelled on bools and integers; on floats and strings, orderedOperators
// and floatOperators come first. Any other op is a call of the library's function of the same name.
var (
	operators = map[ir.Op]string{
		ir.OpEq: "%s == %s", ir.OpNe: "%s != %s", ir.OpLt: "%s < %s", ir.OpLe: "%s <= %s", ir.OpGt: "%s > %s", ir.OpGe: "%s >= %s",
		ir.OpAnd: "%s && %s", ir.OpOr: "%s || %s", ir.OpNot: "!%s", ir.OpSelect: "%s ? %s : %s",
		ir.OpDiv: "quotient(%s, %s)", ir.OpRem: "modulus(%s, %s)",
		ir.OpHash:   "stable_hash(%s)",
		ir.OpBitAnd: "%s & %s", ir.OpBitOr: "%s | %s", ir.OpBitXor: "%s ^ %s",
	}
	orderedOperators = map[ir.Op]string{
		ir.OpEq: "equal(%s, %s)", ir.OpNe: "!equal(%s, %s)", ir.OpLt: "less(%s, %s)", ir.OpGe: "!less(%s, %s)",
		ir.OpGt: "less(%[2]s, %[1]s)", ir.OpLe: "!less(%[2]s, %[1]s)",
	}
	floatOperators = map[ir.Op]string{
		ir.OpAdd: "%s + %s", ir.OpSub: "%s - %s", ir.OpMul: "%s * %s", ir.OpDiv: "%s / %s", ir.OpRem: "fmod(%s, %s)",
		ir.OpNeg: "-(%s)", ir.OpAbs: "fabs(%s)", ir.OpRoundEven: "rint(%s)",
	}
)

func (k *kernel) expression(v *ir.Value, args []string) string {
	if v.Op.SeesFrames() {
		return frameExpression(k.pipeline.State, v, strings.Join(args, ", "))
	}
	switch v.Op {
	case ir.OpParam:
		return narrowed(v, fmt.Sprintf("args.%s.value()", paramName(k.query.Params[v.Index])))
	case ir.OpGiven:
		return fmt.Sprintf("args.%s.given", paramName(k.query.Params[v.Index]))
	case ir.OpCol:
		return k.columnName(v.Index) + ".get(row)"
	case ir.OpValid:
		return k.columnName(v.Index) + ".valid(row)"
	case ir.OpField:
		return fmt.Sprintf("source.field<%d>(row)", v.Index)
	case ir.OpPosition:
		return "thread.position(row)"
	case ir.OpLoad:
		return fmt.Sprintf("%s.load<%d>()", args[0], v.Index)
	case ir.OpFound:
		return args[0] + ".found"
	case ir.OpFilled:
		return fmt.Sprintf("args.l%d.count > 0", v.Index)
	case ir.OpMember:
		return fmt.Sprintf("args.l%d.holds(%s)", v.Index, args[0])
	case ir.OpJSONScan:
		return jsonScan(v, args[0])
	case ir.OpConvert:
		if from := v.Args[0].Rep; from == ir.F64 || from == ir.I128 && v.Rep == ir.F64 {
			return fmt.Sprintf("to_%s(%s)", v.Rep, args[0])
		}
		return fmt.Sprintf("%s(%s)", v.Rep, args[0])
	}
	narrowComparison(v, args)
	format := operators[v.Op]
	rep := v.Args[0].Rep
	if (rep == ir.F64 || rep == ir.Str) && orderedOperators[v.Op] != "" {
		format = orderedOperators[v.Op]
	} else if rep == ir.F64 && floatOperators[v.Op] != "" {
		format = floatOperators[v.Op]
	}
	if p, isConstant := patternOf(v); isConstant {
		args[1] = k.patternName(p)
	} else if v.Op.TakesPattern() {
		return fmt.Sprintf("%s_given(thread, %s)", v.Op, strings.Join(args, ", "))
	}
	if v.Op.Info().Builds || v.Op.Searches() {
		args = append([]string{"thread"}, args...)
	}
	if format == "" {
		return fmt.Sprintf("%s(%s)", strings.ReplaceAll(v.Op.String(), ".", "_"), strings.Join(args, ", "))
	}
	operands := make([]any, len(args))
	for i, arg := range args {
		operands[i] = arg
	}
	return fmt.Sprintf(format, operands...)
}

func (k *kernel) names(values []*ir.Value) []string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = k.name(v)
	}
	return names
}

// name is the same as in the IR's text, so that the two can be read side by side.
func (k *kernel) name(v *ir.Value) string {
	if v.Op == ir.OpConst {
		return constant(v.Const)
	}
	return v.Name(k.numbers[v])
}

func constant(c ir.Const) string {
	switch c.Rep {
	case ir.Str:
		if len(c.Str) > InlineBytes {
			return "LONG_STR(" + quote(c.Str) + ")"
		}
		return "str(" + quote(c.Str) + ")"
	case ir.F64:
		if f := c.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return fmt.Sprintf("float_bits(%#x)", c.Bits.Lo)
		}
		spelled := strconv.FormatFloat(c.Float(), 'g', -1, 64)
		if !strings.ContainsAny(spelled, ".e") {
			spelled += ".0"
		}
		return spelled
	case ir.I128:
		if c.Bits.IsInt64() {
			return "i128(" + constant(ir.IntConst(c.Int())) + ")"
		}
		return fmt.Sprintf("wide(%#x, %#x)", uint64(c.Bits.Hi), c.Bits.Lo)
	case ir.I64:
		if c.Int() == math.MinInt64 {
			return "i64(SIGN)"
		}
	}
	return c.String()
}

// quote uses octal escapes, which unlike hexadecimal ones cannot run on into the next character.
func quote(s string) string {
	var out strings.Builder
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '?' {
			fmt.Fprintf(&out, `\%03o`, c)
		} else {
			out.WriteByte(c)
		}
	}
	return `"` + out.String() + `"`
}
