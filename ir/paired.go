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
