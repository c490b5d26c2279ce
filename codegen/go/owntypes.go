package gogen

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/gqc-dev/gqc/internal/base/gotype"
	"github.com/gqc-dev/gqc/ir"
)

// CheckOwnType finds the mistakes that the package's syntax shows, in a user's Go type for a SQL one. The types
// of other packages are left to Go's compiler, and the rest to the query's first run.
func (t *Target) CheckOwnType(own *gotype.Type, sqlType ir.Type) error {
	for _, named := range own.Names() {
		_, isBuiltIn := types.Universe.Lookup(named.Name).(*types.TypeName)
		if named.Path == "" && !isBuiltIn && t.definitions[named.Name] == nil && !t.isSchemaStruct(named.Name) {
			return fmt.Errorf("package %s has no type %s: declare it, or put its import path before it, as in example.com/ids.%[2]s", t.Package, named.Name)
		}
	}
	if !t.mayHold(own, sqlType) {
		return fmt.Errorf("the Go type %s cannot hold a %s", own.Text, sqlType)
	}
	return nil
}

func (t *Target) isSchemaStruct(name string) bool {
	return t.schemaStructs.taken[name] && !t.reserved[name]
}

func (t *Target) mayHold(own *gotype.Type, sqlType ir.Type) bool {
	switch {
	case sqlType.Kind == ir.JSON:
		return true
	case own.Kind == gotype.Pointer:
		return t.mayHold(own.Element, sqlType)
	case own.Kind == gotype.Map:
		return sqlType.Kind == ir.Map || sqlType.Kind == ir.Struct
	case own.Kind != gotype.Named && sqlType.HasElements():
		return t.mayHold(own.Element, sqlType.Element().Type)
	case own.Kind != gotype.Named:
		return (own.Element.Name == "byte" || own.Element.Name == "uint8") && (sqlType.Rep() == ir.Str || sqlType.Kind == ir.UUID)
	case own.Path != "" || t.declared[own.Name+".Scan"] != "" || t.declared[own.Name+".Value"] != "":
		return true
	}
	underlying := own.Name
	if definition := t.definitions[own.Name]; definition != nil {
		id, isName := definition.(*ast.Ident)
		if !isName {
			return true
		}
		underlying = id.Name
	}
	return basicMayHold(underlying, sqlType)
}

func basicMayHold(name string, sqlType ir.Type) bool {
	object := types.Universe.Lookup(name)
	if object == nil {
		return true
	}
	basic, isBasic := object.Type().(*types.Basic)
	switch {
	case !isBasic || basic.Info()&types.IsString != 0:
		return true
	case basic.Info()&types.IsInteger != 0:
		return sqlType.IsInteger()
	case basic.Info()&types.IsFloat != 0:
		return sqlType.IsFloat()
	}
	return basic.Info()&types.IsBoolean != 0 && sqlType.Kind == ir.Boolean
}
