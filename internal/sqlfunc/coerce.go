package sqlfunc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// adapts reports whether e takes the type t from its context: it is a NULL, a parameter whose
// type is not known yet, a string as written, or an integer as written that fits.
func adapts(e *ir.Expr, t ir.Type) bool {
	return e.Type.Kind == ir.Null ||
		e.Untyped && t.Kind != ir.Null && (e.Type.Kind == ir.Varchar || t.IsInteger() && t.Holds(e.Value.Bits))
}

// converts reports whether e may be passed for a parameter of type t without a cast.
func converts(e *ir.Expr, t ir.Type) bool {
	return adapts(e, t) || t.Covers(e.Type) && (t.Kind == ir.Decimal || e.Type.Kind != ir.Decimal) ||
		t.Kind == ir.Double && e.Type.IsNumeric() || t.Kind == ir.Timestamp && e.Type.Kind == ir.Date ||
		t.IsTemporal() && t.IsZoned() && e.Type == ir.TimestampType(false, t.InNanos())
}

// CommonType returns the type that several values are compared or merged in. A comparison keeps
// every fractional digit, and would rather fail than round.
func CommonType(values []*ir.Expr, comparing bool) (ir.Type, error) {
	common := values[0]
	for _, next := range values[1:] {
		if next.Type.Kind == ir.Null || common.Type.Kind == ir.Null {
			if common.Type.Kind == ir.Null {
				common = next
			}
			if common.Type.IsInteger() { // once it has met a NULL, it no longer adapts
				common = &ir.Expr{Type: common.Type}
			}
			continue
		}
		t, ok := commonOfTwo(common, next, comparing)
		if !ok {
			return t, fmt.Errorf("cannot mix %s and %s; add a cast", common.Type, next.Type)
		}
		common = &ir.Expr{Type: t, Untyped: t.Kind == ir.Varchar && common.Untyped && next.Untyped}
	}
	return common.Type, nil
}

// ForcedType returns the type in which values that have no CommonType are tested for equality.
// Text takes the type of the others, and a boolean that of a number.
func ForcedType(values []*ir.Expr) (t ir.Type, ok bool) {
	if _, err := CommonType(values, true); err == nil {
		return ir.Type{}, false
	}
	hasNumber := slices.ContainsFunc(values, func(e *ir.Expr) bool { return e.Type.IsNumeric() })
	var others []*ir.Expr
	for _, e := range values {
		yields := e.Type.Kind == ir.Varchar || e.Type.Kind == ir.Boolean && hasNumber
		if !yields {
			others = append(others, e)
		}
	}
	if len(others) == 0 {
		return ir.Type{}, false
	}
	t, err := CommonType(others, true)
	return t, err == nil && hasSpelling(t)
}

func commonOfTwo(x, y *ir.Expr, comparing bool) (ir.Type, bool) {
	a, b := x.Type, y.Type
	bothIntegerLiterals := x.Untyped && y.Untyped && a.IsInteger() && b.IsInteger()
	switch {
	case a == b, !bothIntegerLiterals && adapts(y, a):
		return a, true
	case !bothIntegerLiterals && adapts(x, b):
		return b, true
	case a.IsNested() && b.IsNested():
		return commonNested(a, b, comparing)
	case a.IsTemporal() && b.IsTemporal():
		return ir.TimestampType(a.IsZoned() || b.IsZoned(), a.InNanos() || b.InNanos()), true
	case comparing && ir.Varchar.Type().Covers(a) && ir.Varchar.Type().Covers(b):
		return ir.Varchar.Type(), true
	case a.Kind == ir.JSON || b.Kind == ir.JSON:
		return commonWithJSON(a, b, comparing)
	case a.Kind == ir.Boolean && b.IsInteger():
		return b, true
	case b.Kind == ir.Boolean && a.IsInteger():
		return a, true
	case !a.IsNumeric() || !b.IsNumeric():
		return ir.Type{}, false
	case a.Kind == ir.Double || b.Kind == ir.Double:
		return ir.Double.Type(), true
	case a.Kind == ir.Float || b.Kind == ir.Float:
		return ir.Float.Type(), true
	case a.IsInteger() && b.IsInteger():
		return firstCovering(a, b, a.Kind, b.Kind, ir.SmallInt, ir.Integer, ir.BigInt), true
	}
	whole, scale := digitsOfBoth(a, b)
	if !comparing && a.Kind == ir.Decimal && b.Kind == ir.Decimal {
		scale = min(scale, ir.MaxPrecision-whole)
	}
	return ir.DecimalType(min(whole+scale, ir.MaxPrecision), scale), true
}

