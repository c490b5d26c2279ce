package runtime

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format/structs"
)

// plainFor is govalue.Plain for a value of a SQL type. For JSON it encodes what a JSON column would be decoded for.
func plainFor(t ir.Type, given any) (any, error) {
	if t.Kind != ir.JSON || given == nil {
		return govalue.Plain(given)
	}
	value, valid := govalue.Inside(reflect.ValueOf(given))
	if !valid {
		return nil, nil
	}
	pointer := reflect.New(value.Type()) // which has all the methods
	pointer.Elem().Set(value)
	if _, isValuer := pointer.Interface().(driver.Valuer); isValuer || !decodesJSON(value.Type()) {
		return govalue.Plain(given)
	}
	encoded, err := json.Marshal(pointer.Interface())
	return json.RawMessage(encoded), err
}

// convertItem is convertParam for a value that may be NULL, and is not yet plain.
func (r paramReader) convertItem(given any, t ir.Type) (ir.Datum, error) {
	plain, err := plainFor(t, given)
	if err != nil || plain == nil {
		return ir.NullDatum(t), err
	}
	value, err := r.convertParam(plain, t)
	return ir.Datum{Const: value}, err
}

func (r paramReader) convertNested(plain any, t ir.Type) (_ ir.Const, err error) {
	if text, isText := plain.(string); isText {
		plain, err = splitNested(text, t)
		if err != nil {
			return ir.Const{}, err
		}
	}
	value := reflect.ValueOf(plain)
	isList := isComposite(value.Type()) && (value.Kind() == reflect.Slice || value.Kind() == reflect.Array)
	switch {
	case isList && (t.HasElements() || t.IsTuple() && value.Len() == len(t.Fields())):
		return r.nestItems(t, value.Len(), func(i int) any { return value.Index(i).Interface() })
	case t.Kind == ir.Map && value.Kind() == reflect.Map:
		var entries []any
		for key, element := range value.Seq2() {
			entries = append(entries, mapEntry{key.Interface(), element.Interface()})
		}
		unsorted, err := r.convertNested(entries, t)
		return structs.SortedEntries(t, unsorted), err
	case t.Kind == ir.Struct && value.Kind() == reflect.Struct && isComposite(value.Type()):
		fields := govalue.Fields(value.Type(), isValueStruct)
		return r.convertFields(t, fields, func(i int) any { return fields[i].ValueIn(value) })
	case t.Kind == ir.Struct && value.Kind() == reflect.Map && value.Type().Key().Kind() == reflect.String && !t.IsTuple():
		keys := value.MapKeys()
		fields := make([]govalue.Field, len(keys))
		for i, key := range keys {
			fields[i].SQLName = key.String()
		}
		return r.convertFields(t, fields, func(i int) any { return value.MapIndex(keys[i]).Interface() })
	}
	return ir.Const{}, fmt.Errorf("it is %s, and was given a %T", t, plain)
}

type mapEntry struct{ Key, Value any }

func (r paramReader) nestItems(t ir.Type, count int, itemOf func(index int) any) (ir.Const, error) {
	return structs.Nest(t, count, func(i int) (ir.Datum, error) { return r.convertItem(itemOf(i), t.ItemField(i).Type) })
}

// convertFields wants each of the struct's fields, and no other.
func (r paramReader) convertFields(t ir.Type, given []govalue.Field, valueOf func(index int) any) (ir.Const, error) {
	indices := make([]int, len(t.Fields()))
	for i, field := range t.Fields() {
		indices[i] = govalue.FindField(given, field.Name)
		if t.IsTuple() {
			indices[i] = i
		}
		if indices[i] < 0 {
			return ir.Const{}, fmt.Errorf("it is %s, and was given no field %q", t, field.Name)
		}
	}
	if len(given) != len(indices) {
		return ir.Const{}, fmt.Errorf("it is %s, and was given %d fields", t, len(given))
	}
	return r.nestItems(t, len(indices), func(i int) any { return valueOf(indices[i]) })
}

// splitNested takes apart the outermost level of a value as SQL spells it: [1, 2], {'a': 1}, {k=v} or (1, 2).
func splitNested(text string, t ir.Type) (any, error) {
	opening, closing := t.Brackets()
	malformed := fmt.Errorf("%.60q is not a valid %s", text, t)
	inner, opened := strings.CutPrefix(strings.TrimSpace(text), opening)
	inner, closed := strings.CutSuffix(inner, closing[len(closing)-1:])
	parts, balanced := splitOutside(inner, ',')
	if !opened || !closed || !balanced {
		return nil, malformed
	}
	if last := len(parts) - 1; strings.TrimSpace(parts[last]) == "" {
		parts = parts[:last]
	}
	items := make([]any, len(parts))
	fields := map[string]any{}
	for i, part := range parts {
		if t.IsList() || t.IsTuple() {
			items[i] = unquoteItem(part)
			continue
		}
		sides, _ := splitOutside(part, '=')
		if t.Kind == ir.Struct || len(sides) == 1 { // a map may be written as JSON's objects are
			sides, _ = splitOutside(part, ':')
		}
		if len(sides) == 1 {
			return nil, malformed
		}
		key, value := unquoteItem(sides[0]), unquoteItem(part[len(sides[0])+1:])
		items[i] = mapEntry{key, value}
		fields[fmt.Sprint(key)] = value
	}
	if t.Kind != ir.Struct || t.IsTuple() {
		return items, nil
	}
	if len(fields) < len(items) {
		return nil, malformed
	}
	return fields, nil
}

// splitOutside splits at each separator that is in neither quotes nor brackets.
func splitOutside(text string, separator byte) (parts []string, balanced bool) {
	var quote byte
	depth, start := 0, 0
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case c == '[' || c == '{' || c == '(':
			depth++
		case c == ']' || c == '}' || c == ')':
			depth--
		case c == separator && depth == 0:
			parts = append(parts, text[start:i])
			start = i + 1
		}
	}
	return append(parts, text[start:]), depth == 0 && quote == 0
}

// unquoteItem returns nil for NULL. Within quotes, a quote is doubled or has a backslash before it.
func unquoteItem(item string) any {
	item = strings.TrimSpace(item)
	if strings.EqualFold(item, "NULL") {
		return nil
	}
	if len(item) < 2 || item[0] != item[len(item)-1] || item[0] != '\'' && item[0] != '"' {
		return item
	}
	quote := item[:1]
	return strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, quote+quote, quote).Replace(item[1 : len(item)-1])
}
