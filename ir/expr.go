package ir

import (
	"hash/maphash"
	"slices"
)

// ExprKind says which fields of an Expr matter.
type ExprKind uint8

// The kinds of expression.
const (
	ColumnRef     ExprKind = iota // Column
	Literal                       // Value
	ParamRef                      // Name; of a list only as the second argument of "in"
	Call                          // the scalar function Name of Args
	AggregateCall                 // the aggregate function Name of Args
	WindowCall                    // made by Over.Call
	Variable                      // of a lambda, which binds it by having it as an argument; Value numbers it, below 0 if SQL did not write the lambda
	Unnest                        // only within the frontend: an element of the list Args[0]
	Subquery                      // only within the frontend; Column identifies it, and Args are what it uses from outside
)

// Expr is a typed SQL expression, with every implicit cast spelled out. It is never changed once made.
type Expr struct {
	Kind     ExprKind
	Type     Type
	Nullable bool
	Pos      Pos
	// Untyped marks an integer or a string as it was written, which adapts to the type beside it.
	Untyped bool
	// Distinct marks an aggregate that takes each value once.
	Distinct bool
	// Unread marks a literal that only fills a place in a PairedUnion.
	Unread bool

	Column *Column
	Value  Datum
	Name   string
	Args   []*Expr
	// User is set in a call of a function that is not built in.
	User *UserFunction
	over *overShape
}

// Ref returns an expression for the value of c.
func (c *Column) Ref() *Expr {
	return &Expr{Kind: ColumnRef, Type: c.Type, Nullable: c.Nullable, Column: c}
}

// NewLiteral returns an expression for a value of type t.
func NewLiteral(t Type, value Datum) *Expr {
	return &Expr{Kind: Literal, Type: t, Nullable: value.Null, Value: value}
}

// NewVariable returns a variable of a lambda.
func NewVariable(number int, like Field) *Expr {
	return &Expr{Kind: Variable, Type: like.Type, Nullable: like.Nullable, Value: Datum{Const: IntConst(int64(number))}}
}

// BigIntLiteral returns n as a BIGINT.
func BigIntLiteral(n int64) *Expr { return NewLiteral(BigInt.Type(), Datum{Const: IntConst(n)}) }

// BooleanLiteral returns v as a BOOLEAN.
func BooleanLiteral(v bool) *Expr { return NewLiteral(Boolean.Type(), Datum{Const: BoolConst(v)}) }

// NullLiteral returns the NULL of type t.
func NullLiteral(t Type) *Expr { return NewLiteral(t, NullDatum(t)) }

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

// IsCall reports whether e calls the scalar function with this name.
func (e *Expr) IsCall(name string) bool { return e.Kind == Call && e.Name == name }

// Equal reports whether two expressions are the same but for their positions.
func (e *Expr) Equal(other *Expr) bool {
	return e == other || e.Kind == other.Kind && e.Type == other.Type && e.Column == other.Column &&
		e.Value == other.Value && e.Name == other.Name && e.Distinct == other.Distinct &&
		(e.over == nil || *e.over == *other.over) && slices.EqualFunc(e.Args, other.Args, (*Expr).Equal)
}

// Hash is the same for expressions that are Equal.
func (e *Expr) Hash() uint64 {
	hash := e.Value.Bits.Lo + maphash.String(hashSeed, e.Name) + 3*maphash.String(hashSeed, e.Value.Str)
	if e.Column != nil {
		hash += uint64(e.Column.ID)
	}
	for _, arg := range e.Args {
		hash = (hash ^ arg.Hash()) * 0x9e3779b97f4a7c15
	}
	return hash
}

var hashSeed = maphash.MakeSeed()

// Find returns the first expression of the given kind in e, or nil.
func (e *Expr) Find(kind ExprKind) (found *Expr) {
	e.Walk(func(part *Expr) {
		if found == nil && part.Kind == kind {
			found = part
		}
	})
	return found
}

// Walk calls visit on e and then on everything in it.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// MapArgs returns a copy of e with each argument replaced.
func (e *Expr) MapArgs(replace func(*Expr) *Expr) *Expr {
	mapped := *e
	mapped.Args = make([]*Expr, len(e.Args))
	for i, arg := range e.Args {
		mapped.Args[i] = replace(arg)
	}
	return &mapped
}

// Copy returns a copy of e whose arguments may be replaced in place.
func (e *Expr) Copy() *Expr {
	copied := *e
	copied.Args = slices.Clone(e.Args)
	return &copied
}

// Conjuncts returns the conditions that e joins by AND, or e alone.
func (e *Expr) Conjuncts() (all []*Expr) {
	if !e.IsCall("and") {
		return []*Expr{e}
	}
	for _, arg := range e.Args {
		all = append(all, arg.Conjuncts()...)
	}
	return all
}

// Partition splits expressions by a test, keeping their order.
func Partition(exprs []*Expr, test func(*Expr) bool) (passed, others []*Expr) {
	for _, e := range exprs {
		if test(e) {
			passed = append(passed, e)
		} else {
			others = append(others, e)
		}
	}
	return passed, others
}
