package ir

import (
	"github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/internal/scalar/text"
)

// The pure ops on JSON, as internal/scalar/json defines them. A place is an offset in bytes.
const (
	// OpJSONScan takes a document, and constant paths that json.Fit. It checks the document, and gives what json.AppendPlaces appends.
	OpJSONScan Op = firstJSONOp + iota

	// What these give means nothing unless their text has passed a scan.
	OpJSONFind   // for s, a place, a path as SQL has it: where that leads from the value there, or one of json.Find's verdicts
	OpJSONEnd    // for s, a place: the place after the value or the key there, or 0 if that is outside s
	OpJSONNext   // for s, a place after an opening bracket, a key or a value: where the next key or value starts, or -1
	OpJSONLength // for s, a place: how many elements the array there has, or 0
	OpJSONKind   // of a value

	// These may give text.TooLong.
	OpJSONDescendants // the places of a value and of all in it, level by level, in json.PlaceBytes each
	OpJSONMinify      // for s, a place, the bits of a style: the value there, or nothing if that is outside s
	OpJSONPatch       // for a document and a merge patch, both minified
	OpJSONQuote       // the string of any text

	OpJSONStrict // for s, and whether a float is wanted: false if only a lenient cast reads s as a number

	firstCodingOp
)

var jsonOps = map[Op]OpInfo{
	OpJSONScan: building("json.scan", func(doc, joined, _ Const) []byte {
		paths := json.SplitPaths(joined.Str)
		return json.AppendPlaces(nil, doc.Str, json.NewTable(paths), len(paths), nil)
	}, Str, Str).withPaths(),

	OpJSONFind:   textual("json.find", func(s, at, path Const) Const { return placeConst(json.Find(s.Str, int(at.Int()), path.Str)) }, I64, Str, I64, Str),
	OpJSONEnd:    fromPlace("json.end", json.End),
	OpJSONNext:   fromPlace("json.next", json.Next),
	OpJSONLength: fromPlace("json.length", json.Length),
	OpJSONKind:   textual("json.kind", func(value, _, _ Const) Const { return placeConst(json.KindOf(value.Str)) }, I64, Str),

	OpJSONDescendants: spellingJSON("json.descendants", json.AppendDescendants),
	OpJSONQuote:       spellingJSON("json.quote", json.AppendQuoted),
	OpJSONMinify: building("json.minify", func(s, at, style Const) []byte {
		return text.Limited(json.AppendMinified(nil, s.Str, int(at.Int()), int(style.Int())), 0)
	}, Str, I64, I64),
	OpJSONPatch: building("json.patch", func(doc, patch, _ Const) []byte {
		return text.Limited(json.AppendPatched(nil, doc.Str, patch.Str, nil), 0)
	}, Str, Str),

	OpJSONStrict: textual("json.strict", func(s, isFloat, _ Const) Const { return BoolConst(json.IsStrictNumber(s.Str, isFloat.Bool())) }, Bool, Str, Bool),
}

func placeConst(n int) Const { return IntConst(int64(n)) }

func fromPlace(name string, walk func(s string, at int) int) OpInfo {
	return textual(name, func(s, at, _ Const) Const { return placeConst(walk(s.Str, int(at.Int()))) }, I64, Str, I64)
}

func spellingJSON(name string, spell func(dst []byte, s string) []byte) OpInfo {
	return building(name, func(s, _, _ Const) []byte { return text.Limited(spell(nil, s.Str), 0) }, Str)
}

func (info OpInfo) withPaths() OpInfo {
	info.accepts = func(args []*Value) bool { return args[1].Op == OpConst && json.Fit(json.SplitPaths(args[1].Const.Str)) }
	return info
}

// Paths returns those of a scan of JSON.
func (v *Value) Paths() []json.Path { return json.SplitPaths(v.Args[1].Const.Str) }
