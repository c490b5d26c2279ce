package cpu

import (
	"cmp"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// pick keeps the best row of each group, in its members. It does their adding and merging for them.
type pick struct {
	members []pickMember
	// keys are the first members.
	keys []pickMember
	// holders has noRow or storedRow for each group. While a vector is taken in, it may instead have
	// the place in winners, plus one, of the best row that has beaten the stored one.
	holders []int32

	// Scratch space for one vector.
	tied, challengers, winners, winningGroups []int32
}

const (
	noRow     = 0
	storedRow = -1
)

// pickMember is one field of the picked rows.
type pickMember interface {
	accumulator
	values() vec.Vector
	// contest compares some rows of offered with their groups' values. It appends the better ones to won,
	// and leaves in tied those that are equal.
	contest(offered vec.Vector, at, groups, tied, won []int32) (stillTied, allWon []int32)
	// order is negative if row a of offered is better than row b, and positive if it is worse.
	order(offered vec.Vector, a, b int32) int
	// store sets the value of groups[i] to the row at[i] of offered.
	store(groups []int32, offered vec.Vector, at []int32)
}

func newPick(declared []ir.Accumulator, keys int) *pick {
	p := &pick{}
	for _, a := range declared {
		p.members = append(p.members, newMember(a))
	}
	p.keys = p.members[:keys]
	return p
}

func (p *pick) grow(groups int) {
	p.holders = append(p.holders, make([]int32, groups-len(p.holders))...)
}

func (p *pick) bytes() int64 { return 4 * int64(cap(p.holders)) }

func (p *pick) drain() (values, filled vec.Vector) {
	values = vec.New(ir.Bool, len(p.holders))
	hasRow := vec.Values[bool](values)
	for group, holder := range p.holders {
		hasRow[group] = holder != noRow
	}
	p.holders = nil
	return values, nil
}

func (p *pick) add(groups []int32, values ...vec.Vector) {
	p.offer(groups, values, firstRows[:len(groups)])
	for _, m := range p.members {
		if texts, ok := m.(*textMember); ok {
			texts.compact()
		}
	}
}

func (p *pick) merge(groups []int32, other accumulator, from []int32) {
	theirs := other.(*pick)
	offered := make([]vec.Vector, len(theirs.members))
	for i, m := range theirs.members {
		offered[i] = m.values()
	}
	isEmpty := func(group int32) bool { return theirs.holders[group] == noRow }
	if slices.ContainsFunc(from[:len(groups)], isEmpty) {
		var keptGroups, keptFrom []int32
		for i, group := range groups {
			if !isEmpty(from[i]) {
				keptGroups = append(keptGroups, group)
				keptFrom = append(keptFrom, from[i])
			}
		}
		groups, from = keptGroups, keptFrom
	}
	p.offer(groups, offered, from)
}

// offer takes in the row at[i] of offered for groups[i]. It compares a key at a time, and copies each group's winner once.
func (p *pick) offer(groups []int32, offered []vec.Vector, at []int32) {
	tied, challengers := p.tied[:0], p.challengers[:0]
	for i, group := range groups {
		if p.holders[group] == noRow {
			challengers = append(challengers, int32(i))
		} else {
			tied = append(tied, int32(i))
		}
	}
	for k, key := range p.keys {
		tied, challengers = key.contest(offered[k], at, groups, tied, challengers)
	}
	winners, winningGroups := p.winners[:0], p.winningGroups[:0]
	for _, i := range challengers {
		group := groups[i]
		place := p.holders[group] - 1
		if place < 0 {
			winners = append(winners, at[i])
			winningGroups = append(winningGroups, group)
			p.holders[group] = int32(len(winners))
		} else if p.beats(offered, at[i], winners[place]) {
			winners[place] = at[i]
		}
	}
	for k, m := range p.members {
		m.store(winningGroups, offered[k], winners)
	}
	for _, group := range winningGroups {
		p.holders[group] = storedRow
	}
	p.tied, p.challengers = tied, challengers
	p.winners, p.winningGroups = winners, winningGroups
}

func (p *pick) beats(offered []vec.Vector, a, b int32) bool {
	for k, key := range p.keys {
		if order := key.order(offered[k], a, b); order != 0 {
			return order < 0
		}
	}
	return false
}

func newMember(a ir.Accumulator) pickMember {
	switch a.Rep {
	case ir.Bool:
		return newMemberOf[bool](a)
	case ir.I64:
		return &integerMember{newMemberOf[int64](a)}
	case ir.I128:
		return newMemberOf[int128.Int](a)
	case ir.F64:
		return newMemberOf[float64](a)
	}
	return &textMember{memberOf: newMemberOf[string](a)}
}

type memberOf[T vec.Element] struct {
	running[T]
	// sign is negative where the greater value is the better.
	sign int
}

func newMemberOf[T vec.Element](a ir.Accumulator) *memberOf[T] {
	m := &memberOf[T]{running: newRunning[T](a), sign: 1}
	if a.Merge == ir.Descending {
		m.sign = -1
	}
	return m
}

func (*memberOf[T]) add([]int32, ...vec.Vector)          {}
func (*memberOf[T]) merge([]int32, accumulator, []int32) {}
func (m *memberOf[T]) values() vec.Vector                { return m.Of }

func (m *memberOf[T]) contest(offered vec.Vector, at, groups, tied, won []int32) (stillTied, allWon []int32) {
	values, compare := vec.Values[T](offered), m.Order()
	stillTied = tied[:0]
	for _, i := range tied {
		switch order := compare(values[at[i]], m.Values[groups[i]]) * m.sign; {
		case order == 0:
			stillTied = append(stillTied, i)
		case order < 0:
			won = append(won, i)
		}
	}
	return stillTied, won
}

func (m *memberOf[T]) order(offered vec.Vector, a, b int32) int {
	values := vec.Values[T](offered)
	return m.Order()(values[a], values[b]) * m.sign
}

func (m *memberOf[T]) store(groups []int32, offered vec.Vector, at []int32) {
	values := vec.Values[T](offered)
	for i, group := range groups {
		m.Values[group] = values[at[i]]
	}
}

// integerMember spares the commonest key a call for each row.
type integerMember struct{ *memberOf[int64] }

func (m *integerMember) contest(offered vec.Vector, at, groups, tied, won []int32) (stillTied, allWon []int32) {
	values, stored := vec.Values[int64](offered), m.Values
	stillTied = tied[:0]
	for _, i := range tied {
		switch order := cmp.Compare(values[at[i]], stored[groups[i]]) * m.sign; {
		case order == 0:
			stillTied = append(stillTied, i)
		case order < 0:
			won = append(won, i)
		}
	}
	return stillTied, won
}

// textMember copies a vector's winners into one allocation, which lasts as long as any of them is still the best.
type textMember struct {
	*memberOf[string]
	// live counts the bytes of the values, and allocated those of all the copies since the last compaction.
	live, allocated int64
	copies          []string
}

func (m *textMember) bytes() int64 { return m.Bytes() + m.allocated }

func (m *textMember) drain() (values, filled vec.Vector) {
	m.live, m.allocated = 0, 0
	return m.running.drain()
}

func (m *textMember) store(groups []int32, offered vec.Vector, at []int32) {
	values := vec.Values[string](offered)
	m.copies = m.copies[:0]
	for _, row := range at {
		m.copies = append(m.copies, values[row])
	}
	size := column.Own(m.copies)
	m.live += size
	m.allocated += size
	for i, group := range groups {
		m.live -= int64(len(m.Values[group]))
		m.Values[group] = m.copies[i]
	}
	clear(m.copies)
}

// compact waits for as much garbage as it takes work, so that its cost is constant for each byte. It writes to
// every group, which a merge must not.
func (m *textMember) compact() {
	if garbage := m.allocated - m.live; garbage > m.live+m.Bytes() {
		m.allocated = column.Own(m.Values)
	}
}
