package ptx

import (
	"strconv"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
)

func (k *kernel) collect(v *ir.Value) {
	layout := strconv.Itoa(v.Index)
	switch v.Layout() {
	case nested.Varying:
		layout = "VARYING"
	case nested.Joined:
		layout = "JOINED"
	}
	k.line("Collector<%s> %s;", layout, k.name(v))
	k.block("{", "}", func() { k.values(v.Regions[0]) })
	k.line("const Str %s = %s.finish(thread);", k.name(v.Results[0]), k.name(v))
	k.line("if (thread.has_stalled()) return;")
}

func (k *kernel) emit(v *ir.Value, args []string) {
	switch v.Args[2].Rep {
	case ir.I64:
		k.line("%s.emit(thread, %s, %s, %d);", args[0], args[1], args[2], v.Index)
	case ir.I128:
		k.line("%s.emit_wide(thread, %s, %s);", args[0], args[1], args[2])
	default:
		k.line("%s.emit(thread, %s, %s);", args[0], args[1], args[2])
	}
	k.line("if (thread.has_stalled()) return;")
}
