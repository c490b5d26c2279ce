package cpu

import (
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// collector is a collect: the frame that it stands in, and the items so far of each of that frame's rows.
type collector struct {
	frame *frame
	room  *stringRoom
	items []nested.Builder
}

// keptRoom is the most memory that a row's builder keeps for the next vector.
const keptRoom = 1 << 10

func (f *frame) collect(v *ir.Value) {
	b := f.body
	c := &collector{frame: f, room: &b.strings, items: make([]nested.Builder, b.worker.rows)}
	for i := range c.items {
		c.items[i].Layout = v.Layout()
	}
	b.collectors[v] = c
	inner := b.newFrame(f)
	inner.compile(v.Regions[0])
	finish := b.strings.building(f.newRegister(v.Results[0]), func(dst []byte, row int) []byte {
		return ir.AppendCollected(dst, &c.items[row])
	})
	f.step(func(n int) {
		inner.takeAll(n)
		inner.run()
		if b.failure == nil {
			finish(n)
		}
		c.clear(n)
	})
}

func (c *collector) clear(rows int) {
	for i := range c.items[:rows] {
		items := &c.items[i]
		items.Reset()
		if items.Room() > keptRoom {
			c.room.shrink(int64(items.Room()))
			*items = nested.Builder{Layout: items.Layout}
		}
	}
}

func (f *frame) emit(v *ir.Value) {
	c := f.body.collectors[v.Args[0]]
	valid, width := f.use(v.Args[1]).(*vec.Of[bool]), v.Index
	switch item := f.use(v.Args[2]).(type) {
	case *vec.Of[string]:
		emitEach(f, c, valid, item, func(dst []byte, s string) []byte { return append(dst, s...) })
	case *vec.Of[int64]:
		emitEach(f, c, valid, item, func(dst []byte, n int64) []byte { return ir.AppendInteger(dst, int128.From64(n), width) })
	case *vec.Of[int128.Int]:
		emitEach(f, c, valid, item, func(dst []byte, n int128.Int) []byte { return ir.AppendInteger(dst, n, width) })
	}
}

func emitEach[T vec.Element](f *frame, c *collector, valid *vec.Of[bool], item *vec.Of[T], appendItem func([]byte, T) []byte) {
	rows := f.indexInto(c.frame)
	f.step(func(n int) {
		for i, row := range rows[:n] {
			items := &c.items[row]
			size, room := len(items.Bytes), items.Room()
			switch {
			case items.Size() > nested.MaxSize:
			case valid.Values[i]:
				items.Bytes = appendItem(items.Bytes, item.Values[i])
				items.EndItem()
			default:
				items.AddNull()
			}
			c.room.built += int64(len(items.Bytes) - size)
			if grown := items.Room() - room; grown > 0 && !c.room.grow(int64(grown)) {
				c.room.shrink(int64(room))
				*items = nested.Builder{Layout: items.Layout}
				return
			}
		}
	})
}
