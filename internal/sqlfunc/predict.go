package sqlfunc

import (
	"fmt"
	"math"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/forest"
	"github.com/gqc-dev/gqc/ir"
)

// All take a model, which the frontend makes a parameter, and then features. "predict_all[]" takes its subscript between them.
func modelFunctions() map[string]function {
	return map[string]function{
		"predict":       {typing: typePrediction(ir.Double.Type(), ir.Blob), general: lowerPredict, nullable: hasNullableList},
		"predict_all":   {typing: typePrediction(doubleList, ir.Blob), general: lowerPredictAll, nullable: hasNullableList},
		"predict_all[]": {typing: typePrediction(ir.Double.Type(), ir.Blob, ir.BigInt), general: lowerPredictClass, nullable: always, internal: true},
	}
}

var doubleList = ir.ListType(ir.Double.Type(), false)

// CountFeatures counts each element of an array. With a list among them it returns ir.AnyFeatures.
func CountFeatures(features []*ir.Expr) (count int) {
	for _, feature := range features {
		switch feature.Type.Kind {
		case ir.List:
			return ir.AnyFeatures
		case ir.Array:
			count += feature.Type.Length()
		default:
			count++
		}
	}
	return count
}

func typePrediction(result ir.Type, leading ...ir.Kind) typingRule {
	isFeature := func(e *ir.Expr) bool { return converts(e, ir.Double.Type()) || e.Type.Kind == ir.Boolean }
	return func(args []*ir.Expr) (params []ir.Type, _ ir.Type, err error) {
		for i, arg := range args {
			t := ir.Double.Type()
			switch {
			case i < len(leading):
				t = leading[i].Type()
				if !converts(arg, t) {
					return nil, result, fmt.Errorf("a subscript is an integer, and not a %s", arg.Type)
				}
			case arg.Type.IsList() && isFeature(&ir.Expr{Type: elementType(arg.Type)}):
				t = arg.Type
			case !isFeature(arg):
				return nil, result, fmt.Errorf("feature %d is a %s; a model takes numbers or lists of them, and for a category its code", i-len(leading)+1, arg.Type)
			}
			params = append(params, t)
		}
		return params, result, nil
	}
}

func hasNullableList(args []*ir.Expr) bool {
	return slices.ContainsFunc(args, func(e *ir.Expr) bool { return e.Type.IsList() && e.Nullable })
}

// prediction is a model, and a row's features. It is not live where a list of them is NULL.
type prediction struct {
	*call
	model *ir.Value
	// margin returns that of an output.
	margin func(output *ir.Value) *ir.Value
}

// mostInRegisters is how many features of arrays are taken one by one. More are put in a list, which is quicker to compile.
const mostInRegisters = 64

func (c *call) prediction(features []*ir.Expr) prediction {
	p := prediction{call: c, model: c.Lower(c.expr.Args[0]).Data}
	var given []Value
	for _, feature := range features {
		v := c.Lower(feature)
		if v.Type.IsList() {
			c.live = c.And(c.live, v.Valid)
		}
		given = append(given, v)
	}
	if count := CountFeatures(features); count == ir.AnyFeatures || count > max(mostInRegisters, len(features)) {
		p.margin = p.ofList(given)
	} else {
		p.margin = p.ofEach(given)
	}
	return p
}

// feature is NaN where it is missing.
func (p prediction) feature(v Value) *ir.Value {
	return p.Select(v.Valid, p.on(v).cast(v, ir.Double.Type()), p.Float(math.NaN()))
}

func (p prediction) ofEach(given []Value) func(output *ir.Value) *ir.Value {
	var features []*ir.Value
	for _, v := range given {
		if !v.Type.IsList() {
			features = append(features, p.feature(v))
			continue
		}
		for i := range int64(v.Type.Length()) {
			features = append(features, p.feature(p.element(v, p.Int(i))))
		}
	}
	return func(output *ir.Value) *ir.Value {
		return p.Op(ir.OpForest, slices.Concat([]*ir.Value{p.model, output}, features)...)
	}
}

func (p prediction) ofList(given []Value) func(output *ir.Value) *ir.Value {
	features := p.collect(doubleList, func(add func(Value)) {
		addFeature := func(v Value) { add(Value{ir.Double.Type(), p.feature(v), p.Bool(true)}) }
		for _, v := range given {
			if v.Type.IsList() {
				p.eachKept(p.stored(v), addFeature)
			} else {
				addFeature(v)
			}
		}
	})
	count := p.itemCount(Value{doubleList, features, p.live})
	p.fail(p.Op(ir.OpNe, count, p.header(forest.FeaturesAt)), "a model is given more features than it takes, or fewer")
	bins := p.Op(ir.OpForestBins, p.model, features)
	return func(output *ir.Value) *ir.Value { return p.Op(ir.OpForestWalk, p.model, output, bins) }
}

func (p prediction) header(at int64) *ir.Value { return p.Op(ir.OpWordAt, p.model, p.Int(at)) }

func lowerPredict(c *call) Value {
	p := c.prediction(c.expr.Args[1:])
	link := p.header(forest.LinkAt)
	return Value{c.expr.Type, p.linked(link, p.margins(c.Int(0), link)), c.live}
}

// classLink is the one that gives each class its probability.
func (p prediction) classLink() *ir.Value {
	link := p.header(forest.LinkAt)
	return p.Select(p.Op(ir.OpEq, link, p.Int(int64(forest.BestClass))), p.Int(int64(forest.Softmax)), link)
}

