package arrow

import (
	"errors"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/runtime/internal/column"
)

// These go by a file's number for the unit.
var (
	intervalTypes = map[int64]arrow.DataType{
		0: arrow.FixedWidthTypes.MonthInterval, 1: arrow.FixedWidthTypes.DayTimeInterval, 2: arrow.FixedWidthTypes.MonthDayNanoInterval,
	}
	durationTypes = map[int64]arrow.DataType{
		0: arrow.FixedWidthTypes.Duration_s, 1: arrow.FixedWidthTypes.Duration_ms, 2: arrow.FixedWidthTypes.Duration_us, 3: arrow.FixedWidthTypes.Duration_ns,
	}
)

// importIntervals drops the digits past microseconds, as DuckDB does.
func (a *rawArray) importIntervals(validity column.Bitmap) (column.Values, error) {
	switch t := a.dataType.(type) {
	case *arrow.DurationType:
		microsEach := int128.From64(t.Unit.Multiplier().Microseconds())
		return converted(a, validity, func(v int64) (int128.Int, error) {
			if t.Unit == arrow.Nanosecond {
				return packInterval(0, 0, v/1000)
			}
			micros := int128.From64(v).Mul(microsEach)
			if !micros.IsInt64() {
				return micros, errLongInterval
			}
			return packInterval(0, 0, micros.Int64())
		})
	case *arrow.MonthIntervalType:
		return converted(a, validity, func(months int32) (int128.Int, error) { return packInterval(months, 0, 0) })
	case *arrow.DayTimeIntervalType:
		return converted(a, validity, func(v arrow.DayTimeInterval) (int128.Int, error) {
			return packInterval(0, v.Days, 1000*int64(v.Milliseconds))
		})
	}
	return converted(a, validity, func(v arrow.MonthDayNanoInterval) (int128.Int, error) {
		return packInterval(v.Months, v.Days, v.Nanoseconds/1000)
	})
}

var errLongInterval = errors.New("an INTERVAL of more than 292,000 years is out of range")

func packInterval(months, days int32, micros int64) (int128.Int, error) {
	packed, fits := calendar.PackInterval(int64(months), int64(days), micros)
	if !fits {
		return packed, errLongInterval
	}
	return packed, nil
}
