package table

import (
	"context"
	"slices"
	"unsafe"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Stats summarises the statistics of each of the table's Columns, a footer at a time. Each Distinct is an estimate.
func (t *Table) Stats(ctx context.Context, columns []ir.TableColumn) ([]format.Stats, error) {
	rows := t.Rows()
	summaries := t.log.summaries(len(columns))
	// The last files are the likeliest to be still in the cache.
	for _, f := range slices.Backward(t.Files) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if f.header.Rows == 0 {
			continue
		}
		described, err := f.described(ctx)
		if err != nil {
			return nil, err
		}
		for i, column := range columns {
			if column.Unsupported == "" {
				summaries[i].addFile(f, column.Field, described, rows)
			}
		}
	}
	all := make([]format.Stats, len(columns))
	for i, column := range columns {
		all[i] = summaries[i].finish(column.Type, rows)
	}
	return all, nil
}

// Bounds merges the statistics of a field that the table holds. It leaves out the files that cannot be read as that.
func (t *Table) Bounds(field ir.Field) (all format.Stats) {
	for _, f := range t.Files {
		_, stored, err := f.column(field)
		if err == nil && stored != nil {
			if known := f.summaryIn(f.footer.Value(), stored, field); known != nil {
				all = all.Merge(known.all)
				continue
			}
		}
		splits, _ := f.Splits([]ir.Field{field})
		for _, split := range splits {
			all = all.Merge(split.Chunk(0).Stats)
		}
	}
	return all
}

// IsCached reports whether Stats would have no footer to read again.
func (t *Table) IsCached() bool {
	return !slices.ContainsFunc(t.Files, func(f *File) bool { return !f.hasFooterAtHand() })
}

// summary gathers one column's statistics.
type summary struct {
	all       format.Stats
	misfit    bool // some file cannot be read as the column's type
	constants map[ir.Const]bool
	distinct  int64 // the most in any split
	// varied is set unless every split has far fewer values than rows, so that they probably share them.
	varied bool
}

func (s *summary) addFile(f *File, field ir.Field, described *Described, tableRows int64) {
	c, stored, err := f.column(field)
	if err != nil {
		s.misfit = true
		return
	}
	if stored == nil {
		if s.constants == nil {
			s.constants = map[ir.Const]bool{}
		}
		s.constants[c.Constant.Const] = true
		s.all = s.all.Merge(format.ExactStats(ir.Datum(*c.Constant)))
		return
	}
	if known := f.summaryIn(described, stored, field); known != nil {
		s.merge(known)
		return
	}
	s.addChunks(c.Decoder, described.Footer.Chunks[stored.Index], f.header.SplitRows, tableRows)
}

// summaryIn returns what a footer, which may be nil, has ready of a stored column that is read as a field. It may have nothing.
func (f *File) summaryIn(d *Described, stored *format.StoredColumn, field ir.Field) *summary {
	if d == nil || d.summaries == nil || field.Type != stored.Type || f.storedRows != nil {
		return nil
	}
	return &d.summaries[stored.Index]
}

func (s *summary) addChunks(decoder format.Decoder, chunks format.Chunks, splitRows []int64, tableRows int64) {
	for split, rows := range splitRows {
		if rows == 0 {
			continue
		}
		stats := decoder.Chunk(chunks, split).Stats
		hasFewValues := stats.Distinct > 0 && (stats.Distinct <= rows/10 || rows == tableRows)
		s.merge(&summary{all: stats, distinct: stats.Distinct, varied: !hasFewValues})
	}
}

func (s *summary) merge(other *summary) {
	s.all = s.all.Merge(other.all)
	s.misfit = s.misfit || other.misfit
	s.distinct = max(s.distinct, other.distinct)
	s.varied = s.varied || other.varied
}

func (s *summary) bytes() int64 {
	return int64(unsafe.Sizeof(*s)) + int64(len(s.all.Min.Str)+len(s.all.Max.Str))
}

// summarise returns a summary of each column as its own type, unless there are so few splits that it would gain nothing.
func summarise(footer *format.Footer) []summary {
	const leastSplits = 8
	if len(footer.SplitRows) < leastSplits {
		return nil
	}
	summaries := make([]summary, len(footer.Schema.Columns))
	for i, c := range footer.Schema.Columns {
		decoder, err := footer.Layout.Decoder(i, c.Field)
		if err != nil || footer.Chunks[i] == "" {
			summaries[i].misfit = true
			continue
		}
		summaries[i].addChunks(decoder, footer.Chunks[i], footer.SplitRows, footer.Rows)
	}
	return summaries
}

func (s *summary) finish(t ir.Type, rows int64) format.Stats {
	all := s.all
	switch {
	case s.misfit:
		return format.Stats{}
	case !s.varied:
		all.Distinct = max(s.distinct, int64(len(s.constants)))
	case all.Bounded && t.Rep() != ir.Str && t.Rep() != ir.F64:
		all.Distinct = int64(min(all.Max.Bits.Float64()-all.Min.Bits.Float64()+1, float64(rows)))
	}
	return all
}
