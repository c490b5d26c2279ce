// Package functions has Go functions for the tests to call from SQL.
package functions

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/runtime"
)

type Celsius float32

//gqc:function
func ToFahrenheit(c Celsius) Celsius { return c*9/5 + 32 }

//gqc:function
func HTTPStatusClass(code int16) uint8 { return uint8(code / 100) }

//gqc:function fnv
func hash(s string) uint64 {
	h := uint64(14695981039346656037)
	for _, c := range []byte(s) {
		h = (h ^ uint64(c)) * 1099511628211
	}
	return h
}

//gqc:function
func Half(n uint64) uint64 { return n / 2 }

//gqc:function
func OrElse(given runtime.Null[string], otherwise string) string {
	if given.IsNull() {
		return otherwise + given.V
	}
	return given.V
}

//gqc:function
func Number(s string) runtime.Null[int] {
	n, err := strconv.Atoi(strings.TrimSpace(s))
	if err != nil {
		return runtime.Null[int]{}
	}
	return runtime.NotNull(n)
}

//gqc:function
func SameDayNextYear(d runtime.Date) runtime.Date {
	d.Year++
	return d
}

var errNegative = errors.New("it is negative")

type tooLarge struct{ n int64 }

func (e *tooLarge) Error() string { return "too large" }

func root(n int64) (int64, error) {
	if n < 0 {
		return 0, errNegative
	}
	return int64(math.Sqrt(float64(n))), nil
}

//gqc:function
func ExactRoot(n int64) (int64, error) {
	r, err := root(n)
	switch {
	case err == errNegative && n == -1:
		return -1, nil
	case err != nil:
		return 0, err
	case r > 1000:
		return 0, &tooLarge{n}
	case r*r != n:
		return 0, fmt.Errorf("%d is no square", n)
	}
	return r, nil
}

//gqc:function
func Panics(how, n int) int {
	switch how {
	case 0:
		return 1 / n
	case 1:
		return int("abc"[n])
	case 2:
		return len("abc"[n:2])
	case 3:
		return 1 << n
	case 4:
		return len(strings.Repeat("x", n))
	}
	panic("no such way")
}

//gqc:function
func FirstBytes(s string, n int) string { return s[:min(n, len(s))] }

// AfterFailing would never end for 0, if a row went on past its failure.
//
//gqc:function
func AfterFailing(n int) (turns int) {
	for left, step := 100, 100/n; left > 0; left -= step {
		turns++
	}
	return turns
}

//gqc:function
func Spin(n int64) int64 {
	for {
		n += 2
	}
}

type rate struct {
	from  int
	tags  []string
	rates [2]float64
}

var (
	bands = []rate{{0, nil, [2]float64{0, 0.5}}, {10, []string{"a", "b"}, [2]float64{1, 1.5}}, {100, []string{"c"}, [2]float64{2, 2.5}}}
	units = map[string]struct{ factor, offset int }{"km": {1000, 0}, "m": {1, 0}, "°": {1, 273}}
)

func clamp[T int | float64](x, lo, hi T) T { return max(lo, min(x, hi)) }

func sum(values ...float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

//gqc:function
func Band(n int, tag string) float64 {
	at := 0
	isBelow := func(r *rate) bool { return r.from <= n }
	for i := range bands {
		if isBelow(&bands[i]) {
			at = i
		}
	}
	if slices.Contains(bands[at].tags, tag) {
		return sum(bands[at].rates[:]...)
	}
	return clamp(sum(bands[at].rates[clamp(n, 0, 1)], 0.25), 0, 2)
}

//gqc:function
func InBase(n int, unit string) runtime.Null[int] {
	u, known := units[unit]
	return runtime.Null[int]{V: n*u.factor + u.offset, Valid: known}
}

//gqc:function
func EditDistance(a, b string) int {
	row := make([]int, 16)
	b = b[:min(len(b), len(row)-1)]
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			cost := 1
			if a[i] == b[j] {
				cost = 0
			}
			diagonal, row[j+1] = row[j+1], min(row[j]+1, row[j+1]+1, diagonal+cost)
		}
	}
	return row[len(b)]
}

//gqc:function
func Stutter(s string, times int) string {
	var out strings.Builder
	for _, r := range s {
		for range times {
			out.WriteRune(r)
		}
		out.WriteByte('-')
	}
	return out.String()
}

// Reverse has the name of one of DuckDB's functions, and Abs of one of gqc's.
//
//gqc:function
func Reverse(s string) (reversed string) {
	for _, r := range s {
		reversed = string(r) + reversed
	}
	return reversed
}

//gqc:function
func Abs(n int) int { return -n }

type Point struct {
	X, Y   float64
	Label  runtime.Null[string] `json:"name"`
	visits int
}

type Extent struct {
	Corners [2]Point
	Count   uint64
}

//gqc:function
func ExtentOf(points []Point) (e runtime.Null[Extent]) {
	for i, p := range points {
		if i == 0 {
			e.V.Corners = [2]Point{p, {X: p.X, Y: p.Y, visits: 1}}
		}
		low, high := &e.V.Corners[0], &e.V.Corners[1]
		low.X, low.Y, high.X, high.Y = min(low.X, p.X), min(low.Y, p.Y), max(high.X, p.X), max(high.Y, p.Y)
	}
	e.V.Count, e.Valid = uint64(len(points)), len(points) > 0
	return e
}

//gqc:function
func Weighted(rows [][]runtime.Null[int32], weights [2]float32) (sum float32) {
	for _, row := range rows[1:] {
		for i := range row {
			sum += float32(row[i].V) * weights[i]
		}
	}
	return sum
}

func all[T any](values []T, test func(T) bool) bool {
	for _, v := range values {
		if !test(v) {
			return false
		}
	}
	return true
}

// FirstOdd calls IndexFunc within IndexFunc, and all within all.
//
//gqc:function
func FirstOdd(s string) int {
	sets := []string{"aé", "abé"}
	return strings.IndexFunc(s, func(r rune) bool {
		return !all(sets, func(a string) bool {
			return all(sets, func(b string) bool { return strings.ContainsRune(a, r) && strings.ContainsRune(b, r) })
		})
	})
}