func firstCovering(a, b ir.Type, candidates ...ir.Kind) ir.Type {
	for _, kind := range candidates {
		if t := kind.Type(); t.Covers(a) && t.Covers(b) {
			return t
		}
	}
	return ir.HugeInt.Type()
}

// digitsOfBoth returns the digits before and after the point that hold two exact types.
func digitsOfBoth(a, b ir.Type) (whole, scale int) {
	a, b = a.AsDecimal(), b.AsDecimal()
	return max(a.Precision-a.Scale, b.Precision-b.Scale), max(a.Scale, b.Scale)
}

// Cast converts e to type t. A literal is converted at once, and a string that spells no t gives a Failing constant.
func Cast(e *ir.Expr, t ir.Type, pos ir.Pos) (*ir.Expr, error) {
	switch {
	case e.Type == t && !e.Untyped:
		return e, nil
	case e.Kind == ir.Literal && e.Value.Null:
		return ir.NullLiteral(t), nil
	case e.Kind == ir.Literal && e.Type.Kind == ir.Varchar:
		return castString(e, t, pos)
	case e.Kind == ir.Literal && t.Kind == ir.Varchar && !e.Type.Has(ir.Type.IsZoned):
		return ir.NewLiteral(t, ir.Datum{Const: ir.StrConst(e.Type.Text(e.Value.Const))}), nil
	}
	cast, err := castCall(e, t, pos)
	if err == nil && e.Kind == ir.Literal {
		return Fold(cast), nil
	}
	return cast, err
}

// castString takes the spellings of parameters, and those that are read as a query runs.
func castString(literal *ir.Expr, t ir.Type, pos ir.Pos) (*ir.Expr, error) {
	if t.IsNested() {
		cast, err := castCall(literal, t, pos)
		if err != nil {
			return nil, err
		}
		return Fold(cast), nil
	}
	if t.IsZoned() {
		return castZonedString(literal, t, pos), nil
	}
	c, _, err := t.ParseText(literal.Value.Str)
	if err != nil && hasSpelling(t) {
		cast, _ := castCall(literal, t, pos)
		if folded := Fold(cast); folded != cast {
			return folded, nil
		}
	}
	if err != nil {
		return Failing(t, pos, err), nil
	}
	return ir.NewLiteral(t, ir.Datum{Const: c}), nil
}

func castCall(e *ir.Expr, t ir.Type, pos ir.Pos) (*ir.Expr, error) {
	cast := &ir.Expr{Kind: ir.Call, Name: "cast", Type: t, Nullable: e.Nullable, Pos: pos, Args: []*ir.Expr{e}}
	switch from := e.Type; {
	case isJSONCast(from, t):
		return jsonCastCall(cast)
	case from.Kind == ir.Null, from.IsTemporal() && t.IsTemporal(), t.Covers(from):
	case t.IsTime() && (from.IsTime() || from.IsTemporal() && from.Kind != ir.Date):
	case (from.IsNumeric() || from.Kind == ir.Boolean) && (t.IsNumeric() || t.Kind == ir.Boolean):
	case from.Kind == ir.Varchar && hasSpelling(t), t.Kind == ir.Varchar && hasSpelling(from):
		cast.Name = "cast_text"
	case from.IsNested() || t.IsNested():
		if err := checkNestedCast(from, t); err != nil {
			return nil, err
		}
		cast.Name = "cast_nested"
	case from.Kind == ir.Blob && t.Kind == ir.Varchar:
		return nil, errors.New("a cast from BLOB to VARCHAR is not supported; decode() reads a BLOB as text")
	default:
		return nil, fmt.Errorf("a cast from %s to %s is not supported", from, t)
	}
	return cast, nil
}

// TryCast is Cast, but gives NULL for a value that t cannot hold.
func TryCast(e *ir.Expr, t ir.Type, pos ir.Pos) (*ir.Expr, error) {
	if e.Type.Kind == ir.Null || t.Covers(e.Type) || !hasSpelling(t) && !t.IsNested() && !isJSONCast(e.Type, t) {
		cast, err := Cast(e, t, pos)
		if err == nil && cast != e && IsFailing(cast) {
			return ir.NullLiteral(t), nil
		}
		return cast, err
	}
	cast, err := castCall(e, t, pos)
	if err != nil && hasSpelling(e.Type) {
		return ir.NullLiteral(t), nil // no number is a date, and no date a time
	}
	if err != nil {
		return nil, err
	}
	cast.Name, cast.Nullable = "try_cast", true
	return Fold(cast), nil
}
