package json

import (
	"unicode/utf8"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// itemSpeller appends the JSON of an item of a nested value, where it is not NULL.
type itemSpeller func(dst []byte, item string) []byte

// nestedColumn spells the values of one batch's column.
type nestedColumn struct {
	field ir.Field
	zone  string
	// err is set by text that is not UTF-8.
	err error
}

func (n *nestedColumn) speller(c column.Column) format.Speller {
	spell := n.itemSpeller(n.field.Type)
	return func(dst []byte, row int) []byte { return spell(dst, c.StringAt(row)) }
}

func (n *nestedColumn) itemSpeller(t ir.Type) itemSpeller {
	switch {
	case t.Kind == ir.Map:
		return n.mapSpeller(t.Element().Type.Fields())
	case t.Kind == ir.Struct:
		return n.structSpeller(t)
	case t.IsList():
		element, layout := n.itemSpeller(t.Element().Type), t.Layout()
		return func(dst []byte, list string) []byte {
			dst = append(dst, '[')
			for i := range layout.Count(list) {
				dst = element.appendItem(append(dst, separator(i)...), layout, list, i)
			}
			return append(dst, ']')
		}
	}
	current := &column.Constant{}
	spell := speller(t, column.Column{Values: current}, n.zone)
	return func(dst []byte, item string) []byte {
		if format.IsText(t) {
			n.checkUTF8(item)
		}
		current.Const = t.ReadItem(item)
		return spell(dst, 0)
	}
}

// structSpeller makes an array of a tuple.
func (n *nestedColumn) structSpeller(t ir.Type) itemSpeller {
	opening, closing := "{", "}"
	if t.IsTuple() {
		opening, closing = "[", "]"
	}
	keys := make([]string, len(t.Fields()))
	fields := make([]itemSpeller, len(keys))
	for i, field := range t.Fields() {
		keys[i] = separator(i)
		if !t.IsTuple() {
			keys[i] += string(appendString(nil, field.Name)) + ":"
		}
		fields[i] = n.itemSpeller(field.Type)
	}
	return func(dst []byte, value string) []byte {
		dst = append(dst, opening...)
		for i, field := range fields {
			dst = field.appendItem(append(dst, keys[i]...), nested.Varying, value, i)
		}
		return append(dst, closing...)
	}
}

// mapSpeller makes an object, with each key as a cast to VARCHAR spells it.
func (n *nestedColumn) mapSpeller(entryFields []ir.Field) itemSpeller {
	keyType, value := entryFields[0].Type, n.itemSpeller(entryFields[1].Type)
	var spelled []byte
	return func(dst []byte, entries string) []byte {
		dst = append(dst, '{')
		for i := range nested.Varying.Count(entries) {
			entry, _ := nested.Varying.Item(entries, i)
			key, _ := nested.Varying.Item(entry, 0)
			spelled = keyType.AppendTextIn(spelled[:0], keyType.ReadItem(key), n.zone)
			n.checkUTF8(column.String(spelled))
			dst = appendString(append(dst, separator(i)...), column.String(spelled))
			dst = value.appendItem(append(dst, ':'), nested.Varying, entry, 1)
		}
		return append(dst, '}')
	}
}

func (spell itemSpeller) appendItem(dst []byte, layout nested.Layout, value string, index int) []byte {
	item, valid := layout.Item(value, index)
	if !valid {
		return append(dst, "null"...)
	}
	return spell(dst, item)
}

func (n *nestedColumn) checkUTF8(text string) {
	if n.err == nil && !utf8.ValidString(text) {
		n.err = format.NotUTF8(n.field, text)
	}
}

func separator(before int) string {
	if before == 0 {
		return ""
	}
	return ","
}
