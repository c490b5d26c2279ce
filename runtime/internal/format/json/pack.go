package json

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/cell"
	scan "github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
)

// packer turns values into the bytes that a field has within a nested value. It is for one goroutine.
type packer struct {
	ir.Field
	rule cell.Rule
	// items has one for each of the type's Fields. A map's entry has the key and the value.
	items []*packer
	// byKey has the index of each of a struct's fields, and values has what the object at hand gives them.
	byKey   map[string]int
	values  []string
	builder nested.Builder
	scratch textfile.Cells
}

// newPacker takes what the file has in the field's place, which may be nil.
func (s *syntax) newPacker(field ir.Field, found *shape) (p *packer, err error) {
	t := field.Type
	p = &packer{Field: field}
	switch {
	case t.Kind == ir.Null:
		return p, nil
	case t.IsTuple():
		return nil, errors.New("a struct needs names for its fields")
	case !t.IsNested():
		sniffed := s.defaults.Unsniffed()
		if found != nil {
			sniffed = found.sniffed
		}
		p.rule, err = s.defaults.Rule(sniffed, t)
		return p, err
	}
	p.builder.Layout = t.Layout()
	p.byKey, p.values = map[string]int{}, make([]string, len(t.Fields()))
	for i, item := range t.Fields() {
		var inner *shape
		switch {
		case t.Kind == ir.Struct:
			var key string
			key, inner = found.find(item.Name)
			p.byKey[key] = i
		case found == nil:
		case t.Kind == ir.Map:
			inner = &shape{byKey: map[string]*member{"key": {key: "key", shape: shape{sniffed: s.defaults.Unsniffed()}}}, mapValue: found.mapValue}
		default:
			inner = found.element
		}
		packer, err := s.newPacker(item, inner)
		if err != nil {
			return nil, err
		}
		p.items = append(p.items, packer)
	}
	return p, nil
}

// pack takes a value that is not null.
func (p *packer) pack(dst []byte, value string) ([]byte, error) {
	if !p.Type.IsNested() {
		return p.packFlat(dst, value)
	}
	p.builder.Reset()
	var err error
	switch {
	case p.Type.IsList() && value[0] == '[':
		err = p.addElements(value)
	case p.Type.Kind == ir.Struct && value[0] == '{':
		err = p.addFields(value)
	case p.Type.Kind == ir.Map && value[0] == '{':
		err = p.addEntries(value)
	default:
		err = textfile.NotA(p.Type, p.rule, value)
	}
	if err == nil && p.builder.Size() > nested.MaxSize {
		err = column.ErrHugeValue
	}
	if err != nil {
		return nil, err
	}
	return p.builder.Finish(dst), nil
}

func (p *packer) packFlat(dst []byte, value string) ([]byte, error) {
	p.scratch.Arena = p.scratch.Arena[:0]
	text := textOf(&p.rule, value, &p.scratch)
	if p.Type.Rep() == ir.Str {
		return append(dst, text...), nil
	}
	v, isValue, _ := cell.Parse(&p.rule, text)
	if !isValue {
		return nil, textfile.NotA(p.Type, p.rule, text)
	}
	if p.Type.IsFloat() {
		return p.Type.AppendItem(dst, ir.FloatConst(math.Float64frombits(v.Lo))), nil
	}
	return ir.AppendInteger(dst, v, p.Type.Width()), nil
}

// add takes an empty value for one that is missing.
func (p *packer) add(item *packer, value string) (err error) {
	switch {
	case value != "" && value != "null" && item.Type.Kind != ir.Null:
		p.builder.Bytes, err = item.pack(p.builder.Bytes, value)
		if err == nil {
			p.builder.EndItem()
		}
	case item.Nullable || item.Type.Kind == ir.Null:
		p.builder.AddNull()
	default:
		err = format.ErrNull
	}
	return err
}

func (p *packer) addElements(array string) error {
	count := 0
	for at := scan.Next(array, 1); at >= 0 && p.builder.Size() <= nested.MaxSize; count++ {
		end := scan.End(array, at)
		if err := p.add(p.items[0], array[at:end]); err != nil {
			return err
		}
		at = scan.Next(array, end)
	}
	if p.Type.Kind == ir.Array && count != p.Type.Length() {
		return column.ErrArrayLength
	}
	return nil
}

// members yields an object's keys, in their quotes, and its values.
func members(object string) func(yield func(key, value string) bool) {
	return func(yield func(key, value string) bool) {
		for at := scan.Next(object, 1); at >= 0; {
			keyEnd := scan.End(object, at)
			value := scan.Next(object, keyEnd)
			if value < 0 || keyEnd-at < len(`""`) {
				return
			}
			end := scan.End(object, value)
			if !yield(object[at:keyEnd], object[value:end]) {
				return
			}
			at = scan.Next(object, end)
		}
	}
}

func unquoted(key string) string { return keyOf(key, strings.IndexByte(key, '\\') >= 0) }

func (p *packer) addFields(object string) error {
	clear(p.values)
	for key, value := range members(object) {
		if i, isWanted := p.byKey[unquoted(key)]; isWanted && p.values[i] == "" {
			p.values[i] = value
		}
	}
	for i, item := range p.items {
		if err := p.add(item, p.values[i]); err != nil {
			return err
		}
	}
	return nil
}

func (p *packer) addEntries(object string) error {
	entry := p.items[0]
	seen := map[string]bool{}
	for key, value := range members(object) {
		entry.builder.Reset()
		if err := entry.add(entry.items[0], key); err != nil {
			return err
		}
		if seen[string(entry.builder.Bytes)] && entry.items[0].Type.Kind != ir.Null {
			return fmt.Errorf("an object has the key %s twice", textfile.Excerpt(unquoted(key)))
		}
		seen[string(entry.builder.Bytes)] = true
		if err := entry.add(entry.items[1], value); err != nil {
			return err
		}
		p.builder.Bytes = entry.builder.Finish(p.builder.Bytes)
		p.builder.EndItem()
	}
	return nil
}
