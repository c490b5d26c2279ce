package sqlfunc

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// commonNested is commonOfTwo for nested types. Structs unite by the names of their fields.
func commonNested(a, b ir.Type, comparing bool) (_ ir.Type, ok bool) {
	if a.IsTuple() && b.Kind == ir.Struct {
		a, b = b, a
	}
	byPosition := a.HasElements() || b.IsTuple()
	switch {
	case a.Kind != b.Kind && (!a.IsList() || !b.IsList()):
		return ir.Type{}, false
	case byPosition && len(a.Fields()) != len(b.Fields()):
		return ir.Type{}, false
	}
	fields := slices.Clone(a.Fields())
	for i, field := range fields {
		other := i
		if !byPosition {
			other = b.FieldIndex(field.Name)
		}
		if other < 0 {
			fields[i].Nullable = true
			continue
		}
		fields[i].Nullable = field.Nullable || b.Fields()[other].Nullable
		fields[i].Type, ok = commonOfItems(field.Type, b.Fields()[other].Type, comparing)
		if !ok {
			return ir.Type{}, false
		}
	}
	for _, field := range b.Fields() {
		if !byPosition && a.FieldIndex(field.Name) < 0 {
			fields = append(fields, ir.Field{Name: field.Name, Type: field.Type, Nullable: true})
		}
	}
	if a.IsList() && a.Length() != b.Length() {
		return ir.ListType(fields[0].Type, fields[0].Nullable), true
	}
	return a.WithFields(fields...), true
}

func commonOfItems(a, b ir.Type, comparing bool) (ir.Type, bool) {
	both := []*ir.Expr{{Type: a}, {Type: b}}
	t, err := CommonType(both, comparing)
	if err != nil && comparing {
		return ForcedType(both)
	}
	return t, err == nil
}

// fieldSources returns, for each of the Fields of a cast's target, the index of the one that it is made from, or -1.
func fieldSources(from, to ir.Type) []int {
	sources := make([]int, len(to.Fields()))
	for i, field := range to.Fields() {
		sources[i] = i
		if to.Kind == ir.Struct && !from.IsTuple() && !to.IsTuple() {
			sources[i] = from.FieldIndex(field.Name)
		}
	}
	return sources
}

// checkNestedCast is castCall's test of a cast from or to a nested type.
func checkNestedCast(from, to ir.Type) error {
	refused := fmt.Errorf("a cast from %s to %s is not supported", from, to)
	var pairs [][2]ir.Type
	switch {
	case to.Kind == ir.Varchar:
		for _, field := range from.Fields() {
			pairs = append(pairs, [2]ir.Type{field.Type, to})
		}
	case from.Kind == ir.Varchar:
		for _, field := range to.Fields() {
			pairs = append(pairs, [2]ir.Type{from, field.Type})
		}
	case from.Kind == ir.Struct && !from.IsTuple() && to.Kind == ir.Map:
		entry := to.Element().Type.Fields()
		for _, field := range from.Fields() {
			pairs = append(pairs, [2]ir.Type{ir.Varchar.Type(), entry[0].Type}, [2]ir.Type{field.Type, entry[1].Type})
		}
	case from.Kind != to.Kind && (!from.IsList() || !to.IsList()):
		return refused
	case from.Kind == ir.Array && to.Kind == ir.Array && from.Length() != to.Length():
		return refused
	case (from.IsTuple() || to.IsTuple()) && len(from.Fields()) != len(to.Fields()):
		return refused
	default:
		for i, source := range fieldSources(from, to) {
			if source >= 0 {
				pairs = append(pairs, [2]ir.Type{from.Fields()[source].Type, to.Fields()[i].Type})
			}
		}
	}
	if len(pairs) == 0 {
		return fmt.Errorf("%s and %s have no field in common", from, to)
	}
	for _, pair := range pairs {
		if _, err := castCall(&ir.Expr{Type: pair[0]}, pair[1], ir.Pos{}); err != nil {
			return err
		}
	}
	return nil
}

