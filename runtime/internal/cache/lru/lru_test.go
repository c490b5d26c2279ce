package lru

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

func TestEachValueThatLeavesGivesItsBytesBack(t *testing.T) {
	account := (&memory.Ledger{Limit: 100}).Open()
	var dropped []int
	c := New[string](account, 30, func(value int) { dropped = append(dropped, value) })
	one, other := store.FromFS(fstest.MapFS{}), store.FromFS(fstest.MapFS{})
	add := func(s *store.Store, name string, value int) {
		if err := account.Take(10); err != nil {
			t.Fatal(err)
		}
		c.Add(s, name, value, 10)
	}
	add(one, "a", 1)
	add(one, "a", 2)
	add(other, "a", 3)
	add(one, "b", 4)
	if got := c.Get(one, "a"); got != 2 {
		t.Errorf("a is %d in its own store, want 2", got)
	}
	add(one, "c", 5)
	if got := c.Get(other, "a"); got != 0 || !slices.Equal(dropped, []int{1, 3}) || c.Idle() != 30 {
		t.Errorf("the least recently used is %d, with %v dropped and %d bytes held", got, dropped, c.Idle())
	}
	if got := c.Get(one, "b"); got != 4 {
		t.Errorf("b is %d, want 4", got)
	}
	c.Clear()
	if len(dropped) != 5 || account.Used() != 0 || c.Evict() {
		t.Errorf("once it is cleared, %v are dropped and %d bytes held", dropped, account.Used())
	}
}
