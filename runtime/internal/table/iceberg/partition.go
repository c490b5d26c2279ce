package iceberg

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/murmur3"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

type partitionSpec struct {
	ID     int32 `json:"spec-id"`
	Fields []partitionField
}

type partitionField struct {
	Source    *int32  `json:"source-id"`
	Sources   []int32 `json:"source-ids"`
	Transform string
}

// partitioning is a spec, ready to describe files by.
type partitioning struct {
	id    int32
	parts []transform
}

// transform is how a part of a partition follows from a field. One that is not known says nothing of that.
type transform struct {
	name string
	// width is the count of buckets, or what is truncated to.
	width int64
	// source is nil unless it is one flat field, which some schema has.
	source   *snapshot.Leaf
	bucketOf func(ir.Const) int64
}

func (t *table) partitioningOf(specID int32) (*partitioning, error) {
	i := slices.IndexFunc(t.metadata.Specs, func(s partitionSpec) bool { return s.ID == specID })
	if i < 0 {
		return nil, format.Damaged("the table has no partition spec %d", specID)
	}
	p := &partitioning{id: specID}
	for _, field := range t.metadata.Specs[i].Fields {
		name, argument, _ := strings.Cut(strings.TrimSuffix(field.Transform, "]"), "[")
		part := transform{name: name}
		part.width, _ = strconv.ParseInt(argument, 10, 32)
		if field.Source == nil && len(field.Sources) == 1 {
			field.Source = &field.Sources[0]
		}
		if field.Source != nil && len(field.Sources) <= 1 {
			part.source = t.leafOf(*field.Source)
		}
		if name == "bucket" && part.source != nil && part.width > 0 {
			part.bucketOf = bucketer(part.source.Type, part.width)
		}
		p.parts = append(p.parts, part)
	}
	return p, nil
}

// isWhole reports whether the table is one partition.
func (p *partitioning) isWhole() bool {
	return !slices.ContainsFunc(p.parts, func(t transform) bool { return t.name != "void" })
}

// keyOf is the same for the files of one partition, though a field's type may have been widened between them.
func (p *partitioning) keyOf(values []any) string {
	key := strconv.AppendInt(nil, int64(p.id), 10)
	for i, value := range values {
		part := p.parts[i]
		switch own := value.(type) {
		case int32:
			value = int64(own)
		case float32:
			value = float64(own)
		case []byte:
			if part.source != nil && part.source.Type.Kind == ir.Decimal && len(own) > 0 {
				value, _ = int128.FromBigEndian(own)
			}
		}
		key = fmt.Appendf(key, " %#v", value)
	}
	return string(key)
}

// describe adds what a partition says of a file to it, and to the statistics of its schema's leaves.
func (p *partitioning) describe(f *snapshot.File, values []any, s *schema, stats []format.Stats) error {
	for i, part := range p.parts {
		if part.source == nil {
			continue
		}
		leaf, isInSchema := s.leafByID[part.source.ID]
		switch {
		case part.name == "identity":
			value, err := part.identity(values[i])
			if err != nil {
				return fmt.Errorf("%s: %w", f.Path, err)
			}
			f.Values = append(f.Values, snapshot.FieldValue{ID: part.source.ID, Value: value})
		case !isInSchema:
		case part.bucketOf != nil:
			if number, ok := values[i].(int32); ok {
				f.Buckets = append(f.Buckets, snapshot.Bucket{ID: part.source.ID, Number: int64(number), Of: part.bucketOf})
			}
		case !stats[leaf].Bounded && values[i] != nil:
			stats[leaf].Min, stats[leaf].Max, stats[leaf].Bounded = part.bounds(values[i])
		}
	}
	return nil
}

func (t transform) identity(value any) (ir.Datum, error) {
	if value == nil {
		return ir.NullDatum(t.source.Type), nil
	}
	converted, ok := fromAvro(t.source.Type, value)
	if !ok {
		return ir.Datum{}, format.Damaged("its partition's value for %q is no %s", t.source.Name, t.source.Type)
	}
	return ir.Datum{Const: converted}, nil
}

// bounds returns those of the values that are transformed to one.
func (t transform) bounds(value any) (least, greatest ir.Const, ok bool) {
	own := t.source.Type
	var first, end int128.Int
	number, isNumber := value.(int32)
	switch {
	case t.name == "truncate" && own.Kind == ir.Varchar:
		least, ok = fromAvro(own, value)
		return least, snapshot.PastPrefix(least.Str), ok
	case t.name == "truncate" && own.IsExact() && t.width > 0:
		least, ok = fromAvro(own, value)
		first, end = least.Bits, least.Bits.Add(int128.From64(t.width))
	case isNumber && own.IsTemporal():
		earliest := int64(number)
		if number <= 0 { // old writers rounded towards 1970
			earliest--
		}
		first, _ = t.startOf(earliest)
		end, ok = t.startOf(int64(number) + 1)
	}
	least, leastFits := integerIn(own, first)
	greatest, greatestFits := integerIn(own, end.Sub(int128.From64(1)))
	return least, greatest, ok && leastFits && greatestFits
}

// startOf returns the first tick of a year, a month, a day or an hour, as they are counted from 1970.
func (t transform) startOf(number int64) (_ int128.Int, ok bool) {
	const secondsPerDay, hoursPerDay, mostYears = 24 * 60 * 60, 24, 1 << 20
	perDay := t.source.Type.TicksPerDay()
	days := number
	switch {
	case t.name == "hour" && perDay > 1:
		return int128.From64(number).Mul(int128.From64(perDay / hoursPerDay)), true
	case t.name == "year" && -mostYears < number && number < mostYears:
		days = time.Date(1970+int(number), time.January, 1, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
	case t.name == "month":
		days = time.Date(1970, time.January+time.Month(number), 1, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
	case t.name != "day":
		return int128.Int{}, false
	}
	return int128.From64(days).Mul(int128.From64(perDay)), true
}

// bucketer returns the function that gives a value's bucket, or nil for a type that has none.
func bucketer(t ir.Type, count int64) func(ir.Const) int64 {
	if t.IsFloat() || t.Kind == ir.Boolean {
		return nil
	}
	return func(value ir.Const) int64 { return int64(murmur3.Sum32(hashedBytes(t, value))&math.MaxInt32) % count }
}

func hashedBytes(t ir.Type, value ir.Const) []byte {
	switch {
	case t.Rep() == ir.Str:
		return []byte(value.Str)
	case t.Kind == ir.UUID:
		id := value.UUID()
		return id[:]
	case t.Kind == ir.Decimal: // in as few bytes as keep its sign
		bytes := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(value.Bits.Hi)), value.Bits.Lo)
		for len(bytes) > 1 && int8(bytes[0]) == int8(bytes[1])>>7 {
			bytes = bytes[1:]
		}
		return bytes
	case t.InNanos():
		const nanosPerMicro = 1000
		return binary.LittleEndian.AppendUint64(nil, uint64(calendar.FloorDiv(value.Int(), nanosPerMicro)))
	}
	return binary.LittleEndian.AppendUint64(nil, uint64(value.Int()))
}
