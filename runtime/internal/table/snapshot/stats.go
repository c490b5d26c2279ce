package snapshot

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// PackedStats is what a log says of each of a schema's leaves in one file, in a few bytes each.
type PackedStats format.Chunks

// Unknown is the statistics that say nothing.
var Unknown = format.Stats{AnyNull: true, AnyFilled: true}

// The bits of a leaf's first varint.
const (
	flagBounded = 1 << iota
	flagAnyNull
	flagAnyFilled
)

// PackStats takes those of each of a schema's leaves.
func PackStats(leaves []format.Stats) PackedStats {
	for len(leaves) > 0 && leaves[len(leaves)-1] == Unknown { // writers keep none for the later columns of a wide table
		leaves = leaves[:len(leaves)-1]
	}
	var p format.Packer
	p.Start()
	p.Put(int64(len(leaves)))
	for i := range leaves {
		p.Start()
		pack(&p, &leaves[i])
	}
	return PackedStats(p.Finish())
}

func pack(p *format.Packer, s *format.Stats) {
	var flags int64
	if s.AnyNull {
		flags |= flagAnyNull
	}
	if s.AnyFilled {
		flags |= flagAnyFilled
	}
	if !s.Bounded || ir.Compare(s.Min, s.Max) > 0 {
		p.Put(flags)
		return
	}
	p.Put(flags | flagBounded)
	for _, bound := range []ir.Const{s.Min, s.Max} {
		p.Put(int64(bound.Bits.Lo), bound.Bits.Hi)
		p.PutString(bound.Str)
	}
}

// statsOf returns those of a leaf, in its own type.
func (s *Schema) statsOf(f *File, leaf int) format.Stats {
	if value, ok := valueOf(f.Values, s.Leaves[leaf].ID); ok {
		return format.ExactStats(value)
	}
	if !f.HasStats() {
		return Unknown
	}
	count := format.Chunks(f.Stats).Unpack(0)
	if int64(leaf) >= count.Next() {
		return Unknown
	}
	r := format.Chunks(f.Stats).Unpack(leaf + 1)
	flags := r.Next()
	stats := format.Stats{Bounded: flags&flagBounded != 0, AnyNull: flags&flagAnyNull != 0, AnyFilled: flags&flagAnyFilled != 0}
	if stats.Bounded {
		stats.Min = unpackBound(&r, s.Leaves[leaf].Type.Rep())
		stats.Max = unpackBound(&r, s.Leaves[leaf].Type.Rep())
	}
	return stats
}

func unpackBound(r *format.Unpacker, rep ir.Rep) ir.Const {
	bound := ir.Const{Rep: rep}
	bound.Bits.Lo = uint64(r.Next())
	bound.Bits.Hi = r.Next()
	bound.Str = r.NextString()
	return bound
}

// Stats returns what the log says of a field in a file.
func (s *Schema) Stats(f *File, field ir.Field) format.Stats {
	leaf, ok := s.leafOf(field)
	if !ok {
		return Unknown
	}
	conversion, err := s.Leaves[leaf].widening(field.Type)
	switch {
	case err != nil: // the scan reports it
		return Unknown
	case conversion != nil:
		return conversion.Stats(s.statsOf(f, leaf))
	}
	return s.statsOf(f, leaf)
}

// MayHold is false if a file's bucket shows that none of its rows has any of some values in a field.
func (s *Schema) MayHold(f *File, field ir.Field, values []ir.Const) bool {
	if len(f.Buckets) == 0 {
		return true
	}
	leaf, ok := s.leafOf(field)
	if !ok || s.Leaves[leaf].Type != field.Type {
		return true
	}
	for _, b := range f.Buckets {
		if b.ID == s.Leaves[leaf].ID && !slices.ContainsFunc(values, func(v ir.Const) bool { return b.Of(v) == b.Number }) {
			return false
		}
	}
	return true
}

// PastPrefix returns a text that is greater than all those that start with a prefix.
func PastPrefix(prefix string) ir.Const {
	return ir.StrConst(prefix + "\xff") // which no text has
}

func summarise(schema *Schema, files []*File) []format.Stats {
	all := make([]format.Stats, len(schema.Fields))
	for i, c := range schema.Described.Columns {
		leaf, ok := schema.leafOf(c.Field)
		if !ok {
			all[i] = Unknown
			continue
		}
		values := map[ir.Const]bool{}
		for _, f := range files {
			if !f.HasStats() || f.Rows == 0 {
				continue
			}
			stats := schema.statsOf(f, leaf)
			all[i] = all[i].Merge(stats)
			if stats.AnyFilled && (!stats.Bounded || stats.Min != stats.Max) {
				values = nil
			}
			if values != nil && stats.AnyFilled {
				values[stats.Min] = true
			}
		}
		all[i].Distinct = int64(len(values))
	}
	return all
}