// AsStrictAs returns the target of a written cast, in which nothing can be NULL that is made from what cannot.
func AsStrictAs(to, from ir.Type) ir.Type {
	if !to.IsNested() || !from.IsNested() || to.HasElements() != from.HasElements() || checkNestedCast(from, to) != nil {
		return to
	}
	fields := slices.Clone(to.Fields())
	for i, source := range fieldSources(from, to) {
		if source >= 0 {
			fields[i].Nullable = fields[i].Nullable && (from.Fields()[source].Nullable || castsNullJSON(from.Fields()[source].Type, fields[i].Type))
			fields[i].Type = AsStrictAs(fields[i].Type, from.Fields()[source].Type)
		}
	}
	return to.WithFields(fields...)
}

// WithNulls returns t with all that is nested in it able to be NULL, or with none. A map's keys never are.
func WithNulls(t ir.Type, nullable bool) ir.Type {
	switch {
	case !t.IsNested():
		return t
	case t.Kind == ir.Map:
		key, value := entryOf(t)
		return ir.MapType(WithNulls(key.Type, nullable), WithNulls(value.Type, nullable), nullable)
	}
	fields := slices.Clone(t.Fields())
	for i, field := range fields {
		fields[i].Type, fields[i].Nullable = WithNulls(field.Type, nullable), nullable
	}
	return t.WithFields(fields...)
}

func entryOf(t ir.Type) (key, value ir.Field) {
	fields := t.Element().Type.Fields()
	return fields[0], fields[1]
}

func listOf(element ir.Field) ir.Type { return ir.ListType(element.Type, element.Nullable) }

func fieldFor(name string, e *ir.Expr) ir.Field {
	return ir.Field{Name: name, Type: e.Type, Nullable: e.Nullable}
}

// asList returns the type that a function of lists takes an argument in. A bare NULL is a list of nothing.
func asList(e *ir.Expr) (ir.Type, error) {
	switch {
	case e.Type.Kind == ir.Null:
		return ir.ListType(e.Type, false), nil
	case e.Type.IsList():
		return listOf(e.Type.Element()), nil
	}
	return ir.Type{}, errNoMatch
}

// commonList is asList for several arguments.
func commonList(args []*ir.Expr, comparing bool) (ir.Type, error) {
	lists := make([]*ir.Expr, len(args))
	for i, arg := range args {
		t, err := asList(arg)
		if err != nil {
			return t, err
		}
		lists[i] = &ir.Expr{Type: t}
	}
	if len(lists) == 0 {
		return ir.Type{}, errNoMatch
	}
	return CommonType(lists, comparing)
}

// ofList is the rule of a function that takes a list, and then some other arguments.
func ofList(result func(list ir.Type) ir.Type, others ...ir.Kind) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		if len(args) == 0 {
			return nil, ir.Type{}, errNoMatch
		}
		list, err := asList(args[0])
		if err != nil {
			return nil, list, err
		}
		params, _, err := signature(ir.Null, others...)(args[1:])
		return append([]ir.Type{list}, params...), result(list), err
	}
}

func itself(t ir.Type) ir.Type      { return t }
func elementType(t ir.Type) ir.Type { return t.Element().Type }

func gives(result ir.Type) func(ir.Type) ir.Type { return func(ir.Type) ir.Type { return result } }

// ErrTooDeep refuses a type.
var ErrTooDeep = fmt.Errorf("lists, maps and structs are nested more than %d deep", ir.MaxDepth)

// maxTypeSize bounds the spelling of a type, which can double with each struct that holds another twice.
const maxTypeSize = 1 << 20

func checkSize(t ir.Type) error {
	switch {
	case t.Depth() > ir.MaxDepth:
		return ErrTooDeep
	case t.IsNested() && len(t.Exact()) > maxTypeSize:
		return errors.New("a struct has too many fields")
	}
	return nil
}

func checkNames(fields []ir.Field) error {
	taken := map[string]bool{}
	for _, field := range fields {
		folded := strings.ToLower(field.Name)
		if taken[folded] && folded != "" {
			return fmt.Errorf("a struct would have two fields named %q", field.Name)
		}
		taken[folded] = true
	}
	return nil
}
