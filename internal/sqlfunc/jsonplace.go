package sqlfunc

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/ir"
)

// This file finds values in documents. Each path that is known gets a scan of its own, and fuse then merges the scans of a document.

// jsonPlace is where a value starts in a document. That is negative if the value is missing.
type jsonPlace struct {
	doc, start *ir.Value
	// path leads there, or is empty if it is not known ahead.
	path json.Path
}

// maxScannedSteps leaves room in a scan for other paths.
const maxScannedSteps = json.MaxNodes / 2

func (l *Lowerer) jsonScan(doc *ir.Value, paths ...json.Path) *ir.Value {
	return l.Op(ir.OpJSONScan, doc, l.Const(ir.StrConst(json.JoinPaths(paths))))
}

func (l *Lowerer) jsonAt(doc *ir.Value, path json.Path) jsonPlace {
	fromOne := l.Op(ir.OpSignedAt, l.jsonScan(doc, path), l.Int(0), l.Int(json.PlaceBytes))
	return jsonPlace{doc, l.Op(ir.OpSub, fromOne, l.Int(1)), path}
}

var jsonTooDeep = fmt.Sprintf("JSON is nested more than %d deep", json.MaxDepth)

// isJSON fails for a document that is too deep, of which nothing is known.
func (c *call) isJSON(doc *ir.Value) *ir.Value {
	verdict := c.Op(ir.OpSize, c.jsonScan(doc))
	c.FailIf(c.And(c.live, c.Op(ir.OpEq, verdict, c.Int(json.TooDeep))), jsonTooDeep)
	return c.Op(ir.OpNe, verdict, c.Int(json.Invalid))
}

const malformedJSON = "a string is not valid JSON"

func (c *call) requireJSON(doc *ir.Value) { c.fail(c.Not(c.isJSON(doc)), malformedJSON) }

// jsonRoot checks a document, unless it has been made from one that was.
func (c *call) jsonRoot(doc *ir.Value) jsonPlace {
	if doc.Op == ir.OpJSONMinify && doc.Args[2].IsConst(ir.IntConst(0)) {
		return jsonPlace{doc, c.Int(0), json.Root}
	}
	c.requireJSON(doc)
	return c.jsonAt(doc, json.Root)
}

func (l *Lowerer) isFound(p jsonPlace) *ir.Value { return l.Op(ir.OpGe, p.start, l.Int(0)) }

func (l *Lowerer) startsWith(p jsonPlace, first byte) *ir.Value {
	return l.Op(ir.OpEq, l.Op(ir.OpByteAt, p.doc, p.start), l.Int(int64(first)))
}

// jsonText is the value as the document spells it, or empty if it is missing.
func (l *Lowerer) jsonText(p jsonPlace) *ir.Value {
	return l.Op(ir.OpBetween, p.doc, p.start, l.Op(ir.OpJSONEnd, p.doc, p.start))
}

// isFilled reports whether there is a value other than null.
func (l *Lowerer) isFilled(p jsonPlace) *ir.Value {
	const null = 'n' | 'u'<<8
	return l.And(l.isFound(p), l.Op(ir.OpNe, l.Op(ir.OpSignedAt, p.doc, p.start, l.Int(2)), l.Int(null)))
}

// onlyScalar makes an array or an object missing.
func (l *Lowerer) onlyScalar(p jsonPlace) jsonPlace {
	return jsonPlace{doc: p.doc, start: l.Select(l.Or(l.startsWith(p, '['), l.startsWith(p, '{')), l.Int(json.Missing), p.start)}
}

// scannable returns a document and a path to p, which can go on by a step.
func (l *Lowerer) scannable(p jsonPlace) (*ir.Value, json.Path) {
	if p.path == "" || p.path.Steps() >= maxScannedSteps {
		return l.jsonText(p), json.Root
	}
	return p.doc, p.path
}

func (l *Lowerer) jsonMember(p jsonPlace, key string) jsonPlace {
	doc, path := l.scannable(p)
	return l.jsonAt(doc, path.Member(key))
}

func (l *Lowerer) jsonElement(p jsonPlace, index int) jsonPlace {
	doc, path := l.scannable(p)
	return l.jsonAt(doc, path.Element(index))
}

