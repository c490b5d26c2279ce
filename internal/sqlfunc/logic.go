package sqlfunc

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

func logicFunctions() map[string]function {
	return map[string]function{
		"=":  comparison(ir.OpEq),
		"<>": comparison(ir.OpNe),
		"<":  comparison(ir.OpLt),
		"<=": comparison(ir.OpLe),
		">":  comparison(ir.OpGt),
		">=": comparison(ir.OpGe),

		"not":          {typing: typeLogic, strict: lowerNot, internal: true},
		"and":          {typing: typeLogic, general: connective(false), nullable: anyNullable, internal: true},
		"or":           {typing: typeLogic, general: connective(true), nullable: anyNullable, internal: true},
		"is_null":      {typing: typeAnyTest, general: lowerIsNull, nullable: never, internal: true},
		"not_distinct": {typing: typeComparison, general: lowerNotDistinct, nullable: never, internal: true},
		"in":           {typing: typeComparison, general: lowerIn, nullable: anyNullable, internal: true},
		"case":         {typing: typeCase, general: lowerCase, nullable: anyResultNullable, internal: true},
		"coalesce":     {typing: typeCoalesce, general: lowerCoalesce, nullable: allNullable, synonyms: []string{"ifnull"}},
		"nullif":       {typing: typeNullIf, general: lowerNullIf, nullable: always},
		"only":         {typing: typeOnly, general: lowerOnly, nullable: always, internal: true},
		"row_count":    {typing: signature(ir.BigInt, ir.BigInt), strict: lowerRowCount, internal: true},
		"has_elements": {typing: typeAnyTest, general: lowerHasElements, internal: true},
		"row_position": {typing: signature(ir.BigInt), strict: lowerPosition, internal: true},
		"row_turn":     {typing: signature(ir.HugeInt), strict: lowerTurn, internal: true},
		"sort_key":     {typing: giving(ir.Blob), strict: lowerSortKey, internal: true},

		"mean_of":      {typing: typeMean, strict: lowerMean, internal: true},
		"quantile_row": {typing: typeQuantileRow, strict: lowerQuantileRow, internal: true},
		"interpolate":  {typing: typeInterpolate, strict: lowerInterpolate, internal: true},
	}
}

func typeComparison(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	t, err := CommonType(args, true)
	return repeat(t, args), ir.Boolean.Type(), err
}

func comparison(op ir.Op) function {
	return function{typing: typeComparison, strict: func(c *call, args []Value) *ir.Value {
		return c.compare(op, args[0], args[1])
	}}
}

// Compare applies a comparison op, to bools as well.
func (l *Lowerer) Compare(op ir.Op, x, y *ir.Value) *ir.Value {
	if x.Rep == ir.Bool && op != ir.OpEq && op != ir.OpNe {
		x, y = l.Convert(x, ir.I64), l.Convert(y, ir.I64)
	}
	return l.Op(op, x, y)
}

func typeLogic(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	return repeat(ir.Boolean.Type(), args), ir.Boolean.Type(), nil
}

func lowerNot(c *call, args []Value) *ir.Value { return c.Not(args[0].Data) }

// connective lowers AND, which false decides, or OR, which true decides. An operand is not
// computed once an earlier one has decided, so it cannot fail then.
func connective(decisive bool) func(*call) Value {
	return func(c *call) Value {
		decided, allValid := c.Bool(false), c.Bool(true)
		for _, arg := range c.expr.Args {
			next := c.If(c.Not(decided), func() []*ir.Value {
				v := c.Lower(arg)
				if !decisive {
					v.Data = c.Not(v.Data)
				}
				return []*ir.Value{c.And(v.Valid, v.Data), v.Valid}
			}, func() []*ir.Value { return []*ir.Value{c.Bool(true), c.Bool(true)} })
			decided, allValid = next[0], c.And(allValid, next[1])
		}
		result := Value{c.expr.Type, decided, c.Or(decided, allValid)}
		if !decisive {
			result.Data = c.Not(decided)
		}
		return result
	}
}

func typeAnyTest(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	return []ir.Type{args[0].Type}, ir.Boolean.Type(), nil
}

func lowerIsNull(c *call) Value {
	return Value{c.expr.Type, c.Not(c.validity(c.expr.Args[0])), c.Bool(true)}
}

// validity also takes a list parameter, which has no value to lower.
func (l *Lowerer) validity(e *ir.Expr) *ir.Value {
	switch {
	case e.Kind != ir.ParamRef:
		return l.Lower(e).Valid
	case !e.Nullable:
		return l.Bool(true)
	}
	return l.Input(ir.OpGiven, ir.Bool, l.Query.ParamIndex(e.Name))
}

func lowerNotDistinct(c *call) Value {
	x, y := c.Lower(c.expr.Args[0]), c.Lower(c.expr.Args[1])
	same := c.Select(c.And(x.Valid, y.Valid), c.compare(ir.OpEq, x, y), c.Not(c.Or(x.Valid, y.Valid)))
	return Value{c.expr.Type, same, c.Bool(true)}
}

// Up to this many constants, comparing with each beats a binary search.
const shortList = 8

