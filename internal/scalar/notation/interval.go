package notation

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
)

// AppendInterval spells one as DuckDB does.
//
//gqc:device
func AppendInterval(dst []byte, months, days, micros int64) []byte {
	dst = appendCount(dst, months/12, " year", months%12 != 0 || days != 0 || micros != 0)
	dst = appendCount(dst, months%12, " month", days != 0 || micros != 0)
	dst = appendCount(dst, days, " day", micros != 0)
	if micros == 0 && (months != 0 || days != 0) {
		return dst
	}
	hours, rest := micros/calendar.Hour, micros%calendar.Hour
	if micros < 0 {
		dst, hours, rest = append(dst, '-'), -hours, -rest
	}
	dst = append(calendar.AppendPadded(dst, hours, 2), ':')
	dst = append(calendar.AppendPadded(dst, rest/calendar.Minute, 2), ':')
	dst = calendar.AppendPadded(dst, rest%calendar.Minute/calendar.Second, 2)
	return calendar.AppendFraction(dst, 1000*(rest%calendar.Second))
}

func appendCount(dst []byte, count int64, unit string, isFollowed bool) []byte {
	if count == 0 {
		return dst
	}
	if count < 0 {
		dst, count = append(dst, '-'), -count
	}
	dst = append(calendar.AppendPadded(dst, count, 1), unit...)
	if count != 1 {
		dst = append(dst, 's')
	}
	if isFollowed {
		dst = append(dst, ' ')
	}
	return dst
}

// ParseInterval returns it as calendar.PackInterval does.
//
//gqc:device
func ParseInterval(s string) int128.Int {
	months, days, micros, ok := ReadInterval(s)
	packed, fits := calendar.PackInterval(months, days, micros)
	if !ok || !fits || packed.Hi == verdicts {
		return Malformed
	}
	return packed
}

// span is an interval being read. Its sums are wide, so that they are checked once.
type span struct{ months, days, micros int128.Int }

// ReadInterval takes numbers with units, and then perhaps a clock or "ago"; or else seconds alone.
// DuckDB ignores what follows a clock, and this refuses it.
func ReadInterval(s string) (months, days, micros int64, ok bool) {
	r, sum := reader{text: s}, span{}
	r.skipSpaces()
	r.take('@')
	terms, sign := 0, int64(1)
	for ; !r.ends(); terms++ {
		if terms > 0 && r.takeWord("ago") {
			sign = -1
			break
		}
		isLast, isRead := sum.addTerm(&r, terms == 0)
		if !isRead {
			return 0, 0, 0, false
		}
		if isLast {
			terms++
			break
		}
	}
	months, days, micros = sign*sum.months.Int64(), sign*sum.days.Int64(), sign*sum.micros.Int64()
	fits := sum.months.IsInt64() && sum.days.IsInt64() && sum.micros.IsInt64() && (sign > 0 || micros != math.MinInt64)
	return months, days, micros, terms > 0 && r.ends() && fits && months == int64(int32(months)) && days == int64(int32(days))
}

func (s *span) addTerm(r *reader, isFirst bool) (isLast, ok bool) {
	sign := int64(1)
	if r.take('-') {
		sign = -1
	}
	count := r.number(18)
	if r.take(':') {
		s.addMicros(sign*count, calendar.Hour, sign*r.afterHours())
		return true, count >= 0 && r.ends()
	}
	fraction := 0.0
	if r.take('.') {
		digits, scale := int64(0), 1.0
		for isDigit(r.peek(0)) {
			if digit := int64(r.next() - '0'); scale < 1e15 {
				digits, scale = 10*digits+digit, 10*scale
			}
		}
		fraction = float64(sign*digits) / scale
	}
	unit := second
	if !r.ends() || !isFirst {
		unit = r.unit()
	}
	s.add(sign*count, fraction, unit)
	return false, count >= 0 && unit >= 0
}

// afterHours reads minutes and seconds as microseconds. It leaves what is wrong with them unread.
func (r *reader) afterHours() (micros int64) {
	start := r.at
	minutes, seconds := max(r.number(2), 0), int64(0)
	if r.take(':') {
		seconds = max(r.number(2), 0)
		if r.take('.') {
			micros = r.fraction(math.MaxInt32) / 1000
		}
	}
	if minutes >= 60 || seconds >= 60 {
		r.at = start
	}
	return minutes*calendar.Minute + seconds*calendar.Second + micros
}

const (
	microsecond = iota
	millisecond
	second
	minute
	hour
	day
	week
	month
	quarter
	year
	decade
	century
	millennium
)

// unitNames has the spellings of each unit, in their order. Any that is longer than a letter may also end in s.
const unitNames = "microsecond usecond usec us,millisecond msecond msec ms,second sec s,minute min m,hour hr h,day d,week w," +
	"month mon,quarter,year yr y,decade dec,century centuries cent c,millennium millennia mil,"

// unit takes a word, and returns -1 if that is none.
func (r *reader) unit() int {
	start := r.at
	for (r.peek(0)|0x20)-'a' < 26 {
		r.at++
	}
	unit, from := 0, 0
	for to := range len(unitNames) {
		if unitNames[to] != ' ' && unitNames[to] != ',' {
			continue
		}
		word := reader{r.text[:r.at], start}
		if word.takeWord(unitNames[from:to]) && (word.isDone() || to-from > 1 && unitNames[to-1] != 's' && word.takeWord("s") && word.isDone()) {
			return unit
		}
		if unitNames[to] == ',' {
			unit++
		}
		from = to + 1
	}
	return -1
}

var unitSizes = [...]int64{1, 1000, calendar.Second, calendar.Minute, calendar.Hour, 1, 7, 1, 3, 12, 120, 1200, 12000}

// add passes a fraction down to smaller units as far as DuckDB does for each.
func (s *span) add(count int64, fraction float64, unit int) {
	size := unitSizes[max(unit, 0)]
	whole, part := int128.From64(count).Mul(int128.From64(size)), float64(fraction*float64(size))
	switch {
	case unit <= microsecond:
		s.addMicros(count, 1, 0)
	case unit <= hour:
		s.addMicros(count, size, nearest(part))
	case unit <= week:
		s.days = s.days.Add(whole)
		s.addDays(part)
	case unit == month:
		s.months = s.months.Add(whole)
		s.addDays(float64(part * 30))
	case unit == quarter:
		s.months = s.months.Add(whole).Add(int128.From64(int64(part)))
		s.days = s.days.Add(int128.From64(nearest((part - float64(int64(part))) * 30)))
	default:
		s.months = s.months.Add(whole).Add(int128.From64(nearest(part)))
	}
}

func (s *span) addDays(days float64) {
	s.days = s.days.Add(int128.From64(int64(days)))
	s.addMicros(0, 0, nearest((days-float64(int64(days)))*float64(calendar.Day)))
}

func (s *span) addMicros(count, size, more int64) {
	s.micros = s.micros.Add(int128.From64(count).Mul(int128.From64(size))).Add(int128.From64(more))
}

func nearest(x float64) int64 { return int64(math.Round(x)) }
