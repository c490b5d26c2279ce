package frontend

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// SQL cannot say NOT NULL within a type, so a schema file says it in a column's note:
//
//	items STRUCT(sku VARCHAR, tags VARCHAR[])[], -- not_null=element,element.sku,element.tags.element
//
// A list's part is named element, a map's are key and value, and a tuple's are numbered from 1.

// NotNullNote returns that note for a type, or "" if all that is in it can be NULL.
func NotNullNote(t ir.Type) string {
	paths := notNullPaths(t, "")
	if len(paths) == 0 {
		return ""
	}
	return "not_null=" + strings.Join(paths, ",")
}

func notNullPaths(t ir.Type, prefix string) (paths []string) {
	for i, part := range partsOf(t) {
		name := part.Name
		if !plainPart.MatchString(name) {
			name = strconv.Quote(name)
		}
		isKey := t.Kind == ir.Map && i == 0
		if !part.Nullable && !isKey {
			paths = append(paths, prefix+name)
		}
		paths = append(paths, notNullPaths(part.Type, prefix+name+".")...)
	}
	return paths
}

// partsOf returns a copy of what is in a type, by the names that the note has.
func partsOf(t ir.Type) []ir.Field {
	if t.Kind == ir.Map {
		t = t.Element().Type
	}
	parts := slices.Clone(t.Fields())
	for i := range parts {
		if t.IsList() {
			parts[i].Name = "element"
		} else if t.IsTuple() {
			parts[i].Name = strconv.Itoa(i + 1)
		}
	}
	return parts
}

var (
	plainPart = regexp.MustCompile(`^\w+$`)
	notePart  = regexp.MustCompile(`^(\w+|` + quotedText + `)([.,]|$)`)
)

// mark is a part that the note names, or that is on the way to one.
type mark struct {
	notNull bool
	// name is as it was first written, and inner is by name in lower case.
	name  note
	inner map[string]*mark
}

// withNotNulls applies a note to a type.
func withNotNulls(r *reporter, t ir.Type, paths note) ir.Type {
	root := &mark{inner: map[string]*mark{}}
	current := root
	for at, separator := 0, ","; separator != ""; {
		found := notePart.FindStringSubmatch(paths.text[at:])
		if found == nil {
			r.errorAt(r.file.position(paths.offset+at), "write the parts that cannot be NULL as not_null=a,b.element")
			return t
		}
		name, err := strconv.Unquote(found[1])
		if err != nil {
			name = found[1]
		}
		folded := strings.ToLower(name)
		if current.inner[folded] == nil {
			current.inner[folded] = &mark{name: note{name, paths.offset + at}, inner: map[string]*mark{}}
		}
		current = current.inner[folded]
		at, separator = at+len(found[0]), found[2]
		if separator != "." {
			current.notNull = true
			current = root
		}
	}
	return root.apply(r, t)
}

func (m *mark) apply(r *reporter, t ir.Type) ir.Type {
	parts := partsOf(t)
	for i, part := range parts {
		if inner := m.inner[strings.ToLower(part.Name)]; inner != nil {
			parts[i].Nullable = part.Nullable && !inner.notNull
			parts[i].Type = inner.apply(r, part.Type)
			delete(m.inner, strings.ToLower(part.Name))
		}
	}
	for _, unknown := range m.inner {
		r.errorAt(r.file.position(unknown.name.offset), "%s has no part named %q", t, unknown.name.text)
	}
	switch {
	case !t.IsNested():
		return t
	case t.Kind == ir.Map:
		return ir.MapType(parts[0].Type, parts[1].Type, parts[1].Nullable)
	}
	for i, field := range t.Fields() {
		parts[i].Name = field.Name
	}
	return t.WithFields(parts...)
}