func lowerIn(c *call) Value {
	x := c.Lower(c.expr.Args[0])
	x.Data = c.Canonical(x)
	found, allValid := c.Bool(false), c.Bool(true)
	list, others := c.ListOf(c.expr)
	if list >= 0 {
		found = c.Input(ir.OpMember, ir.Bool, list, x.Data)
		if c.Query.Lists[list].Param != "" {
			allValid = c.validity(c.expr.Args[1])
		}
	}
	for _, item := range others {
		v := c.Lower(item)
		found, allValid = c.Or(found, c.And(v.Valid, c.Op(ir.OpEq, x.Data, c.Canonical(v)))), c.And(allValid, v.Valid)
	}
	return Value{c.expr.Type, found, c.And(x.Valid, c.Or(found, allValid))}
}

// lowerHasElements takes a list parameter. One that is NULL has none.
func lowerHasElements(c *call) Value {
	param := c.expr.Args[0]
	list, _ := c.ListOf(&ir.Expr{Args: []*ir.Expr{param, param}})
	return Value{c.expr.Type, c.Input(ir.OpFilled, ir.Bool, list), c.Bool(true)}
}

// ListOf splits the items of an IN into one of the query's lists, or -1, and those that are not in it.
func (l *Lowerer) ListOf(in *ir.Expr) (list int, others []*ir.Expr) {
	items := in.Args[1:]
	made := &ir.ValueList{Rep: in.Args[0].Type.Rep()}
	for _, item := range items {
		switch {
		case item.Kind == ir.ParamRef && l.Query.Params[l.Query.ParamIndex(item.Name)].List:
			made.Param = item.Name
		case item.Kind == ir.Literal && !item.Value.Null && !item.Type.IsNested() && item.Type.Kind != ir.Interval:
			made.Values = append(made.Values, item.Value.Const)
		default:
			others = append(others, item)
		}
	}
	if made.Param == "" && len(made.Values) <= shortList {
		return -1, items
	}
	made.Values = ir.SortedSet(made.Values)
	list = slices.IndexFunc(l.Query.Lists, func(known *ir.ValueList) bool {
		return known.Param == made.Param && slices.Equal(known.Values, made.Values)
	})
	if list < 0 {
		list = len(l.Query.Lists)
		l.Query.Lists = append(l.Query.Lists, made)
	}
	return list, others
}

// CaseResults takes the arguments of "case": pairs of a condition and a result, then the result of ELSE.
// It puts that one first, as DuckDB does when it finds their type.
func CaseResults(args []*ir.Expr) []*ir.Expr {
	results := []*ir.Expr{args[len(args)-1]}
	for i := 1; i < len(args); i += 2 {
		results = append(results, args[i])
	}
	return results
}

func typeCase(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	t, err := CommonType(CaseResults(args), false)
	params := repeat(t, args)
	for i := 0; i+1 < len(args); i += 2 {
		params[i] = ir.Boolean.Type()
	}
	return params, t, err
}

func anyResultNullable(args []*ir.Expr) bool { return anyNullable(CaseResults(args)) }

// nestedArms is how many arms of a CASE nest. A longer one is several such runs, one after the other.
const nestedArms = 16

func lowerCase(c *call) Value {
	args := c.expr.Args
	taken := []*ir.Value{c.Zero(c.expr.Type.Rep()), c.Bool(false), c.Bool(false)}
	for len(args) > 0 {
		run := args
		if len(args) > 2*nestedArms+1 {
			run = args[:2*nestedArms]
		}
		earlier, isTaken := taken, taken[2]
		taken = c.If(isTaken, func() []*ir.Value { return earlier }, func() []*ir.Value { return c.arms(run, earlier) })
		args = args[len(run):]
	}
	return Value{c.expr.Type, taken[0], taken[1]}
}

// arms returns the data and the validity of the arm that is taken, and true. With no ELSE it may return none.
func (c *call) arms(args []*ir.Expr, none []*ir.Value) []*ir.Value {
	switch len(args) {
	case 0:
		return none
	case 1:
		v := c.Lower(args[0])
		return []*ir.Value{v.Data, v.Valid, c.Bool(true)}
	}
	return c.If(c.IsTrue(args[0]), func() []*ir.Value { return c.arms(args[1:2], nil) }, func() []*ir.Value { return c.arms(args[2:], none) })
}

func typeCoalesce(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 0 {
		return nil, ir.Type{}, errNoMatch
	}
	t, err := CommonType(args, false)
	return repeat(t, args), t, err
}

func lowerCoalesce(c *call) Value {
	result := c.Lower(c.expr.Args[0])
	for _, arg := range c.expr.Args[1:] {
		sofar := Value{result.Type, result.Data, c.Bool(true)}
		result = c.choose(result.Valid, func() Value { return sofar }, func() Value { return c.Lower(arg) })
	}
	return result
}

func typeNullIf(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 {
		return nil, ir.Type{}, errNoMatch
	}
	common, err := CommonType(args, true)
	if forced, ok := ForcedType(args); ok {
		common, err = forced, nil
	}
	result := args[0].Type
	if result.Kind == ir.Null {
		result = common
	} else if result.Kind == ir.Varchar && !hasSpelling(common) && common.Kind != ir.Varchar {
		err = errNoMatch
	}
	return []ir.Type{result, common}, result, err
}

func lowerNullIf(c *call) Value {
	x, y := c.Lower(c.expr.Args[0]), c.Lower(c.expr.Args[1])
	c.live = c.And(x.Valid, y.Valid)
	x.Valid = c.And(x.Valid, c.Not(c.And(y.Valid, c.compare(ir.OpEq, Value{y.Type, c.cast(x, y.Type), c.live}, y))))
	return x
}
