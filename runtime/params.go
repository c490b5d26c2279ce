package runtime

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gqc-dev/gqc/ir"
)

// bindParams converts the values of a query's parameters, and fills in its lists.
func bindParams(q *ir.Query, given map[string]any) (params []ir.Datum, lists [][]ir.Const, err error) {
	unused := slices.Sorted(maps.Keys(given))
	params = make([]ir.Datum, len(q.Params))
	elements := map[string][]ir.Const{}
	for i, p := range q.Params {
		if p.Clock {
			continue
		}
		j := slices.IndexFunc(unused, func(name string) bool { return strings.EqualFold(name, p.Name) })
		if j < 0 {
			return nil, nil, fmt.Errorf("%w: $%s has no value", ErrParameter, p.Name)
		}
		if p.List {
			elements[p.Name], err = convertList(given[unused[j]], p.Type)
		} else if params[i], err = convertParam(given[unused[j]], p.Type); params[i].Null && !p.Nullable {
			err = errors.New("it cannot be NULL")
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%w: $%s: %w", ErrParameter, p.Name, err)
		}
		unused = slices.Delete(unused, j, j+1)
	}
	if len(unused) > 0 {
		return nil, nil, fmt.Errorf("%w: the query has no $%s", ErrParameter, unused[0])
	}
	for _, l := range q.Lists {
		if l.Param != "" {
			lists = append(lists, elements[l.Param])
		} else {
			lists = append(lists, l.Values)
		}
	}
	return params, lists, nil
}

// at sets the clock for one run. Every device and worker is given the same time.
func (b bound) at(start time.Time) bound {
	b.params = slices.Clone(b.params)
	for i := range b.params {
		if b.query.Params[i].Clock {
			b.params[i] = ir.Datum{Const: ir.IntConst(start.UnixMicro())}
		}
	}
	return b
}

// convertParam goes through text, so that every Go type is held to the same rule: nothing is
// rounded, but for the digits of a time that are past its type's unit.
func convertParam(value any, t ir.Type) (ir.Datum, error) {
	if n, ok := value.(nullSource); ok {
		value = n.get()
	}
	text, suits := fmt.Sprint(value), false
	switch v := value.(type) {
	case nil:
		return ir.NullDatum(t), nil
	case string:
		suits = true
	case bool:
		suits = t.Kind == ir.Boolean
	case Date:
		suits = t.IsTemporal()
	case time.Time:
		text, suits = DateOf(v.UTC()).String()+v.UTC().Format(" 15:04:05.999999999"), t.IsTemporal()
	case time.Duration:
		if suits = t.IsTime(); 0 <= v && v <= 24*time.Hour {
			text = ir.TimeNS.Type().Text(ir.IntConst(v.Nanoseconds()))
		}
	case UUID:
		suits = t.Kind == ir.UUID
	case []byte:
		text, suits = t.Text(ir.StrConst(string(v))), t.Kind == ir.Blob || t.Kind == ir.JSON
	case json.RawMessage:
		text, suits = string(v), t.Kind == ir.JSON
	case Decimal, float32, float64, int, int8, int16, int32, int64, uint, uint8, uint16, uint32, uint64:
		suits = t.IsNumeric()
	}
	if !suits {
		return ir.Datum{}, fmt.Errorf("it is %s, and was given a %T", t, value)
	}
	c, exact, err := t.ParseText(text)
	if err == nil && !exact {
		err = fmt.Errorf("%s is not exactly a %s; cast the parameter in the SQL to a type that holds it", text, t)
	}
	return ir.Datum{Const: c}, err
}

func convertList(value any, t ir.Type) (elements []ir.Const, err error) {
	if text, ok := value.(string); ok {
		if value, err = splitList(text); err != nil {
			return nil, err
		}
	}
	slice := reflect.ValueOf(value)
	if slice.Kind() != reflect.Slice {
		return nil, fmt.Errorf("it is a list of %s, and was given %v", t, value)
	}
	for i := range slice.Len() {
		element, err := convertParam(slice.Index(i).Interface(), t)
		if err != nil {
			return nil, err
		}
		if element.Null {
			return nil, errors.New("a list cannot hold NULL")
		}
		elements = append(elements, element.Const)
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
