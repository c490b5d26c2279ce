package gpu

// tinyScratch is the most that tests of tiny states give, so that threads must take turns.
const tinyScratch = 16 << 10

// openScratch readies a launch that builds strings.
func (l *launcher) openScratch(arena *scratchArena, threads int64) {
	// The next row overwrites a built string, so the state needs its own copy.
	if s := l.target; s.borrows != 0 && len(s.textWords()) > 0 {
		s.borrows, l.hasLoaded = 0, true
	}
	arena.refused = l.zeroed(8 * threads)
	if !l.job.Testing.TinyStates {
		l.resizeScratch(arena, max(l.scratchSize, 4*leastChunk*threads), 0)
	}
}

// growScratch makes room for what the threads asked, or else for one of them at least: the others
// then stall again, and take their turns.
func (l *launcher) growScratch(arena *scratchArena, outcome status) {
	l.resizeScratch(arena, 2*outcome.scratchUsed, outcome.largestRefusedChunk)
	l.scratchSize = arena.size
}

func (l *launcher) resizeScratch(arena *scratchArena, wanted, needed int64) {
	most := (l.job.Device.Available() + l.retiredBytes() + arena.size) / 4
	if l.job.Testing.TinyStates {
		most = tinyScratch
	}
	if size := max(l.obtainable(min(wanted, most)), needed); size > arena.size {
		l.free(arena.bytes)
		arena.bytes, arena.size = l.alloc(size), size
	}
}
