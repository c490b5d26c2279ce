package cpu

import (
	"github.com/gqc-dev/gqc/internal/scalar/notation"
	"github.com/gqc-dev/gqc/internal/scalar/zone"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// zoneKernel returns nil for an op of another kind.
func zoneKernel(op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
	offsets := func(offset func(table string, zone, second int64) int64) func(int) {
		return ternary(args, out, func(out []int64, tables []string, zones, seconds []int64) {
			for i := range out {
				out[i] = offset(tables[i], zones[i], seconds[i])
			}
		})
	}
	switch op {
	case ir.OpZoneFind:
		return each2(args, out, zone.Find)
	case ir.OpZoneOffset:
		return offsets(zone.Offset)
	case ir.OpZoneWallOffset:
		return offsets(zone.WallOffset)
	case ir.OpZoneWritten:
		return each1(args, out, notation.WrittenZone)
	}
	return nil
}
