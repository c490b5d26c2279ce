package ptx

import (
	"strconv"

	"github.com/gqc-dev/gqc/ir"
)

// Defines selects a pipeline's kernel, and gives its columns their layouts.
func Defines(q *ir.Query, p *ir.Pipeline, layouts []string) []string {
	defines := make([]string, 1+len(layouts))
	defines[0] = "KERNEL_" + KernelName(q, p)
	for i, layout := range layouts {
		defines[1+i] = "LAYOUT_" + strconv.Itoa(i) + "=" + layout
	}
	return defines
}

// DecodedType returns how the decoder stores a column's values.
func DecodedType(t ir.Type) (name string, width int64) {
	switch {
	case t.Kind == ir.Boolean:
		return "u8", 1
	case t.Kind == ir.Float:
		return "f32", 4
	case t.Kind == ir.Double:
		return "f64", 8
	case t.Rep() == ir.Str:
		return "Str", 16
	case t.Rep() == ir.I128:
		return "i128", 16
	case t.Kind == ir.Date || t.Kind == ir.Decimal && t.Precision <= 9 || t.IsInteger() && ir.Integer.Type().Covers(t):
		return "i32", 4
	}
	return "i64", 8
}

// DecodedLayouts returns the layouts of streamed columns. One NULL anywhere makes all of them
// nullable, so that a pipeline has two kernels at most.
func DecodedLayouts(fields []ir.Field, hasNulls bool) (layouts []string) {
	for _, field := range fields {
		name, _ := DecodedType(field.Type)
		layouts = append(layouts, NullableIf(hasNulls && field.Nullable, "Plain<"+name+">"))
	}
	return layouts
}

// NullableIf adds validity to a layout.
func NullableIf(nullable bool, layout string) string {
	if nullable {
		return "Nullable<" + layout + ">"
	}
	return layout
}

// MaskedIf adds validity to the layout of a resident column.
func MaskedIf(nullable bool, layout string) string {
	if nullable {
		return "Masked<" + layout + ">"
	}
	return layout
}
