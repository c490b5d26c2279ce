package ir

// PairedUnion puts the rows of two inputs together, so that one sort can set them side by side.
type PairedUnion struct {
	*Union
	plan *Plan
}

// NewPairedUnion returns one with no columns yet.
func (p *Plan) NewPairedUnion(first, second Node) PairedUnion {
	return PairedUnion{&Union{Branches: []Branch{{Input: first}, {Input: second}}}, p}
}

// Add returns a new column with a value for each input's rows. One may be nil, if nothing will look at it.
func (u PairedUnion) Add(first, second *Expr) *Expr {
	if first == nil {
		first = unread(second.Type)
	}
	if second == nil {
		second = unread(first.Type)
	}
	column := u.plan.NewColumn(Field{Type: first.Type, Nullable: first.Nullable || second.Nullable})
	u.Columns = append(u.Columns, column)
	u.Branches[0].Values = append(u.Branches[0].Values, first)
	u.Branches[1].Values = append(u.Branches[1].Values, second)
	return column.Ref()
}

func unread(t Type) *Expr {
	e := ZeroLiteral(t)
	e.Unread = true
	return e
}

// ZeroLiteral returns some value of a type that is not NULL, unless the type is that of a bare NULL.
func ZeroLiteral(t Type) *Expr { return NewLiteral(t, zeroOf(t)) }

func zeroOf(t Type) Datum {
	var items []Datum
	switch t.Kind {
	case Null:
		return NullDatum(t)
	case Struct:
		for _, field := range t.Fields() {
			items = append(items, zeroOf(field.Type))
		}
	case Array:
		for range t.Length() {
			items = append(items, zeroOf(t.Element().Type))
		}
	case JSON:
		return Datum{Const: StrConst("0")}
	default:
		return Datum{Const: Const{Rep: t.Rep()}}
	}
	return Datum{Const: t.Nest(items...)}
}
