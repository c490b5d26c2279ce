package ir

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"
)

// MaxDepth is how many lists, maps and structs may lie one within another. docs/sql-nested.md states it.
const MaxDepth = 32

// nesting is what a nested type is made of. Equal types share one, so that == tells types apart.
type nesting struct {
	// fields are a struct's, or else the one element.
	fields []Field
	length int // of an array
	depth  int
	// exact is the type's spelling with its NOT NULLs.
	exact string
}

var nestings sync.Map

func nestedType(kind Kind, length int, fields ...Field) Type {
	made := &nesting{fields: slices.Clone(fields), length: length}
	for _, field := range fields {
		made.depth = max(made.depth, field.Type.Depth())
	}
	made.depth++
	made.exact = Type{Kind: kind, nesting: made}.spell(quoteSQL, true)
	for {
		pointer := weak.Make(made)
		known, isKnown := nestings.LoadOrStore(made.exact, pointer)
		if !isKnown {
			runtime.AddCleanup(made, func(exact string) { nestings.CompareAndDelete(exact, pointer) }, made.exact)
		}
		if shared := known.(weak.Pointer[nesting]).Value(); shared != nil {
			return Type{Kind: kind, nesting: shared}
		}
		nestings.CompareAndDelete(made.exact, known)
	}
}

// ListType returns a list of some type, whose elements may be NULL or not.
func ListType(element Type, nullable bool) Type {
	return nestedType(List, 0, Field{Type: element, Nullable: nullable})
}

// ArrayType is ListType for lists that all have one length.
func ArrayType(element Type, nullable bool, length int) Type {
	return nestedType(Array, length, Field{Type: element, Nullable: nullable})
}

// StructType returns a struct of some fields. Either all have names, which differ in more than case, or none has.
func StructType(fields ...Field) Type { return nestedType(Struct, 0, fields...) }

// MapType returns a map, whose values may be NULL or not. Its keys never are.
func MapType(key, value Type, nullable bool) Type {
	return nestedType(Map, 0, Field{Type: StructType(Field{Name: "key", Type: key}, Field{"value", value, nullable})})
}

// IsNested reports whether t is a list, an array, a map or a struct.
func (t Type) IsNested() bool { return t.nesting != nil }

// IsList reports whether t is a list or an array.
func (t Type) IsList() bool { return t.Kind == List || t.Kind == Array }

// HasElements reports whether t is a list, an array or a map.
func (t Type) HasElements() bool { return t.IsList() || t.Kind == Map }

// Fields returns those of a struct, or else the element of a list, an array or a map alone. They must not be changed.
func (t Type) Fields() []Field {
	if t.nesting == nil {
		return nil
	}
	return t.nesting.fields
}

// Element returns that of a list or an array. A map's is a struct of a key and a value.
func (t Type) Element() Field { return t.nesting.fields[0] }

// Length is that of an array.
func (t Type) Length() int { return t.nesting.length }

// Depth counts the nested types on the longest way down t.
func (t Type) Depth() int {
	if t.nesting == nil {
		return 0
	}
	return t.nesting.depth
}

// IsTuple reports whether t is a struct whose fields have no names.
func (t Type) IsTuple() bool {
	return t.Kind == Struct && len(t.Fields()) > 0 && t.Fields()[0].Name == ""
}

// FieldIndex finds a struct's field by its name in any case, or returns -1.
func (t Type) FieldIndex(name string) int {
	return slices.IndexFunc(t.Fields(), func(f Field) bool { return f.Name != "" && strings.EqualFold(f.Name, name) })
}

// WithFields returns a nested type like t, with others in the place of its Fields.
func (t Type) WithFields(fields ...Field) Type { return nestedType(t.Kind, t.Length(), fields...) }

// MapLeaves returns t with each type in it that is not nested replaced.
func (t Type) MapLeaves(replace func(Type) Type) Type {
	if !t.IsNested() {
		return replace(t)
	}
	fields := slices.Clone(t.Fields())
	for i := range fields {
		fields[i].Type = fields[i].Type.MapLeaves(replace)
	}
	return t.WithFields(fields...)
}

// Has reports whether a test holds for t, or for any type in it.
func (t Type) Has(test func(Type) bool) bool {
	return test(t) || slices.ContainsFunc(t.Fields(), func(f Field) bool { return f.Type.Has(test) })
}

// HasUnlikeEquals reports whether equal values of t can differ, as do 0 and -0, or a day and 24 hours. A key loses that difference.
func (t Type) HasUnlikeEquals() bool { return t.Has(Type.IsFloat) || t.HasInterval() }

// HasInterval reports whether t is one, or holds any.
func (t Type) HasInterval() bool { return t.Has(func(part Type) bool { return part.Kind == Interval }) }

// coversNested is Covers for two types whose values have the same bytes.
func (t Type) coversNested(from Type) bool {
	sameShape := t.Kind == from.Kind && t.Length() == from.Length() || t.Kind == List && from.Kind == Array
	return sameShape && slices.EqualFunc(t.Fields(), from.Fields(), func(to, from Field) bool {
		sameBytes := to.Type.Width() == from.Type.Width() && to.Type.Scale == from.Type.Scale
		return to.Name == from.Name && (to.Nullable || !from.Nullable) && sameBytes && to.Type.Covers(from.Type)
	})
}
