package sqlfunc

import "github.com/gqc-dev/gqc/ir"

// An expansion defines a function by others. It returns nil if it is given the wrong number of arguments.
type expansion func(x *expander, args []*ir.Expr) *ir.Expr

// expander binds the calls of an expansion, and keeps the first error.
type expander struct {
	pos ir.Pos
	err error
}

func (x *expander) call(name string, args ...*ir.Expr) *ir.Expr {
	return x.try(func() (*ir.Expr, error) { return Bind(name, x.pos, args...) })
}

func (x *expander) cast(e *ir.Expr, t ir.Type) *ir.Expr {
	return x.try(func() (*ir.Expr, error) { return Cast(e, t, x.pos) })
}

func (x *expander) refuse(err error) *ir.Expr {
	return x.try(func() (*ir.Expr, error) { return nil, err })
}

// try gives a NULL once there is an error.
func (x *expander) try(bind func() (*ir.Expr, error)) (e *ir.Expr) {
	if x.err == nil {
		e, x.err = bind()
	}
	if x.err != nil {
		return ir.NullLiteral(ir.Null.Type())
	}
	return e
}

func (f expansion) bind(name string, pos ir.Pos, args []*ir.Expr) (*ir.Expr, error) {
	x := &expander{pos: pos}
	e := f(x, args)
	switch {
	case x.err != nil:
		return nil, x.err
	case e == nil:
		return nil, mismatch(name, args)
	}
	return e, nil
}

func double(f float64) *ir.Expr {
	return ir.NewLiteral(ir.Double.Type(), ir.Datum{Const: ir.FloatConst(f)})
}

// TextLiteral returns s as a VARCHAR.
func TextLiteral(s string) *ir.Expr {
	return ir.NewLiteral(ir.Varchar.Type(), ir.Datum{Const: ir.StrConst(s)})
}
