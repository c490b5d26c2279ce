package cpu

import (
	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// nestedKernel returns nil for an op that does not serve nested values.
func nestedKernel(room *stringRoom, op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
	switch op {
	case ir.OpOrder:
		return building3(room, args, out, nested.AppendOrder)
	case ir.OpFirsts:
		return building1(room, args, out, nested.AppendFirsts)
	case ir.OpParseItems:
		return building2(room, args, out, nested.AppendParsed)
	case ir.OpQuoted:
		return building1(room, args, out, nested.AppendQuoted)
	}
	return nil
}
