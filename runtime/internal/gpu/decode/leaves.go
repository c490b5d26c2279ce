package decode

import (
	"math"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/parquet"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// assembly is one nested column of some neighbouring spans of a pass, whose files have one schema.
type assembly struct {
	column int
	schema *format.Schema
	nested *parquet.Nested
	// firstRow is in the pass.
	firstRow, rows int64
	leaves         []leaf

	// parts has the root first, and each part's items side by side. described is where the device has them.
	parts     []nestedPart
	described cuda.Ptr
	// lists has the elements of each list and map, as its guide has found them.
	lists map[*parquet.Part]listSlots
	// total is the index of the values' bytes among the pass's totals.
	total int
}

// leaf is the whole pages of one of an assembly's leaves. A kernel marks the entries that lie outside the spans.
type leaf struct {
	column *parquet.Column
	chain  []*parquet.Part
	// A page's rows are its entries here.
	pages   []placed[abi.Page]
	runs    []abi.LeafRun
	entries int64

	repetitions, definitions, values cuda.Ptr
	uploadedRuns                     abi.LeafRuns
	// depths is empty if each entry is a row.
	depths []leafDepth
}

// leafDepth is the slots that a leaf has at one depth.
type leafDepth struct {
	args abi.LeafDepth
	// total is the index of their count among the pass's totals.
	total int
	// entries has the first of each slot, if the leaf guides a part there.
	entries cuda.Ptr
}

// listSlots ties the slots of a list or a map to those of its elements.
type listSlots struct {
	// starts has each slot's first element, and then their count. parents has each element's slot.
	starts, parents cuda.Ptr
	slots, elements int64
}

func (n *nester) newListSlots(slots, elements int64) listSlots {
	return listSlots{starts: n.scratch(4 * (slots + 1)), parents: n.scratch(4 * elements), slots: slots, elements: elements}
}

// assemblyFor adds a span, which starts at a row of the pass, to the assembly of one of its nested columns.
func (p *pass) assemblyFor(span *format.Span, column int, firstRow int64) *assembly {
	a := p.latestAssemblies[column]
	if a == nil || a.schema != span.File.Header.Schema || a.firstRow+a.rows != firstRow {
		a = &assembly{column: column, schema: span.File.Header.Schema, nested: parquet.NestedOf(span, column), firstRow: firstRow}
		for i, stored := range a.nested.Leaves {
			a.leaves = append(a.leaves, leaf{column: stored, chain: a.nested.Chains[i]})
		}
		p.assemblies = append(p.assemblies, a)
		p.latestAssemblies[column] = a
	}
	a.rows += span.Count
	return a
}

// addRun takes a span's pages.
func (l *leaf) addRun(span *format.Span, stored parquet.Pages, pages []abi.Page) {
	started := stored.Data[0].FirstRow
	run := abi.LeafRun{
		First: l.entries, Skip: span.First - started, Rows: span.Count, Owner: pages[0].Owner,
		StartsGroup: abi.FlagOf(started == 0), EndsGroup: abi.FlagOf(span.First+span.Count == span.Rows()),
	}
	for _, page := range pages {
		page.Rows = page.StoredRows
		l.pages = append(l.pages, placed[abi.Page]{item: page, firstRow: l.entries})
		l.entries += page.Rows
	}
	run.End = l.entries
	l.runs = append(l.runs, run)
}

// eachLeaf visits those of all the pass's assemblies.
func (p *pass) eachLeaf(visit func(*assembly, *leaf)) {
	for _, a := range p.assemblies {
		for i := range a.leaves {
			visit(a, &a.leaves[i])
		}
	}
}

// decodeLeaves queues the kernels that give every entry its levels and its value.
func (n *nester) decodeLeaves() {
	var values []abi.Page
	var levels []abi.LevelPage
	var runs []abi.LeafRun
	n.pass.eachLeaf(func(a *assembly, l *leaf) {
		if l.entries > math.MaxInt32 {
			n.queue.Fail(n.pass.wrap(l.runs[0].Owner, errManyEntries))
		}
		l.repetitions, l.definitions = n.scratch(l.entries), n.scratch(l.entries)
		for _, page := range l.pages {
			levels = append(levels, abi.LevelPage{
				Page: page.item, Repetitions: device.At(l.repetitions, page.firstRow), Definitions: device.At(l.definitions, page.firstRow),
			})
		}
		if !l.column.LevelsOnly {
			values = append(values, n.placeValues(l)...)
		}
		filled := n.upload(append([]byte{0}, l.column.Filled...))
		for i := range l.runs {
			l.runs[i].Repetitions, l.runs[i].Definitions, l.runs[i].Filled = l.repetitions, l.definitions, filled
		}
		l.uploadedRuns = abi.LeafRuns{All: n.upload(abi.Bytes(l.runs...)), Count: int64(len(l.runs))}
		if !l.hasOnlyRows(a) {
			runs = append(runs, l.runs...)
		}
	})
	launchSteps(n.pass, step[abi.LevelPage]{levelDecoder, levels})
	launchSteps(n.pass, step[abi.LeafRun]{rowTrimmer, runs})
	n.pass.launchDecoding(values)
}

// hasOnlyRows reports whether each entry is one of the assembly's rows.
func (l *leaf) hasOnlyRows(a *assembly) bool { return l.column.Depth() == 0 && l.entries == a.rows }

// placeValues returns the pages, to be decoded as those of a flat column with a row for each entry.
func (n *nester) placeValues(l *leaf) (pages []abi.Page) {
	width := l.pages[0].item.Width
	l.values = n.scratch(l.entries * width)
	valid := n.scratch(l.entries)
	for _, page := range l.pages {
		page.item.Values, page.item.Valid = device.At(l.values, page.firstRow*width), device.At(valid, page.firstRow)
		pages = append(pages, page.item)
	}
	return pages
}

// countSlots queues the kernels that count a leaf's slots at each depth that is wanted.
func (n *nester) countSlots(a *assembly, l *leaf) {
	if l.hasOnlyRows(a) {
		return
	}
	last := l.chain[len(l.chain)-1]
	deepest := last.Depth
	if last.Type.HasElements() {
		deepest++
	}
	for depth := range deepest + 1 {
		d := leafDepth{args: abi.LeafDepth{
			Repetitions: l.repetitions, Definitions: l.definitions, Entries: l.entries,
			Depth: int64(depth), Filled: int64(l.column.FilledAt(depth)), TileSlots: n.scratch(8 * l.tiles()),
		}}
		n.pass.launch(slotCounter, l.tiles(), abi.Words(d.args))
		d.total = n.sum(d.args.TileSlots, l.tiles())
		l.depths = append(l.depths, d)
	}
}

func (l *leaf) tiles() int64 { return device.CeilDiv(l.entries, abi.TileEntries) }

// placeSlots queues the kernels that find each slot's entry, and each list's elements. The slots have been counted.
func (n *nester) placeSlots(a *assembly, index int) {
	l := &a.leaves[index]
	for i, part := range l.chain {
		isLastAtDepth := i == len(l.chain)-1 || part.Type.HasElements()
		if len(l.depths) == 0 || !isLastAtDepth {
			continue
		}
		d := &l.depths[part.Depth]
		args := abi.PlaceArgs{Own: d.args, Runs: l.uploadedRuns, Status: n.pass.status}
		isGuide := part.Guide == index
		if isGuide { // as it is of any earlier part that it guides at this depth
			d.entries = n.scratch(4 * n.totals[d.total])
			args.Entries = d.entries
		}
		if part.Type.HasElements() {
			inner := l.depths[part.Depth+1]
			args.Inner = inner.args
			args.OwnElements = n.totals[inner.total]
			args.IsGuide = abi.FlagOf(isGuide)
			if isGuide {
				a.lists[part] = n.newListSlots(n.totals[d.total], args.OwnElements)
			}
			list := a.lists[part]
			args.Starts, args.Parents = list.starts, list.parents
			args.Slots, args.Elements = list.slots, list.elements
		}
		n.pass.launch(slotPlacer, l.tiles(), abi.Words(args))
	}
}
