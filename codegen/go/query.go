package gogen

import (
	"fmt"
	"slices"
	"strings"

	j "github.com/dave/jennifer/jen"

	"github.com/gqc-dev/gqc/internal/base/gotype"
	"github.com/gqc-dev/gqc/ir"
)

// queryWriter declares one query's types and methods.
type queryWriter struct {
	f       *j.File
	query   Query
	name    string
	program string
	structs *structNames
}

func (w *queryWriter) write() {
	var params, args []j.Code
	byName := w.declareModels()
	given := slices.DeleteFunc(slices.Clone(w.query.Params), func(p ir.Param) bool { return !p.IsWritten() })
	if len(given) > 0 {
		params, args = []j.Code{j.Id("params").Id(w.name + "Params")}, []j.Code{j.Id("params")}
		w.declareParams(given, byName)
	}
	values := j.Nil()
	if len(byName) > 0 {
		values = j.Map(j.String()).Any().Values(byName)
	}
	row := w.declareRow()

	w.doc()
	run := Exported(w.query.Returns)
	w.f.Func().Params(receiver()).Add(method{w.name, len(given) > 0, w.query.Returns}.signature()).Block(
		j.Return(rt(run).Call(j.Id("ctx"), j.Id("q").Dot(w.name+"Query").Call(args...), j.Parens(j.Op("*").Id(row)).Dot("fields"), j.Id("options").Op("..."))))

	comment(w.f, "%sQuery returns %[1]s ready to run, to write its result to files or take it as Arrow batches.", w.name)
	w.f.Func().Params(receiver()).Id(w.name + "Query").Params(params...).Op("*").Add(rt("Query")).Block(
		j.Return(j.Id("q").Dot("engine").Dot("Query").Call(j.Id(w.program), j.Lit(w.query.Name), j.Id("q").Dot("tables"), values)))
}

func (w *queryWriter) doc() {
	comment(w.f, "%s runs this query:", w.name)
	w.f.Comment("//")
	for line := range strings.Lines(w.query.SQL) {
		w.f.Comment("//\t" + commentText(line))
	}
	if len(w.query.Doc) > 0 {
		w.f.Comment("//")
	}
	for _, line := range w.query.Doc {
		comment(w.f, "%s", line)
	}
}

// declareModels gives each model that the SQL names by its file a variable, and returns those by their parameters' names.
func (w *queryWriter) declareModels() j.Dict {
	values := j.Dict{}
	for _, p := range w.query.Params {
		if p.Model.File != "" {
			name := fmt.Sprintf("gqc%sModel%d", w.name, len(values)+1)
			w.f.Var().Id(name).Op("=").Add(rt("ModelFile")).Call(j.Lit(p.Model.File)).Line()
			values[j.Lit(p.Name)] = j.Id(name)
		}
	}
	return values
}

// declareParams adds them to the values that are passed on.
func (w *queryWriter) declareParams(params []ir.Param, values j.Dict) {
	var names []string
	for _, p := range params {
		names = append(names, p.Name)
	}
	var fields []j.Code
	goNames := FieldNames(names)
	for i, key := range jsonNames(names, goNames) {
		p, name := params[i], goNames[i]
		if p.List {
			p.Type = ir.ListType(p.Type, false)
		}
		field := w.field(name, key, p.Field, w.query.ParamTypes[p.Name])
		if p.IsModel() {
			field = j.Id(name).Op("*").Add(rt("Model")).Tag(map[string]string{"json": "-"})
		}
		fields = append(fields, field)
		values[j.Lit(p.Name)] = j.Id("params").Dot(name)
	}
	comment(w.f, "%sParams holds the parameters of %[1]s.", w.name)
	w.f.Type().Id(w.name + "Params").Struct(fields...)
	w.structs.declare(w.f)
}

// field names the structs that it needs.
func (w *queryWriter) field(name, key string, field ir.Field, own *gotype.Type) j.Code {
	if own == nil {
		w.structs.add(field.Type, w.name+name, w.name+"'s "+field.Name)
	}
	return w.structs.structField(name, map[string]string{"json": key}, field, own)
}

func (w *queryWriter) declareRow() (typeName string) {
	var names []string
	for _, c := range w.query.Columns {
		names = append(names, c.Name)
	}
	var fields, pointers []j.Code
	goNames := FieldNames(names)
	for i, key := range jsonNames(names, goNames) {
		fields = append(fields, w.field(goNames[i], key, w.query.Columns[i], w.query.ColumnTypes[i]))
		pointers = append(pointers, j.Op("&").Id("r").Dot(goNames[i]))
	}
	typeName = w.name + "Row"
	comment(w.f, "%s is a row of %s.", typeName, w.name)
	w.f.Type().Id(typeName).Struct(fields...)
	w.f.Func().Params(j.Id("r").Op("*").Id(typeName)).Id("fields").Params().Index().Any().Block(j.Return(j.Index().Any().Values(pointers...)))
	w.structs.declare(w.f)
	return typeName
}
