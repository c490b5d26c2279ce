package sqlfunc

import (
	"errors"
	"fmt"
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
)

// JSONForms are the functions of JSON that the frontend binds, since they need the parser or are aggregates.
var JSONForms = []string{"from_json", "json_transform", "from_json_strict", "json_transform_strict", "json_group_array", "json_group_object"}

func jsonFunctions() map[string]function {
	varchar, document := ir.Varchar.Type(), ir.JSON.Type()
	return map[string]function{
		"json_extract":        jsonReader{gives: document, takesIndex: true, read: readJSON}.function("json_extract_path"),
		"json_extract_string": jsonReader{gives: varchar, takesIndex: true, read: readString}.function("json_extract_path_text", "->>"),
		"json_value":          jsonReader{gives: varchar, takesIndex: true, read: readScalar}.function(),
		"json_exists":         jsonReader{gives: ir.Boolean.Type(), isNeverNull: true, read: readExistence}.function(),
		"json_type":           jsonReader{gives: varchar, needsNoPath: true, read: readType}.function(),
		"json_keys":           jsonReader{gives: ir.ListType(varchar, false), needsNoPath: true, read: readKeys}.function(),
		"json_array_length":   jsonReader{gives: ir.UBigInt.Type(), needsNoPath: true, read: readLength}.function(),

		"json":             {typing: ofDocuments(1, 1, ir.JSON), strict: restyled(0)},
		"json_pretty":      {typing: ofDocuments(1, 1, ir.Varchar), strict: restyled(json.Indented)},
		"json_strip_nulls": {typing: ofDocuments(1, 1, ir.JSON), strict: restyled(json.WithoutNulls)},
		"json_valid":       {typing: ofDocuments(1, 1, ir.Boolean), strict: func(c *call, args []Value) *ir.Value { return c.isJSON(args[0].Data) }},
		"json_contains":    {typing: ofDocuments(2, 2, ir.Boolean), strict: lowerJSONContains, folds: true},
		"json_merge_patch": {typing: ofDocuments(2, math.MaxInt, ir.JSON), general: lowerMergePatch, nullable: lastNullable},

		"to_json":       {typing: typeToJSON(nil), strict: lowerToJSON, synonyms: []string{"json_quote"}},
		"row_to_json":   {typing: typeToJSON(func(t ir.Type) bool { return t.Kind == ir.Struct }), strict: lowerToJSON},
		"array_to_json": {typing: typeToJSON(ir.Type.IsList), strict: lowerToJSON},
		"json_array":    {typing: typeJSONArray, general: lowerJSONArray, nullable: never},
		"json_object":   {typing: typeJSONObject, general: lowerJSONObject, nullable: never},

		"transform_json":        {strict: transforming(jsonConversion{}), nullable: always, internal: true},
		"transform_json_strict": {strict: transforming(jsonConversion{isStrict: true, fails: true}), nullable: always, internal: true},
	}
}

// documentType is that in which a function takes an argument as JSON.
func documentType(e *ir.Expr) (ir.Type, error) {
	switch {
	case e.Type.Kind == ir.Varchar || e.Type.Kind == ir.Null:
		return ir.Varchar.Type(), nil
	case e.Type.Kind == ir.JSON || e.Type.IsNested():
		return ir.JSON.Type(), nil
	}
	return ir.Type{}, errNoMatch
}

// ofDocuments is the rule of a function that takes so many, and nothing else.
func ofDocuments(least, most int, result ir.Kind) typingRule {
	return func(args []*ir.Expr) (params []ir.Type, _ ir.Type, err error) {
		if len(args) < least || len(args) > most {
			return nil, ir.Type{}, errNoMatch
		}
		params = make([]ir.Type, len(args))
		for i := 0; i < len(args) && err == nil; i++ {
			params[i], err = documentType(args[i])
		}
		return params, result.Type(), err
	}
}

// buildJSON is build, but fails also where a cast is only tried, since the value is not at fault.
func (c *call) buildJSON(op ir.Op, args ...*ir.Value) *ir.Value {
	built := c.Op(op, args...)
	c.RefuseIf(c.And(c.live, c.Op(ir.OpEq, built, c.text(text.TooLong))), "a string would be too long")
	return built
}

func (c *call) minified(p jsonPlace, style int64) *ir.Value {
	return c.buildJSON(ir.OpJSONMinify, p.doc, p.start, c.Int(style))
}

func restyled(style int64) func(*call, []Value) *ir.Value {
	return func(c *call, args []Value) *ir.Value { return c.respelled(args[0].Data, style) }
}

// respelled checks a whole document, and minifies it.
func (c *call) respelled(doc *ir.Value, style int64) *ir.Value {
	c.FailIf(c.And(c.live, c.Not(c.isJSON(doc))), malformedJSON)
	return c.minified(jsonPlace{doc: doc, start: c.Int(0)}, style)
}

