package compiler

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// CompileFor is Compile for one run, whose parameters have these values.
func CompileFor(ctx context.Context, s *frontend.Statement, catalog frontend.Catalog, options Options, values map[string]any) (*Unit, error) {
	return ForValues(ctx, values, func(own []ir.Field) (*Unit, []ir.Param, error) {
		options.OwnTypes = own
		unit, err := Compile(ctx, s, catalog, options)
		if err != nil {
			return nil, nil, err
		}
		return unit, unit.Query.Params, nil
	})
}

// ForValues compiles a statement, and again if some parameters have to take the types of their values.
func ForValues[T any](ctx context.Context, values map[string]any, compile func(own []ir.Field) (T, []ir.Param, error)) (T, error) {
	var own []ir.Field
	compiled, params, err := compile(nil)
	if err != nil { // it may be for want of a type
		own = nestedTypes(values)
	}
	if len(own) > 0 {
		compiled, params, err = compile(own)
	}
	if err != nil {
		return compiled, err
	}
	more := ownTypes(params, values)
	if len(more) == 0 {
		return compiled, nil
	}
	retyped, _, err := compile(append(own, more...))
	if err != nil && ctx.Err() == nil {
		return compiled, nil // running it says what is wrong with the value
	}
	return retyped, err
}

// ownTypes returns a type for each parameter that cannot hold its value, such as an INTEGER that is given 99.5.
// SQL that is compiled as it runs is then compiled again with those. They are few and wide, so that plans are reused.
func ownTypes(params []ir.Param, values map[string]any) (own []ir.Field) {
	byName := map[string]any{}
	for name, value := range values {
		byName[strings.ToLower(name)] = value
	}
	for _, p := range params {
		if p.IsModel() {
			continue
		}
		given := []any{byName[strings.ToLower(p.Name)]}
		var t ir.Type
		switch {
		case p.List:
			t = ownType(p.Type, elementsOf(given[0]))
		case p.Type.IsNested():
			t = widerList(p.Type, given)
		case p.Type.Kind != ir.JSON:
			t = cmp.Or(nestedType(given[0]), ownType(p.Type, given))
		}
		if t.Kind != ir.Null {
			own = append(own, ir.Field{Name: p.Name, Type: t})
		}
	}
	return own
}

// elementsOf takes a slice, or numbers written as [1, 2].
func elementsOf(list any) (elements []any) {
	plain, _ := govalue.Plain(list) // running the query reports a bad value
	if text, isText := plain.(string); isText {
		for element := range strings.SplitSeq(strings.Trim(text, "[] "), ",") {
			elements = append(elements, element)
		}
	}
	if slice := reflect.ValueOf(plain); slice.Kind() == reflect.Slice || slice.Kind() == reflect.Array {
		for i := range slice.Len() {
			elements = append(elements, slice.Index(i).Interface())
		}
	}
	return elements
}

// ownType returns a type for all the values, or none if t holds them or no other type would do better.
func ownType(t ir.Type, values []any) ir.Type {
	var all digits
	holdsAll := true
	for _, value := range values {
		plain, _ := govalue.Plain(value)
		text, isNumber := numeralOf(plain)
		if !isNumber {
			return timeType(t, plain)
		}
		_, isText := plain.(string)
		if !t.IsNumeric() && (t.Kind != ir.Varchar || isText) {
			return ir.Null.Type()
		}
		holdsAll = holdsAll && holds(t, text, plain)
		all.add(text, plain)
	}
	if holdsAll {
		return ir.Null.Type()
	}
	return all.narrowestType()
}

// timeType is for a day in "$today - 7" where nothing else tells that it is one, and for an interval in "day + $span".
func timeType(t ir.Type, plain any) ir.Type {
	switch v := plain.(type) {
	case runtime.Interval:
		if t.Kind != ir.Interval {
			return ir.Interval.Type()
		}
	case runtime.Date, string:
		_, exact, err := ir.Date.Type().ParseText(fmt.Sprint(v))
		if t.IsInteger() && exact && err == nil {
			return ir.Date.Type()
		}
	}
	return ir.Null.Type()
}

var plainNumeral = regexp.MustCompile(`^[-+]?0*(\d*)(?:\.(\d*?)0*)?$`)

func numeralOf(plain any) (text string, isNumber bool) {
	switch v := plain.(type) {
	case int64, uint64, runtime.Decimal:
		return fmt.Sprint(v), true
	case float32, float64:
		if f := reflect.ValueOf(v).Float(); f == math.Trunc(f) {
			return strconv.FormatFloat(f, 'f', 0, 64), true
		}
		return fmt.Sprint(v), true
	case string:
		_, _, err := ir.Double.Type().ParseText(v)
		return strings.TrimSpace(v), err == nil
	}
	return "", false
}

// holds reports whether a parameter of the type t takes a number without rounding it.
func holds(t ir.Type, text string, plain any) bool {
	c, exact, err := t.ParseText(text)
	if err != nil || !exact || !t.IsNumeric() {
		return false
	}
	if _, isText := plain.(string); isText || t.Kind != ir.Float {
		return true
	}
	wanted, _ := strconv.ParseFloat(text, 64)
	spelled, _ := strconv.ParseFloat(t.Text(c), 64)
	return wanted == c.Float() || wanted == spelled || math.IsNaN(wanted)
}

// digits is how much room some numbers need.
type digits struct {
	whole, scale int
	isFloat      bool
}

func (d *digits) add(text string, plain any) {
	parts := plainNumeral.FindStringSubmatch(text)
	if parts == nil || reflect.ValueOf(plain).CanFloat() {
		d.isFloat = true
		return
	}
	d.whole, d.scale = max(d.whole, len(parts[1])), max(d.scale, len(parts[2]))
}

func (d *digits) narrowestType() ir.Type {
	switch {
	// With a greater scale, no decimal would hold a BIGINT beside it.
	case d.isFloat || d.scale > ir.MaxNarrowPrecision || d.whole+d.scale > ir.MaxPrecision:
		return ir.Double.Type()
	case d.scale == 0 && d.whole <= ir.MaxNarrowPrecision:
		return ir.BigInt.Type()
	case d.scale == 0:
		return ir.HugeInt.Type()
	case d.whole+d.scale <= ir.MaxNarrowPrecision:
		return ir.DecimalType(ir.MaxNarrowPrecision, d.scale)
	}
	return ir.DecimalType(d.whole+d.scale, d.scale)
}
