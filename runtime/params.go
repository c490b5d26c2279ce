package runtime

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/internal/scalar/zone"
	"github.com/gqc-dev/gqc/ir"
)

// paramReader converts values. Text with no zone of its own is in the query's.
type paramReader struct{ zone string }

// bindParams converts the values of a query's parameters, and fills in its lists.
func bindParams(q *ir.Query, given map[string]any) (params []ir.Datum, lists [][]ir.Const, err error) {
	spellings := map[string]string{} // parameters match in any case
	for name := range given {
		spellings[strings.ToLower(name)] = name
	}
	r := paramReader{q.Zone}
	unused := maps.Clone(given)
	params = make([]ir.Datum, len(q.Params))
	elements := map[string][]ir.Const{}
	for i, p := range q.Params {
		if p.Clock || p.Seed || p.IsPattern() {
			continue
		}
		if p.Zone != "" {
			table, err := zone.Load(p.Zone)
			if err != nil {
				return nil, nil, err
			}
			params[i].Const = ir.StrConst(table)
			continue
		}
		name, found := spellings[strings.ToLower(p.Name)]
		if !found {
			return nil, nil, fmt.Errorf("%w: $%s has no value", ErrParameter, p.Name)
		}
		params[i], elements[p.Name], err = r.bindParam(p, given[name])
		if err != nil && !p.IsWritten() {
			return nil, nil, err
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%w: $%s: %w", ErrParameter, p.Name, err)
		}
		delete(unused, name)
	}
	if len(unused) > 0 {
		return nil, nil, fmt.Errorf("%w: the query has no $%s", ErrParameter, slices.Sorted(maps.Keys(unused))[0])
	}
	for _, l := range q.Lists {
		if l.Param != "" {
			lists = append(lists, elements[l.Param])
		} else {
			lists = append(lists, l.Values)
		}
	}
	return params, lists, bindPatterns(q, params)
}

// bindParam returns a parameter's value, or a list's elements. A list that is NULL has none.
func (r paramReader) bindParam(p ir.Param, given any) (value ir.Datum, elements []ir.Const, err error) {
	if p.IsModel() {
		value, err = bindModel(p.Model, given)
		return value, nil, err
	}
	var plain any
	if p.List {
		plain, err = govalue.Plain(given)
	} else {
		plain, err = plainFor(p.Type, given)
	}
	switch {
	case err != nil:
	case plain == nil && p.Nullable:
		value = ir.NullDatum(p.Type)
	case plain == nil:
		err = errors.New("it cannot be NULL")
	case p.List:
		elements, err = r.convertList(plain, p.Type)
	default:
		value.Const, err = r.convertParam(plain, p.Type)
	}
	return value, elements, err
}

// convertParam goes through text, so that every Go type is held to the same rule: nothing is
// rounded, but for the digits of a time that are past its type's unit.
func (r paramReader) convertParam(plain any, t ir.Type) (ir.Const, error) {
	if t.IsNested() {
		return r.convertNested(plain, t)
	}
	if c, isSame := sameNumber(plain, t); isSame {
		return c, nil
	}
	plain = asValueType(plain)
	text, suits := paramText(plain, t)
	if !suits {
		return ir.Const{}, fmt.Errorf("it is %s, and was given a %T", t, plain)
	}
	if t.Kind == ir.Interval {
		return parseIntervalParam(text)
	}
	c, exact, err := t.ParseTextIn(text, r.zone)
	if err != nil {
		return ir.Const{}, err
	}
	if _, isText := plain.(string); t.IsFloat() && !isText {
		exact = floatHolds(c.Float(), t, plain)
	}
	if !exact {
		return ir.Const{}, fmt.Errorf("%s is not exactly a %s; cast the parameter in the SQL to a type that holds it", text, t)
	}
	return c, nil
}

// sameNumber saves the elements of a long list their way through text.
func sameNumber(plain any, t ir.Type) (_ ir.Const, isSame bool) {
	switch v := plain.(type) {
	case int64:
		c := ir.IntConst(v)
		return c, t.IsInteger() && t.Rep() == ir.I64 && t.Holds(c.Bits)
	case float32:
		return ir.FloatConst(float64(v)), t.Kind == ir.Float && !math.IsNaN(float64(v))
	case float64:
		return ir.FloatConst(v), t.Kind == ir.Double && !math.IsNaN(v)
	}
	return ir.Const{}, false
}

// asValueType undoes a definition such as "type Price runtime.Decimal".
func asValueType(plain any) any {
	value := reflect.ValueOf(plain)
	for _, t := range []reflect.Type{dateType, decimalType, intervalType} {
		if value.Kind() == reflect.Struct && value.CanConvert(t) {
			return value.Convert(t).Interface()
		}
	}
	return plain
}

