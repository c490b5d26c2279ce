package answer

import (
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// floatText is one float within the text of a nested value.
type floatText struct{ sqlType, text string }

// cutFloats takes a CSV field of a nested type apart into its floats, and the text before, between and after them.
// A field of any other type is left whole.
func cutFloats(sqlType, field string) (between []string, floats []floatText) {
	if !strings.ContainsAny(sqlType, "([") || !strings.Contains(sqlType, "DOUBLE") && !strings.Contains(sqlType, "FLOAT") {
		return []string{field}, nil
	}
	t, isKnown := ir.ParseType(sqlType)
	if !isKnown || field == "" {
		return []string{field}, nil
	}
	r := &nestedReader{text: field}
	r.accept(`"`)
	r.value(t)
	return append(r.between, field[r.cut:]), r.floats
}

// nestedReader walks a value's text by its type, so that it takes no decimal or text for a float.
type nestedReader struct {
	text string
	// at is the next byte to read, and cut is the end of the last float.
	at, cut int
	between []string
	floats  []floatText
}

func (r *nestedReader) accept(text string) bool {
	found := strings.HasPrefix(r.text[r.at:], text)
	if found {
		r.at += len(text)
	}
	return found
}

func (r *nestedReader) value(t ir.Type) {
	opening, closing := t.Brackets()
	if !t.IsNested() || !r.accept(opening) {
		start := r.at
		r.skipLeaf()
		if t.IsFloat() {
			r.between = append(r.between, r.text[r.cut:start])
			r.floats = append(r.floats, floatText{t.String(), r.text[start:r.at]})
			r.cut = r.at
		}
		return
	}
	for i := 0; !r.accept(closing); i++ {
		if i > 0 && !r.accept(", ") || t.Kind == ir.Struct && i == len(t.Fields()) {
			return
		}
		item := t.ItemField(i)
		r.accept(strings.ReplaceAll(item.Label(), `"`, `""`))
		if t.Kind == ir.Map {
			r.value(item.Type.Fields()[0].Type)
			r.accept("=")
			item = item.Type.Fields()[1]
		}
		r.value(item.Type)
	}
}

func (r *nestedReader) skipLeaf() {
	if !r.accept("'") {
		for r.at < len(r.text) && !strings.ContainsRune(",=)]}", rune(r.text[r.at])) {
			r.at++
		}
		return
	}
	for r.at < len(r.text) && !r.accept("'") {
		r.accept(`\`)
		r.at = min(r.at+1, len(r.text))
	}
}

// isCloseNested is isClose for the floats within two nested values, which must be equal in all else.
func isCloseNested(sqlType, a, b string) bool {
	betweenA, floatsA := cutFloats(sqlType, a)
	betweenB, floatsB := cutFloats(sqlType, b)
	return slices.Equal(betweenA, betweenB) && slices.EqualFunc(floatsA, floatsB, func(x, y floatText) bool {
		return x == y || isClose(x.sqlType, x.text, y.text)
	})
}

// canonicalNested is canonicalFloat for each float within a nested value.
func canonicalNested(sqlType, field string) string {
	between, floats := cutFloats(sqlType, field)
	for i, f := range floats {
		between[i] += canonicalFloat(f.sqlType, f.text)
	}
	return strings.Join(between, "")
}
