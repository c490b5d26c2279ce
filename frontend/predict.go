package frontend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/scalar/forest"
	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// predict binds predict(model, features) and predict_all(model, features). With a subscript, the latter makes no list.
func (s scope) predict(call *ast.FunctionExpression, subscript ...*ir.Expr) *ir.Expr {
	name, trees := strings.ToLower(call.FunctionName), argumentsOf(call)
	if !isPlain(call) || len(trees) < 2 {
		return s.errorf(call, "%s takes a model, and then its features in their order", name)
	}
	features := s.exprs(trees[1:]...)
	count := sqlfunc.CountFeatures(features)
	if count > forest.MaxFeatures {
		return s.errorf(call, "a model has at most %d features", forest.MaxFeatures)
	}
	model := s.model(trees[0], ir.ModelUse{Features: count, OneValue: name == "predict"})
	if len(subscript) > 0 {
		name += "[]"
	}
	return s.call(call, name, slices.Concat([]*ir.Expr{model}, subscript, features)...)
}

// model makes a parameter also of a file's name, so that the file is read when the query runs.
func (s scope) model(tree ast.Expr, use ir.ModelUse) *ir.Expr {
	var p *parameter
	if written, ok := tree.(*ast.ParameterExpression); ok {
		p = s.parameterNamed(written)
	} else if path := s.expr(tree); path.Kind == ir.Literal && path.Type.Kind == ir.Varchar && path.Value.Str != "" {
		use.File = path.Value.Str
		p = s.params.ofFile(use.File, s.pos(tree))
	} else if path == invalid {
		return invalid
	}
	switch {
	case p == nil:
		return s.errorf(tree, "a model is the name of its file, in quotes, or a $parameter")
	case p.isValue || p.Clock:
		return s.errorf(tree, "$%s is used both as a model and as a value", p.Name)
	case p.IsModel() && (p.Model.Features == ir.AnyFeatures || use.Features == ir.AnyFeatures):
		use.Features = max(use.Features, p.Model.Features)
	case p.IsModel() && p.Model.Features != use.Features:
		return s.errorf(tree, "this model is given %d features here, and %d elsewhere", use.Features, p.Model.Features)
	}
	use.OneValue = use.OneValue || p.Model.OneValue
	p.Model, p.Type, p.Nullable, p.hasOwnType = use, ir.Blob.Type(), false, false
	return &ir.Expr{Kind: ir.ParamRef, Name: p.Name, Type: p.Type, Pos: s.pos(tree)}
}

func (ps *parameters) ofFile(path string, at ir.Pos) *parameter {
	if i := slices.IndexFunc(ps.all, func(p *parameter) bool { return p.Model.File == path }); i >= 0 {
		return ps.all[i]
	}
	p := &parameter{Param: ir.Param{Field: ir.Field{Name: fmt.Sprintf("model file %d", len(ps.all)+1)}}, pos: at}
	ps.add(p)
	return p
}
