package sqlfunc

import (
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
			c.live = c.And(v.a.Valid, v.b.Valid)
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

// sums adds up so many terms for each pair of elements.
func (v vectors) sums(width int, terms func(x, y *ir.Value) []*ir.Value) []*ir.Value {
	count := v.itemCount(v.a)
	sameLength := v.Op(ir.OpEq, count, v.itemCount(v.b))
	v.fail(v.Not(sameLength), "the two lists of "+v.expr.Name+" differ in length")
	initial := []*ir.Value{v.Bool(true)}
	for range width {
		initial = append(initial, v.Float(0))
	}
	count = v.Select(v.And(v.live, sameLength), count, v.Int(0))
	sums := v.foldIndices(count, initial, func(index *ir.Value, so []*ir.Value, _ stopper) []*ir.Value {
		x, y := v.element(v.a, index), v.element(v.b, index)
		next := []*ir.Value{v.And(so[0], x.Valid, y.Valid)}
		for i, term := range terms(x.Data, y.Data) {
			next = append(next, v.Op(ir.OpAdd, so[i+1], term))
		}
		return next
	})
	v.fail(v.Not(sums[0]), "a list of "+v.expr.Name+" holds a NULL")
	return sums[1:]
}

func (v vectors) distance() Value {
	squares := v.sums(1, func(x, y *ir.Value) []*ir.Value {
		difference := v.Op(ir.OpSub, x, y)
		return []*ir.Value{v.Op(ir.OpMul, difference, difference)}
	})
	return Value{v.expr.Type, v.Op(ir.OpSqrt, squares[0]), v.live}
}

func (v vectors) product() Value {
	return Value{v.expr.Type, v.sums(1, func(x, y *ir.Value) []*ir.Value { return []*ir.Value{v.Op(ir.OpMul, x, y)} })[0], v.live}
}

func (v vectors) negativeProduct() Value {
	return Value{v.expr.Type, v.Op(ir.OpNeg, v.product().Data), v.live}
}

// similarity is NULL for empty lists, and NaN where one has no direction.
func (v vectors) similarity() Value {
	cosine, isSound := v.cosine(func(x, y *ir.Value) (_, _ *ir.Value) { return x, y })
	if v.expr.Type.Kind == ir.Double { // a double holds the square of any FLOAT
		cosine = v.either(isSound, func() *ir.Value { return cosine }, v.scaledCosine)
	}
	within := v.Select(v.Op(ir.OpLt, cosine, v.Float(-1)), v.Float(-1), v.atMost(cosine, v.Float(1)))
	return Value{v.expr.Type, v.Select(v.isNaN(cosine), cosine, within), v.And(v.live, v.Op(ir.OpGt, v.itemCount(v.a), v.Int(0)))}
}

// cosine also reports whether the squares were neither too large for a double nor too small.
func (v vectors) cosine(scaled func(x, y *ir.Value) (_, _ *ir.Value)) (cosine, isSound *ir.Value) {
	const leastNormal = 0x1p-1022
	sums := v.sums(3, func(x, y *ir.Value) []*ir.Value {
		x, y = scaled(x, y)
		return []*ir.Value{v.Op(ir.OpMul, x, y), v.Op(ir.OpMul, x, x), v.Op(ir.OpMul, y, y)}
	})
	squaredNorms := v.Op(ir.OpMul, sums[1], sums[2])
	least := v.atMost(squaredNorms, v.atMost(sums[1], sums[2]))
	return v.Op(ir.OpDiv, sums[0], v.Op(ir.OpSqrt, squaredNorms)), v.And(v.isFinite(squaredNorms), v.Op(ir.OpGe, least, v.Float(leastNormal)))
}

// scaledCosine first divides each list by its largest element.
func (v vectors) scaledCosine() *ir.Value {
	largest := func(list Value) *ir.Value {
		return v.foldIndices(v.itemCount(list), []*ir.Value{v.Float(0)}, func(index *ir.Value, so []*ir.Value, _ stopper) []*ir.Value {
			size := v.Op(ir.OpAbs, v.element(list, index).Data)
			return []*ir.Value{v.Select(v.Op(ir.OpGt, size, so[0]), size, so[0])}
		})[0]
	}
	a, b := largest(v.a), largest(v.b)
	cosine, _ := v.cosine(func(x, y *ir.Value) (_, _ *ir.Value) { return v.Op(ir.OpDiv, x, a), v.Op(ir.OpDiv, y, b) })
	return cosine
}

func (v vectors) cosineDistance() Value {
	distance := v.similarity()
	distance.Data = v.Op(ir.OpSub, v.Float(1), distance.Data)
	return distance
}
