package parquettest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/ir"
)

// Shredded is rows whose lists and maps are written in the standard form. Their leaves are INTEGER, BIGINT or VARCHAR.
type Shredded struct {
	Fields []ir.Field
	Rows   [][]ir.Datum

	Form  PageForm
	Codec format.CompressionCodec
	// PageEntries is where each leaf's pages are cut, whatever the rows. Each later leaf's have one more.
	PageEntries int
}

// entry is a leaf's value, or a NULL or an empty list above it.
type entry struct {
	repetition, definition int
	plain                  []byte
}

// Bytes returns the file.
func (s Shredded) Bytes() []byte {
	n := Nested{Rows: len(s.Rows), Codec: s.Codec}
	for i, field := range s.Fields {
		n.Schema += schemaOf(field)
		greatest := greatestLevels(field, entry{})
		leaves := make([][]entry, len(greatest))
		for _, row := range s.Rows {
			shred(leaves, field, row[i], entry{}, 0)
		}
		for leaf, entries := range leaves {
			n.Leaves = append(n.Leaves, s.pages(entries, s.PageEntries+len(n.Leaves), greatest[leaf]))
		}
	}
	return n.Bytes()
}

func (s Shredded) pages(entries []entry, perPage int, greatest entry) (pages []Page) {
	for some := range slices.Chunk(entries, perPage) {
		repetitions, definitions := Levels{Greatest: greatest.repetition}, Levels{Greatest: greatest.definition}
		var values []byte
		for _, e := range some {
			repetitions.Of, definitions.Of = append(repetitions.Of, e.repetition), append(definitions.Of, e.definition)
			values = append(values, e.plain...)
		}
		pages = append(pages, s.Form.Page(s.Codec, repetitions, definitions, values))
	}
	return pages
}

var leafTypes = map[ir.Kind]string{ir.Integer: "int32", ir.BigInt: "int64", ir.Varchar: "bytes UTF8"}

func schemaOf(field ir.Field) string {
	text := " required " + field.Name
	if field.Nullable {
		text = " optional " + field.Name
	}
	switch t := field.Type; t.Kind {
	case ir.List:
		element := t.Element()
		element.Name = "element"
		return text + " LIST { repeated list {" + schemaOf(element) + " } }"
	case ir.Map:
		pair := t.Element().Type.Fields()
		return text + " MAP { repeated key_value {" + schemaOf(pair[0]) + schemaOf(pair[1]) + " } }"
	case ir.Struct:
		text += " {"
		for _, inner := range t.Fields() {
			text += schemaOf(inner)
		}
		return text + " }"
	}
	return text + " " + leafTypes[field.Type.Kind]
}

// greatestLevels returns those of each of a field's leaves.
func greatestLevels(field ir.Field, above entry) (leaves []entry) {
	if field.Nullable {
		above.definition++
	}
	if field.Type.HasElements() {
		above.repetition++
		above.definition++
	}
	for _, inner := range field.Type.Fields() {
		leaves = append(leaves, greatestLevels(inner, above)...)
	}
	if leaves == nil {
		return []entry{above}
	}
	return leaves
}

// shred adds a value that lies within so many lists to the entries of its field's leaves.
func shred(leaves [][]entry, field ir.Field, value ir.Datum, at entry, depth int) {
	t := field.Type
	if field.Nullable && !value.Null {
		at.definition++
	}
	switch {
	case value.Null || t.HasElements() && value.Str == "":
	case t.Kind == ir.Struct:
		for i, item := range t.Items(value.Str) {
			count := len(greatestLevels(t.Fields()[i], entry{}))
			shred(leaves[:count], t.Fields()[i], item, at, depth)
			leaves = leaves[count:]
		}
		return
	case t.HasElements():
		at.definition++
		for _, item := range t.Items(value.Str) {
			shred(leaves, t.Element(), item, at, depth+1)
			at.repetition = depth + 1
		}
		return
	case t.Kind == ir.Varchar:
		at.plain = Plain(value.Str)
	default:
		at.plain = t.AppendItem(nil, value.Const)
	}
	for i := range leaves {
		leaves[i] = append(leaves[i], at)
	}
}

// RandomValue returns one of a field that Shredded can have. NULLs and empty lists are common.
func RandomValue(random *rand.Rand, field ir.Field) ir.Datum {
	t := field.Type
	var items []ir.Datum
	switch {
	case field.Nullable && random.IntN(6) == 0:
		return ir.NullDatum(t)
	case t.Kind == ir.Varchar:
		return ir.Datum{Const: ir.StrConst(strings.Repeat(fmt.Sprint("t", random.IntN(99)), random.IntN(7)*random.IntN(7)))}
	case t.Kind == ir.Struct:
		for _, inner := range t.Fields() {
			items = append(items, RandomValue(random, inner))
		}
	case t.HasElements():
		for range random.IntN(4) * random.IntN(5) {
			items = append(items, RandomValue(random, t.Element()))
		}
	default:
		return ir.Datum{Const: ir.IntConst(random.Int64N(2000) - 1000)}
	}
	return ir.Datum{Const: t.Nest(items...)}
}
