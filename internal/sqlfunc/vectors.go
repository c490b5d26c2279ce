package sqlfunc

import (
	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
)

// vectorFunctions compare two embeddings. They compute in doubles, and round only the result.
func vectorFunctions() map[string]function {
	all := map[string]function{}
	for name, f := range map[string]struct {
		lower    func(vectors) Value
		synonym  string
		operator string
	}{
		"distance":               {lower: vectors.distance, operator: "<->"},
		"inner_product":          {lower: vectors.product, synonym: "dot_product"},
		"negative_inner_product": {lower: vectors.negativeProduct, synonym: "negative_dot_product"},
		"cosine_similarity":      {lower: vectors.similarity},
		"cosine_distance":        {lower: vectors.cosineDistance, operator: "<=>"},
	} {
		row := function{typing: typeVectors, nullable: anyNullable, synonyms: []string{"array_" + name}, general: func(c *call) Value {
			v := vectors{c, c.Lower(c.expr.Args[0]), c.Lower(c.expr.Args[1])}
			v.check()
			result := f.lower(v)
			result.Data = c.rounded(result.Data, result.Type)
			return result
		}}
		if f.synonym != "" {
			row.synonyms = append(row.synonyms, "list_"+f.synonym, "array_"+f.synonym)
		}
		if f.operator != "" {
			row.synonyms = append(row.synonyms, f.operator)
		}
		if name == "cosine_similarity" || name == "cosine_distance" {
			row.nullable = mayBeEmpty
		}
		all["list_"+name] = row
	}
	return all
}

func mayBeEmpty(args []*ir.Expr) bool {
	return anyNullable(args) || args[0].Type.Kind != ir.Array && args[1].Type.Kind != ir.Array
}

// typeVectors computes in FLOAT if a list is of those, and neither is of DOUBLEs.
func typeVectors(args []*ir.Expr) (params []ir.Type, result ir.Type, err error) {
	common, err := commonList(args, false)
	if err != nil || len(args) != 2 || !converts(&ir.Expr{Type: elementType(common)}, ir.Double.Type()) {
		return nil, result, errNoMatch
	}
	result = ir.Double.Type()
	if elementType(common).Kind == ir.Float {
		result = ir.Float.Type()
	}
	for i, arg := range args {
		shape := arg.Type
		if shape.Kind == ir.Null { // a parameter takes the other's length
			shape = WithNulls(args[1-i].Type, false)
		}
		if !shape.IsList() {
			shape = common
		}
		params = append(params, shape.WithFields(ir.Field{Type: result, Nullable: shape.Element().Nullable}))
	}
	return params, result, nil
}

type vectors struct {
	*call
	a, b Value
}

func (v vectors) check() {
	v.live = v.And(v.a.Valid, v.b.Valid)
	v.fail(v.Op(ir.OpNe, v.itemCount(v.a), v.itemCount(v.b)), "the two lists of "+v.expr.Name+" differ in length")
	v.fail(v.Not(v.And(v.isFull(v.a), v.isFull(v.b))), "a list of "+v.expr.Name+" holds a NULL")
}

func (v vectors) pairSum(a, b Value, form int64) *ir.Value {
	if v.expr.Type.Kind == ir.Double {
		form |= nested.OfDoubles
	}
	return v.Op(ir.OpPairSum, a.Data, b.Data, v.Int(form))
}

func (v vectors) distance() Value {
	return Value{v.expr.Type, v.Op(ir.OpSqrt, v.pairSum(v.a, v.b, nested.OfDifferences)), v.live}
}

func (v vectors) product() Value { return Value{v.expr.Type, v.pairSum(v.a, v.b, 0), v.live} }

func (v vectors) negativeProduct() Value {
	return Value{v.expr.Type, v.Op(ir.OpNeg, v.product().Data), v.live}
}

// similarity is NULL for empty lists, and NaN where one has no direction.
func (v vectors) similarity() Value {
	cosine, isSound := v.cosine(v.a, v.b)
	if v.expr.Type.Kind == ir.Double { // a double holds the square of any FLOAT
		cosine = v.either(isSound, func() *ir.Value { return cosine }, v.scaledCosine)
	}
	within := v.Select(v.Op(ir.OpLt, cosine, v.Float(-1)), v.Float(-1), v.atMost(cosine, v.Float(1)))
	return Value{v.expr.Type, v.Select(v.isNaN(cosine), cosine, within), v.And(v.live, v.Op(ir.OpGt, v.itemCount(v.a), v.Int(0)))}
}

// cosine also reports whether the squares were neither too large for a double nor too small.
func (v vectors) cosine(a, b Value) (cosine, isSound *ir.Value) {
	const leastNormal = 0x1p-1022
	aSquared, bSquared := v.pairSum(a, a, 0), v.pairSum(b, b, 0)
	squaredNorms := v.Op(ir.OpMul, aSquared, bSquared)
	least := v.atMost(squaredNorms, v.atMost(aSquared, bSquared))
	cosine = v.Op(ir.OpDiv, v.pairSum(a, b, 0), v.Op(ir.OpSqrt, squaredNorms))
	return cosine, v.And(v.isFinite(squaredNorms), v.Op(ir.OpGe, least, v.Float(leastNormal)))
}

// scaledCosine first divides each list by its largest element.
func (v vectors) scaledCosine() *ir.Value {
	scaled := func(list Value) Value {
		largest := v.foldIndices(v.itemCount(list), []*ir.Value{v.Float(0)}, func(index *ir.Value, carried []*ir.Value, _ stopper) []*ir.Value {
			size := v.Op(ir.OpAbs, v.element(list, index).Data)
			return []*ir.Value{v.Select(v.Op(ir.OpGt, size, carried[0]), size, carried[0])}
		})[0]
		return Value{list.Type, v.collect(list.Type, func(add func(Value)) {
			v.eachElement(list, func(x Value, _ *ir.Value) { add(Value{x.Type, v.Op(ir.OpDiv, x.Data, largest), x.Valid}) })
		}), list.Valid}
	}
	cosine, _ := v.cosine(scaled(v.a), scaled(v.b))
	return cosine
}

func (v vectors) cosineDistance() Value {
	distance := v.similarity()
	distance.Data = v.Op(ir.OpSub, v.Float(1), distance.Data)
	return distance
}