// jsonReader is a function that takes a document and a path, and gives something of the value there.
// It gives a list of those for a path with wildcards, or for a list of paths.
type jsonReader struct {
	gives                                ir.Type
	takesIndex, needsNoPath, isNeverNull bool
	// read also returns whether its result is not NULL.
	read func(c *call, p jsonPlace) (data, valid *ir.Value)
}

func readJSON(c *call, p jsonPlace) (data, valid *ir.Value) { return c.minified(p, 0), c.isFound(p) }

func readString(c *call, p jsonPlace) (data, valid *ir.Value) {
	return c.minified(p, json.Unquoted), c.isFilled(p)
}

func readScalar(c *call, p jsonPlace) (data, valid *ir.Value) {
	p = c.onlyScalar(p)
	return c.minified(p, 0), c.isFilled(p)
}

func readExistence(c *call, p jsonPlace) (data, valid *ir.Value) { return c.isFound(p), c.Bool(true) }

var jsonKindNames = []string{
	json.KindNull: "NULL", json.KindBoolean: "BOOLEAN", json.KindUnsigned: "UBIGINT", json.KindSigned: "BIGINT", json.KindReal: "DOUBLE",
	json.KindRaw: "DOUBLE", json.KindString: "VARCHAR", json.KindArray: "ARRAY", json.KindObject: "OBJECT",
}

func readType(c *call, p jsonPlace) (data, valid *ir.Value) {
	value := c.jsonText(p)
	if doc := c.expr.Args[0]; doc.IsCall("json") || doc.IsCall("json_extract") { // which is read in place, and so was not minified
		value = c.Select(c.Op(ir.OpEq, value, c.text("-0")), c.text("0"), value)
	}
	choices := []*ir.Value{c.Op(ir.OpJSONKind, value)}
	for _, name := range jsonKindNames {
		choices = append(choices, c.text(name))
	}
	return c.Op(ir.OpChoose, choices...), c.isFound(p)
}

func readKeys(c *call, p jsonPlace) (data, valid *ir.Value) {
	varchar := ir.Varchar.Type()
	return c.collect(ir.ListType(varchar, false), func(add func(Value)) {
		c.eachChild(p, '{', func(key, _ jsonPlace) { add(Value{varchar, c.minified(key, json.Unquoted), c.Bool(true)}) })
	}), c.isFound(p)
}

func readLength(c *call, p jsonPlace) (data, valid *ir.Value) {
	return c.Convert(c.Op(ir.OpJSONLength, p.doc, p.start), ir.I128), c.isFound(p)
}

func (r jsonReader) function(synonyms ...string) function {
	return function{typing: r.typing, general: r.lower, folds: true, synonyms: synonyms, nullable: func(args []*ir.Expr) bool {
		givesList := len(args) == 2 && (args[1].Type.IsList() || hasWildcard(args[1]))
		return anyNullable(args) || len(args) == 2 && !givesList && !r.isNeverNull
	}}
}

func isConstantPath(e *ir.Expr) bool {
	return e.Kind == ir.Literal && e.Type.Kind == ir.Varchar && !e.Value.Null
}

func hasWildcard(path *ir.Expr) bool {
	return isConstantPath(path) && newJSONPath(path.Value.Str).verdict() == json.HasWildcard
}

func (r jsonReader) typing(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 && (len(args) != 1 || !r.needsNoPath) {
		return nil, ir.Type{}, errNoMatch
	}
	doc, err := documentType(args[0])
	if err != nil || len(args) == 1 {
		return []ir.Type{doc}, r.gives, err
	}
	path, result := args[1], r.gives
	if path.Type.IsList() || hasWildcard(path) {
		result = ir.ListType(r.gives, !r.isNeverNull)
	}
	switch {
	case path.Type.IsList():
		return []ir.Type{doc, path.Type}, result, checkPathList(path)
	case isConstantPath(path):
		return []ir.Type{doc, path.Type}, result, checkPath(path.Value.Str)
	case converts(path, ir.Varchar.Type()):
		return []ir.Type{doc, ir.Varchar.Type()}, result, nil
	case converts(path, ir.BigInt.Type()) && r.takesIndex:
		return []ir.Type{doc, ir.BigInt.Type()}, result, nil
	case path.Type.Kind == ir.Boolean:
		return nil, result, errors.New("a JSON path cannot be a BOOLEAN; -> binds more loosely than a comparison, so write (j->'a') = x")
	}
	return nil, result, errNoMatch
}

func checkPath(path string) error {
	if newJSONPath(path).verdict() == json.BadPath {
		return fmt.Errorf("%q is not a valid JSON path", path)
	}
	return nil
}

func checkPathList(list *ir.Expr) error {
	if kind := list.Type.Element().Type.Kind; kind != ir.Varchar && kind != ir.Null {
		return errNoMatch
	}
	if list.Kind != ir.Literal {
		return errors.New("a list of JSON paths must be a constant")
	}
	for _, path := range list.Type.Items(list.Value.Str) {
		if path.Null || newJSONPath(path.Str).verdict() == json.HasWildcard {
			return errors.New("a list of JSON paths cannot hold NULL or wildcards")
		}
		if err := checkPath(path.Str); err != nil {
			return err
		}
	}
	return nil
}