// paramText spells a value, and reports whether its Go type suits t.
func paramText(plain any, t ir.Type) (text string, suits bool) {
	switch v := plain.(type) {
	case string:
		return v, true
	case bool:
		return strconv.FormatBool(v), t.Kind == ir.Boolean
	case int64, uint64, Decimal:
		return fmt.Sprint(v), t.IsNumeric()
	case float32, float64:
		f := reflect.ValueOf(v).Float()
		if t.IsExact() && f == math.Trunc(f) {
			return strconv.FormatFloat(f, 'f', 0, 64), true // the shortest spelling of 2^60 is another integer
		}
		return fmt.Sprint(v), t.IsNumeric()
	case Date:
		return v.String(), t.IsTemporal()
	case time.Time:
		return DateOf(v.UTC()).String() + v.UTC().Format(" 15:04:05.999999999Z07"), t.IsTemporal()
	case time.Duration:
		if t.Kind == ir.Interval {
			return Interval{Microseconds: v.Microseconds()}.String(), true
		}
		if v < 0 || v > 24*time.Hour {
			return v.String(), t.IsTime()
		}
		return timeOfDayText(v), t.IsTime()
	case Interval:
		return v.String(), t.Kind == ir.Interval
	case UUID:
		return v.String(), t.Kind == ir.UUID || t.Kind == ir.Varchar
	case []byte:
		if t.Kind == ir.Blob {
			return t.Text(ir.StrConst(string(v))), true
		}
		return string(v), t.Rep() == ir.Str && utf8.Valid(v)
	case json.RawMessage:
		return string(v), t.Kind == ir.JSON
	}
	return "", false
}

func parseIntervalParam(text string) (ir.Const, error) {
	interval, err := ParseInterval(text)
	if err != nil {
		return ir.Const{}, err
	}
	c, fits := interval.constant()
	if !fits {
		return ir.Const{}, fmt.Errorf("the interval %q is too long", text)
	}
	return c, nil
}

// floatHolds reports whether f, of type t, is a number's very value or is spelled as it is.
// So a FLOAT holds 0.1, and does not hold 16777217.
func floatHolds(f float64, t ir.Type, number any) bool {
	if wide, isFloat := number.(float64); isFloat && (wide == f || math.IsNaN(wide)) {
		return true
	}
	if _, isNarrow := number.(float32); isNarrow {
		return true
	}
	wanted, isFinite := new(big.Rat).SetString(fmt.Sprint(number))
	if !isFinite {
		return math.IsInf(f, 0) || math.IsNaN(f)
	}
	value := new(big.Rat).SetFloat64(f)
	if value == nil {
		return false
	}
	if _, isFloat := number.(float64); !isFloat && wanted.IsInt() {
		return value.Cmp(wanted) == 0
	}
	spelled, _ := new(big.Rat).SetString(t.Text(ir.FloatConst(f))) // it is finite
	return value.Cmp(wanted) == 0 || spelled.Cmp(wanted) == 0
}

func (r paramReader) convertList(plain any, t ir.Type) (elements []ir.Const, err error) {
	if text, ok := plain.(string); ok {
		plain, err = splitList(text)
		if err != nil {
			return nil, err
		}
	}
	list := reflect.ValueOf(plain)
	isList := list.Kind() == reflect.Slice || list.Kind() == reflect.Array && list.Type() != uuidType
	if !isList {
		return nil, fmt.Errorf("it is a list of %s, and was given %v", t, plain)
	}
	for i := range list.Len() {
		element, err := plainFor(t, list.Index(i).Interface())
		if err != nil {
			return nil, err
		}
		if element == nil {
			return nil, errors.New("a list cannot hold NULL")
		}
		c, err := r.convertParam(element, t)
		if err != nil {
			return nil, err
		}
		elements = append(elements, c)
	}
	return ir.SortedSet(elements), nil
}

var listElement = regexp.MustCompile(`(?s)^\s*('(?:[^']|'')*'|"(?:[^"]|"")*"|[^,'"\s][^,]*?)\s*(,|$)`)

// splitList reads [a, b]. An element in quotes may hold commas, and its own quote doubled.
func splitList(text string) (elements []any, err error) {
	malformed := fmt.Errorf("it is a list: write it as [a,b], not %s", text)
	rest, opened := strings.CutPrefix(strings.TrimSpace(text), "[")
	rest, closed := strings.CutSuffix(rest, "]")
	if !opened || !closed {
		return nil, malformed
	}
	for strings.TrimSpace(rest) != "" {
		m := listElement.FindStringSubmatch(rest)
		switch {
		case m == nil:
			return nil, malformed
		case m[1] == "NULL":
			elements = append(elements, nil)
		case m[1][0] == '\'' || m[1][0] == '"':
			elements = append(elements, strings.ReplaceAll(m[1][1:len(m[1])-1], m[1][:1]+m[1][:1], m[1][:1]))
		default:
			elements = append(elements, m[1])
		}
		rest = rest[len(m[0]):]
	}
	return elements, nil
}