// foldChildren is foldIndices for the members of an object, or else for the elements of an array, each of which is its own key.
// A value of another kind than isObject says has none.
func (l *Lowerer) foldChildren(p jsonPlace, isObject *ir.Value, initial []*ir.Value, body childFolder) []*ir.Value {
	after := func(at *ir.Value) *ir.Value { return l.Op(ir.OpJSONNext, p.doc, l.Op(ir.OpJSONEnd, p.doc, at)) }
	opens := l.Select(isObject, l.startsWith(p, '{'), l.startsWith(p, '['))
	first := l.Op(ir.OpJSONNext, p.doc, l.Select(opens, l.Op(ir.OpAdd, p.start, l.Int(1)), l.Int(json.Missing)))
	return l.Loop(append([]*ir.Value{first}, initial...), ir.RepsOf(initial), func(loop *ir.Value, carried []*ir.Value) []*ir.Value {
		stop := func(condition *ir.Value, results ...*ir.Value) {
			l.When(condition, func() { l.Break(loop, results...) })
		}
		key := jsonPlace{doc: p.doc, start: carried[0]}
		stop(l.Not(l.isFound(key)), carried[1:]...)
		value := jsonPlace{doc: p.doc, start: l.either(isObject, func() *ir.Value { return after(key.start) }, func() *ir.Value { return key.start })}
		next := body(key, value, carried[1:], stop)
		// In text that is not JSON a key can lack its value.
		return append([]*ir.Value{l.Select(l.isFound(value), after(value.start), l.Int(json.Missing))}, next...)
	})
}

type childFolder func(key, value jsonPlace, carried []*ir.Value, stop stopper) []*ir.Value

// eachChild takes the bracket that opens an array or an object.
func (l *Lowerer) eachChild(p jsonPlace, opening byte, body func(key, value jsonPlace)) {
	l.foldChildren(p, l.Bool(opening == '{'), nil, func(key, value jsonPlace, _ []*ir.Value, _ stopper) []*ir.Value {
		body(key, value)
		return nil
	})
}

// countMembers counts those whose key passes a test.
func (l *Lowerer) countMembers(p jsonPlace, test func(key jsonPlace) *ir.Value) *ir.Value {
	return l.foldChildren(p, l.Bool(true), []*ir.Value{l.Int(0)}, func(key, _ jsonPlace, count []*ir.Value, _ stopper) []*ir.Value {
		return []*ir.Value{l.Op(ir.OpAdd, count[0], l.Convert(test(key), ir.I64))}
	})[0]
}

// descendants returns how many values there are in one, with itself, and each by its index.
func (c *call) descendants(text *ir.Value) (count *ir.Value, at func(index *ir.Value) jsonPlace) {
	places, width := c.buildJSON(ir.OpJSONDescendants, text), c.Int(json.PlaceBytes)
	return c.Op(ir.OpDiv, c.Op(ir.OpSize, places), width), func(index *ir.Value) jsonPlace {
		return jsonPlace{doc: text, start: c.Op(ir.OpSignedAt, places, c.Op(ir.OpMul, index, width), width)}
	}
}

// jsonPath is a constant path as SQL has it, from one of its steps on.
type jsonPath struct {
	text string
	at   int
}

func newJSONPath(text string) jsonPath { return jsonPath{text, json.FirstStep(text)} }

func (p jsonPath) isDone() bool    { return p.at >= len(p.text) }
func (p jsonPath) step() json.Step { return json.ReadStep(p.text, p.at) }
func (p jsonPath) rest() jsonPath  { return jsonPath{p.text, p.step().End} }

// verdict is json.BadPath, json.HasWildcard, or else json.Missing.
func (p jsonPath) verdict() int { return json.Find("", json.Missing, p.text) }

// followPath takes the steps before the first wildcard, and returns the others.
func (l *Lowerer) followPath(from jsonPlace, path jsonPath) (jsonPlace, jsonPath) {
	for ; !path.isDone() && from.path != "" && from.path.Steps() < maxScannedSteps; path = path.rest() {
		step := path.step()
		if step.To == json.ToMember {
			from = l.jsonMember(from, step.Unescaped())
		} else if step.To == json.ToElement && step.Index < json.MaxIndex {
			from = l.jsonElement(from, step.Index)
		} else {
			break
		}
	}
	start := path.at
	for !path.isDone() && path.step().To < json.ToEachMember {
		path = path.rest()
	}
	if path.at == start {
		return from, path
	}
	walked := path.text[:json.FirstStep(path.text)] + path.text[start:path.at]
	return jsonPlace{doc: from.doc, start: l.Op(ir.OpJSONFind, from.doc, from.start, l.Const(ir.StrConst(walked)))}, path
}

// eachMatch runs body for each value that a path with wildcards leads to.
func (c *call) eachMatch(from jsonPlace, path jsonPath, body func(jsonPlace)) {
	from, path = c.followPath(from, path)
	if path.isDone() {
		c.When(c.isFound(from), func() { body(from) })
		return
	}
	goOn := func(_, value jsonPlace) { c.eachMatch(value, path.rest(), body) }
	switch path.step().To {
	case json.ToEachMember:
		c.eachChild(from, '{', goOn)
	case json.ToEachElement:
		c.eachChild(from, '[', goOn)
	default:
		count, below := c.descendants(c.jsonText(from))
		skipped := c.Int(0)
		if path.rest().isDone() {
			skipped = c.Int(1)
		}
		c.eachIndex(c.Op(ir.OpSub, count, skipped), func(index *ir.Value) {
			c.eachMatch(below(c.Op(ir.OpAdd, index, skipped)), path.rest(), body)
		})
	}
}
