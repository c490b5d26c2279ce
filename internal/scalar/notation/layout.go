package notation

import (
	"math"
	"strconv"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
)

// A layout is text in which % and a letter, as in strftime, stand for one field. %-d is not padded.
// Three more spell what casts do: %E is the year of the era, %e is " (BC)" or nothing, and %. is the
// fraction of a second, if there is one.
const (
	DateLayout  = "%E-%m-%d%e"
	ClockLayout = "%H:%M:%S%."
)

var (
	dayNames   = []string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}
	monthNames = []string{"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December"}
)

// specifier takes the next part of a layout: a field's letter, or else a byte that stands for itself.
func (r *reader) specifier() (c byte, isField, padded bool) {
	c = r.next()
	if c != '%' || r.isDone() {
		return c, false, false
	}
	padded = r.left() == 1 || !r.take('-')
	c = r.next()
	return c, c != '%', padded
}

// AppendMoment spells a day, and the nanoseconds since its midnight, in a layout.
//
//gqc:device
func AppendMoment(dst []byte, days, nanos int64, layout string) []byte {
	m := civil{days: int64(int32(days)), nanos: min(max(nanos, 0), calendar.DayInNanos)}
	m.year, m.month, m.day = calendar.Civil(m.days)
	for r := (reader{text: layout}); !r.isDone(); {
		if c, isField, padded := r.specifier(); isField {
			dst = m.appendField(dst, c, padded)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

type civil struct{ days, nanos, year, month, day int64 }

func (m *civil) sinceSunday() int64 { return (m.days%7 + 11) % 7 }
func (m *civil) sinceMonday() int64 { return (m.sinceSunday() + 6) % 7 }
func (m *civil) ofYear() int64      { return m.days - calendar.Days(m.year, 1, 1) }
func (m *civil) hour() int64        { return m.nanos / 3600e9 }

func (m *civil) appendField(dst []byte, letter byte, padded bool) []byte {
	switch letter {
	case 'a':
		return append(dst, dayNames[m.sinceSunday()][:3]...)
	case 'A':
		return append(dst, dayNames[m.sinceSunday()]...)
	case 'b':
		return append(dst, monthNames[m.month-1][:3]...)
	case 'B':
		return append(dst, monthNames[m.month-1]...)
	case 'p':
		return append(dst, "AP"[min(m.hour()/12, 1)], 'M')
	case 'e':
		if m.year <= 0 {
			dst = append(dst, " (BC)"...)
		}
		return dst
	case '.':
		return calendar.AppendFraction(dst, m.nanos%1e9)
	}
	n, width := m.number(letter)
	if n < 0 || !padded {
		return strconv.AppendInt(dst, n, 10)
	}
	return calendar.AppendPadded(dst, n, width)
}

func (m *civil) number(letter byte) (n int64, width int) {
	switch letter {
	case 'Y':
		return m.year, 4
	case 'E':
		return max(m.year, 1-m.year), 4
	case 'y':
		return max(m.year, -m.year) % 100, 2
	case 'm':
		return m.month, 2
	case 'd':
		return m.day, 2
	case 'j':
		return m.ofYear() + 1, 3
	case 'w':
		return m.sinceSunday(), 1
	case 'u':
		return m.sinceMonday() + 1, 1
	case 'U':
		return (m.ofYear() + 7 - m.sinceSunday()) / 7, 2
	case 'W':
		return (m.ofYear() + 7 - m.sinceMonday()) / 7, 2
	case 'G', 'V':
		thursday := civil{days: m.days - m.sinceMonday() + 3}
		thursday.year, _, _ = calendar.Civil(thursday.days)
		if letter == 'G' {
			return thursday.year, 4
		}
		return thursday.ofYear()/7 + 1, 2
	case 'H':
		return m.hour(), 2
	case 'I':
		return (m.hour()+11)%12 + 1, 2
	case 'M':
		return m.nanos / 60e9 % 60, 2
	case 'S':
		return m.nanos / 1e9 % 60, 2
	case 'g':
		return m.nanos % 1e9 / 1e6, 3
	case 'f':
		return m.nanos % 1e9 / 1e3, 6
	}
	return m.nanos % 1e9, 9
}

// ParseLayout returns the microseconds since 1970 of text in a layout. The words for infinity and
// for the epoch suit any layout.
//
//gqc:device
func ParseLayout(s, layout string) int128.Int {
	r, f := reader{text: s}, fields{year: 1900, month: 1, day: 1}
	r.skipSpaces()
	switch named := r; named.namedMoment(false) {
	case Infinity:
		return int128.From64(math.MaxInt64)
	case Infinity.Neg():
		return int128.From64(-math.MaxInt64)
	case int128.Int{}:
		return int128.Int{}
	}
	for l := (reader{text: layout}); !l.isDone(); {
		var ok bool
		switch c, isField, _ := l.specifier(); {
		case isField:
			ok = f.read(&r, c)
		case isSpace(c):
			ok = isSpace(r.peek(0))
			l.skipSpaces()
			r.skipSpaces()
		default:
			ok = r.take(c)
		}
		if !ok {
			return Malformed
		}
	}
	days, exists := dayOf(f.year, f.month, f.day)
	if !r.ends() || !exists || f.hasHalf && f.hour > 12 {
		return Malformed
	} else if f.hasHalf {
		f.hour = f.hour%12 + f.half*12
	}
	return int128.From64(days*calendar.Day + (f.hour*3600+f.minute*60+f.second-f.offset)*1e6 + f.nanos/1000)
}

type fields struct {
	year, month, day, hour, minute, second, nanos, offset, half int64
	hasHalf                                                     bool
}

func (f *fields) read(r *reader, letter byte) (ok bool) {
	within := func(field *int64, digits int, least, greatest int64) bool {
		*field = r.number(digits)
		return least <= *field && *field <= greatest
	}
	switch letter {
	case 'Y':
		return within(&f.year, 4, 0, 9999)
	case 'y':
		ok = within(&f.year, 2, 0, 99)
		f.year = (f.year+31)%100 + 1969
	case 'm':
		return within(&f.month, 2, 1, 12)
	case 'd':
		return within(&f.day, 2, 1, 31)
	case 'H':
		return within(&f.hour, 2, 0, 23)
	case 'I':
		return within(&f.hour, 2, 1, 12)
	case 'M':
		return within(&f.minute, 2, 0, 59)
	case 'S':
		return within(&f.second, 2, 0, 59)
	case 'g':
		ok = isDigit(r.peek(0))
		f.nanos = r.fraction(3)
	case 'f':
		ok = isDigit(r.peek(0))
		f.nanos = r.fraction(6)
	case 'p':
		f.half, f.hasHalf = r.name([]string{"AM", "PM"}, true), true
		return f.half >= 0
	case 'a', 'A':
		return r.name(dayNames, letter == 'A') >= 0
	case 'b', 'B':
		f.month = r.name(monthNames, letter == 'B') + 1
		return f.month > 0
	case 'z':
		f.offset, ok = r.offset()
	}
	return ok
}

// name takes one of the names, or its first three letters, and returns its index or -1.
func (r *reader) name(names []string, whole bool) int64 {
	for i, name := range names {
		if !whole {
			name = name[:3]
		}
		if r.takeWord(name) {
			return int64(i)
		}
	}
	return -1
}
