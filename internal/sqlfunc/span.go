package sqlfunc

import (
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
)

// Span is a length of time in the three units that do not convert into one another.
type Span struct{ Months, Days, Micros int64 }

// Spans gives the length of each unit of time.
var Spans = map[string]Span{
	"millennium": {Months: 12000}, "century": {Months: 1200}, "decade": {Months: 120},
	"year": {Months: 12}, "quarter": {Months: 3}, "month": {Months: 1}, "week": {Days: 7}, "day": {Days: 1},
	"hour": {Micros: calendar.Hour}, "minute": {Micros: calendar.Minute}, "second": {Micros: calendar.Second},
	"millisecond": {Micros: 1000}, "microsecond": {Micros: 1},
}

var unitSynonyms = map[string]string{
	"dayofweek": "dow", "weekday": "dow", "dayofyear": "doy", "dayofmonth": "day", "weekofyear": "week", "jd": "julian",
	"millennia": "millennium", "mil": "millennium", "centuries": "century", "cent": "century", "c": "century", "dec": "decade",
	"yr": "year", "y": "year", "mon": "month", "w": "week", "d": "day", "hr": "hour", "h": "hour", "min": "minute", "m": "minute",
	"sec": "second", "s": "second", "msec": "millisecond", "ms": "millisecond", "usec": "microsecond", "us": "microsecond",
}

// Unit returns the usual name of a date part or of a unit of time.
func Unit(spelled string) string {
	name := strings.ToLower(spelled)
	for _, candidate := range []string{name, strings.TrimSuffix(name, "s")} {
		if usual, ok := unitSynonyms[candidate]; ok {
			return usual
		}
	}
	return strings.TrimSuffix(name, "s")
}
