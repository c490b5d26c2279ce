package ir

import (
	"strconv"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/internal/scalar/text"
)

// Collect adds a collect, and returns the value of the items that body emits.
func (b *Builder) Collect(layout nested.Layout, body func(into *Value)) *Value {
	v := &Value{Op: OpCollect, Rep: Handle, Index: int(layout)}
	b.push()
	body(v)
	v.Regions = []*Region{b.Finish()}
	if folded, ok := foldCollect(v); ok {
		return b.Const(folded)
	}
	v.Results = b.definitions([]Rep{Str})
	return b.add(v).Results[0]
}

// Emit adds an item to a collect: a string, or so many of an integer's bytes.
func (b *Builder) Emit(into, valid, item *Value, width int) {
	b.add(&Value{Op: OpEmit, Index: width, Args: []*Value{into, valid, item}})
}

// Layout is that of a collect.
func (v *Value) Layout() nested.Layout { return nested.Layout(v.Index) }

func foldCollect(v *Value) (_ Const, ok bool) {
	items := &nested.Builder{Layout: v.Layout()}
	for _, emit := range v.Regions[0].Values {
		if emit.Op != OpEmit || emit.Args[0] != v || emit.Args[1].Op != OpConst || emit.Args[2].Op != OpConst {
			return Const{}, false
		}
		evalEmit(items, emit.Args[1].Const.Bool(), emit.Args[2].Const, emit.Index)
	}
	return StrConst(string(AppendCollected(nil, items))), true
}

func evalEmit(items *nested.Builder, valid bool, item Const, width int) {
	switch {
	case items.Size() > nested.MaxSize:
	case !valid:
		items.AddNull()
	case item.Rep == Str:
		items.Add(item.Str)
	default:
		items.Bytes = AppendInteger(items.Bytes, item.Bits, width)
		items.EndItem()
	}
}

// AppendCollected appends the result of a collect.
func AppendCollected(dst []byte, items *nested.Builder) []byte {
	if items.Size() > nested.MaxSize {
		items.Reset()
		return append(dst, text.TooLong...)
	}
	return items.Finish(dst)
}

var layoutNames = map[nested.Layout]string{nested.Varying: "varying", nested.Joined: "joined"}

func spellLayout(layout nested.Layout) string {
	if layout > 0 {
		return strconv.Itoa(int(layout))
	}
	return layoutNames[layout]
}

func (p *parser) collect(v *Value) {
	v.Rep, v.Results = Handle, NewParams([]Rep{Str})
	switch {
	case p.accept(layoutNames[nested.Joined]):
		v.Index = int(nested.Joined)
	case !p.accept(layoutNames[nested.Varying]):
		v.Index = p.numbered("")
	}
	v.Regions = []*Region{p.block()}
}

// emitSignature is the verifier's signature for an emit.
func emitSignature(v *Value) (args []Rep, ok bool) {
	if len(v.Args) != 3 || v.Args[0].Op != OpCollect {
		return nil, false
	}
	rep, width, layout := v.Args[2].Rep, v.Index, v.Args[0].Layout()
	fits := rep == Str && width == 0 || rep == I64 && 1 <= width && width <= 8 || rep == I128 && width == 16
	return []Rep{Handle, Bool, rep}, fits && (layout <= nested.Varying || int(layout) == width)
}