// ofClass takes the prediction of each output. A binary classifier's one output is for its second class.
func (p prediction) ofClass(class *ir.Value, ofOutput func(output *ir.Value) *ir.Value) *ir.Value {
	isBinary := p.Op(ir.OpNe, p.header(forest.ClassesAt), p.header(forest.OutputsAt))
	value := ofOutput(p.Select(isBinary, p.Int(0), class))
	return p.Select(p.And(isBinary, p.Op(ir.OpEq, class, p.Int(0))), p.minus(p.Float(1), value), value)
}

// lowerPredictClass counts from 1, or from -1 at the end, as in a list.
func lowerPredictClass(c *call) Value {
	p, subscript := c.prediction(c.expr.Args[2:]), c.Lower(c.expr.Args[1])
	classes, link := p.header(forest.ClassesAt), p.classLink()
	class := c.Op(ir.OpAdd, subscript.Data, c.Select(c.Op(ir.OpLt, subscript.Data, c.Int(0)), classes, c.Int(-1)))
	exists := c.And(subscript.Valid, c.Op(ir.OpLe, c.Int(0), class), c.Op(ir.OpLt, class, classes))
	value := p.ofClass(c.Select(exists, class, c.Int(0)), func(output *ir.Value) *ir.Value { return p.linked(link, p.margins(output, link)) })
	return Value{c.expr.Type, value, c.And(c.live, exists)}
}

// lowerPredictAll walks each output's trees once, and keeps their margins in a list.
func lowerPredictAll(c *call) Value {
	p := c.prediction(c.expr.Args[1:])
	kept := Value{doubleList, c.collect(doubleList, func(add func(Value)) {
		c.eachIndex(p.header(forest.OutputsAt), func(output *ir.Value) { add(Value{ir.Double.Type(), p.margin(output), c.Bool(true)}) })
	}), c.Bool(true)}
	p.margin = func(output *ir.Value) *ir.Value { return c.element(kept, output).Data }
	link := p.classLink()
	m := p.margins(c.Int(0), link)
	return Value{doubleList, c.collect(doubleList, func(add func(Value)) {
		c.eachIndex(p.header(forest.ClassesAt), func(class *ir.Value) {
			add(Value{ir.Double.Type(), p.ofClass(class, func(output *ir.Value) *ir.Value {
				m.own = p.margin(output)
				return p.linked(link, m)
			}), c.Bool(true)})
		})
	}), c.live}
}

// margins is what a loop has found of some outputs' margins.
type margins struct {
	own, greatest, best *ir.Value
	// total is the sum of their exponentials, over that of the greatest.
	total *ir.Value
}

// margins goes over one output, or over all of them if the link needs that.
func (p prediction) margins(output, link *ir.Value) margins {
	needsAll := p.Op(ir.OpGe, link, p.Int(int64(forest.Softmax)))
	first := p.Select(needsAll, p.Int(0), output)
	end := p.Select(needsAll, p.header(forest.OutputsAt), p.Op(ir.OpAdd, output, p.Int(1)))
	none := []*ir.Value{p.Float(0), p.Float(math.Inf(-1)), p.Int(0), p.Float(0)}
	found := p.Loop(append([]*ir.Value{first}, none...), ir.RepsOf(none), func(loop *ir.Value, carried []*ir.Value) []*ir.Value {
		next, earlier := carried[0], margins{carried[1], carried[2], carried[3], carried[4]}
		p.When(p.Op(ir.OpGe, next, end), func() { p.Break(loop, carried[1:]...) })
		margin := p.margin(next)
		wins := p.Op(ir.OpGt, margin, earlier.greatest)
		ratio := p.Op(ir.OpExp, p.Op(ir.OpNeg, p.Op(ir.OpAbs, p.minus(margin, earlier.greatest))))
		return []*ir.Value{
			p.Op(ir.OpAdd, next, p.Int(1)),
			p.Select(p.Op(ir.OpEq, next, output), margin, earlier.own),
			p.Select(wins, margin, earlier.greatest),
			p.Select(wins, next, earlier.best),
			p.Select(wins, p.Op(ir.OpAdd, p.Op(ir.OpMul, earlier.total, ratio), p.Float(1)), p.Op(ir.OpAdd, earlier.total, ratio)),
		}
	})
	return margins{found[0], found[1], found[2], found[3]}
}

// linked computes every link, around one exponential, since which applies is known only with the model.
func (p prediction) linked(link *ir.Value, m margins) *ir.Value {
	is := func(some forest.Link) *ir.Value { return p.Op(ir.OpEq, link, p.Int(int64(some))) }
	scaled := p.Op(ir.OpMul, m.own, p.Op(ir.OpBitsDouble, p.header(forest.ScaleAt)))
	power := p.Op(ir.OpExp, p.Select(is(forest.Sigmoid), p.Op(ir.OpNeg, scaled), p.Select(is(forest.Softmax), p.minus(m.own, m.greatest), m.own)))
	results := [...]*ir.Value{
		forest.Identity:     m.own,
		forest.Sigmoid:      p.Op(ir.OpDiv, p.Float(1), p.Op(ir.OpAdd, p.Float(1), power)),
		forest.Exponential:  power,
		forest.Softplus:     p.Op(ir.OpLog1p, power),
		forest.SignedSquare: p.Op(ir.OpMul, m.own, p.Op(ir.OpAbs, m.own)),
		forest.IsPositive:   p.Select(p.Op(ir.OpGt, m.own, p.Float(0)), p.Float(1), p.Float(0)),
		forest.Softmax:      p.Op(ir.OpDiv, power, m.total),
		forest.BestClass:    p.Convert(m.best, ir.F64),
	}
	return p.Op(ir.OpChoose, append([]*ir.Value{link}, results[:]...)...)
}