// plainPath returns a constant that leads to one value at most.
func plainPath(e *ir.Expr) (_ jsonPath, ok bool) {
	if e.Kind == ir.Literal && e.Type.Kind == ir.BigInt && !e.Value.Null {
		return newJSONPath(fmt.Sprintf("$[%d]", e.Value.Int())), true
	}
	path := newJSONPath(e.Value.Str)
	return path, isConstantPath(e) && path.verdict() == json.Missing
}

// document lowers an argument. One that is extracted from another is a place in that, so that it is neither copied nor scanned again.
// c.live becomes whether the outermost document is not NULL.
func (c *call) document(e *ir.Expr) jsonPlace {
	if e.IsCall("json") {
		return c.document(e.Args[0])
	}
	if e.IsCall("json_extract") {
		if path, ok := plainPath(e.Args[1]); ok {
			found, _ := c.followPath(c.document(e.Args[0]), path)
			return found
		}
	}
	v := c.Lower(e)
	c.live = c.And(c.live, v.Valid)
	return c.jsonRoot(v.Data)
}

// isGiven reports whether the argument that document has lowered is not NULL.
func (c *call) isGiven(doc jsonPlace) *ir.Value {
	if doc.path == json.Root {
		return c.live
	}
	return c.And(c.live, c.isFound(doc))
}

func (r jsonReader) lower(c *call) Value {
	path := TextLiteral("$")
	if len(c.expr.Args) == 2 {
		path = c.expr.Args[1]
	}
	given := c.Lower(path)
	c.live = given.Valid
	if c.live.IsConst(ir.BoolConst(false)) {
		return c.null(c.expr.Type)
	}
	doc := c.document(c.expr.Args[0])
	read := func(p jsonPlace) Value {
		data, valid := r.read(c, p)
		return Value{r.gives, data, valid}
	}
	if c.expr.Type != r.gives {
		list := c.collect(c.expr.Type, func(add func(Value)) {
			c.eachOfPaths(doc, path, func(p jsonPlace) { add(read(p)) })
		})
		return Value{c.expr.Type, list, c.isGiven(doc)}
	}
	var v Value
	if constant, ok := plainPath(path); ok {
		found, _ := c.followPath(doc, constant)
		v = read(found)
	} else {
		v = read(c.findPath(doc, given))
	}
	v.Valid = c.And(c.live, v.Valid)
	if r.isNeverNull {
		v.Valid = c.isGiven(doc)
	}
	return v
}

// eachOfPaths takes a list of paths, or one with wildcards.
func (c *call) eachOfPaths(doc jsonPlace, paths *ir.Expr, body func(jsonPlace)) {
	if !paths.Type.IsList() {
		c.eachMatch(doc, newJSONPath(paths.Value.Str), body)
		return
	}
	for _, path := range paths.Type.Items(paths.Value.Str) {
		found, _ := c.followPath(doc, newJSONPath(path.Str))
		body(found)
	}
}

// findPath follows a path or an index that is not constant.
func (c *call) findPath(doc jsonPlace, path Value) jsonPlace {
	spelled := path.Data
	if path.Type.IsInteger() {
		spelled = c.concat(c.concat(c.text("$["), c.toText(path)), c.text("]"))
	}
	start := c.Op(ir.OpJSONFind, doc.doc, doc.start, spelled)
	given := c.isGiven(doc)
	c.fail(c.And(given, c.Op(ir.OpEq, start, c.Int(json.BadPath))), "a string is not a valid JSON path")
	c.refuse(c.And(given, c.Op(ir.OpEq, start, c.Int(json.HasWildcard))), "a JSON path with wildcards must be a constant")
	return jsonPlace{doc: doc.doc, start: start}
}

// JSONSubscript binds document[index]. A constant that spells no index is a key, and never a path.
func JSONSubscript(document, index *ir.Expr, pos ir.Pos) (*ir.Expr, error) {
	index = Fold(index)
	if index.Kind != ir.Literal || index.Value.Null || index.Type.IsInteger() {
		return Bind("json_extract", pos, document, index)
	}
	number, err := TryCast(index, ir.UInteger.Type(), pos)
	switch {
	case err == nil && number.Kind == ir.Literal && !number.Value.Null:
		return Bind("json_extract", pos, document, number)
	case index.Type.Kind == ir.Varchar:
		return JSONField(document, index.Value.Str, pos)
	}
	return Bind("json_extract", pos, document, index)
}

// JSONField binds document.name.
func JSONField(document *ir.Expr, name string, pos ir.Pos) (*ir.Expr, error) {
	return Bind("json_extract", pos, document, TextLiteral(`$."`+name+`"`))
}
