package state

import "github.com/gqc-dev/gqc/internal/cuda/kernels/abi"

// tinyScratch is the most that tests of tiny states give, so that some threads must stall for it.
const tinyScratch = 16 << 10

// openScratch readies a launch that builds strings.
func (l *Launcher) openScratch(scratch *abi.ScratchArena, threads int64) {
	// The next row overwrites a built string, so the state needs its own copy.
	if sink := l.target.declared; l.set.Borrows(sink) {
		l.set.StopBorrowing(sink)
	}
	scratch.Refused = l.queue.AllocZeroed(8 * threads)
	if !l.set.config.TinyStates {
		l.resizeScratch(scratch, max(l.scratchSize, 4*abi.LeastScratchChunk*threads), 0)
	}
}

// growScratch makes room for what the threads asked, or else for one of them at least. The others
// then stall again, and finish in later launches.
func (l *Launcher) growScratch(scratch *abi.ScratchArena, outcome abi.Status) {
	l.resizeScratch(scratch, 2*outcome.ScratchUsed, outcome.LargestRefusedChunk)
	l.scratchSize = scratch.Size
}

func (l *Launcher) resizeScratch(scratch *abi.ScratchArena, wanted, needed int64) {
	most := (l.set.uncharged() + l.queue.RetiredBytes() + scratch.Size) / 4
	if l.set.config.TinyStates {
		most = tinyScratch
	}
	size := max(l.obtainable(min(wanted, most)), needed)
	if size <= scratch.Size {
		return
	}
	l.queue.Free(scratch.Bytes)
	scratch.Bytes = l.queue.Alloc(size)
	scratch.Size = size
}
