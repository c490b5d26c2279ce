// Package power computes powers and logarithms with some ten bits to spare, so that a result that
// is a float comes out exactly, which neither Go nor CUDA promises. The device library's part is generated
// from it. The conversions to float64 keep the compiler from fusing two steps.
package power

import "math"

// pair is the unrounded sum of two floats, of which hi is the nearest float.
type pair struct{ hi, lo float64 }

var (
	third  = pair{0x1.5555555555555p-2, 0x1.5555555555555p-56}
	ln2    = pair{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56}
	log2E  = pair{0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56}
	log10E = pair{0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57}

	reciprocals = func() (all [26]float64) {
		for n := range all {
			all[n] = 1 / float64(n)
		}
		return all
	}()
)

func sum(a, b float64) pair {
	hi := a + b
	fromB := hi - a
	return pair{hi, (a - (hi - fromB)) + (b - fromB)}
}

func (a pair) plus(b pair) pair {
	s := sum(a.hi, b.hi)
	return sum(s.hi, s.lo+(a.lo+b.lo))
}

func (a pair) times(b pair) pair {
	hi := float64(a.hi * b.hi)
	return sum(hi, math.FMA(a.hi, b.lo, math.FMA(a.lo, b.hi, math.FMA(a.hi, b.hi, -hi))))
}

// logarithm takes a positive finite x as m 2^k with m near 1, and sums the series of 2 atanh((m-1)/(m+1)).
func logarithm(x float64) pair {
	m, k := math.Frexp(x)
	if m < 0.7071 {
		m, k = m+m, k-1
	}
	divisor := sum(m, 1)
	s := pair{hi: (m - 1) / divisor.hi}
	s.lo = math.FMA(-s.hi, divisor.lo, math.FMA(-s.hi, divisor.hi, m-1)) / divisor.hi
	square, tail := s.times(s), 0.0
	for n := 25; n >= 5; n -= 2 {
		tail = float64((tail + reciprocals[n]) * square.hi)
	}
	half := s.plus(s.times(square).times(third.plus(pair{hi: tail})))
	return ln2.times(pair{hi: float64(k)}).plus(pair{half.hi + half.hi, half.lo + half.lo})
}

// exponential returns e to the power of a times b. It takes that as 2^k e^r with a small r, and sums the series of e^r.
func exponential(a pair, b float64) float64 {
	switch rough := a.hi * b; {
	case math.IsNaN(rough):
		return rough
	case rough > 710:
		return math.Inf(1)
	case rough < -746:
		return 0
	}
	z := a.times(pair{hi: b})
	k := math.RoundToEven(z.hi * log2E.hi)
	r, tail := z.plus(ln2.times(pair{hi: -k})), 0.0
	for n := 16; n >= 3; n-- {
		tail = float64((tail + 1) * float64(r.hi*reciprocals[n]))
	}
	rest := r.times(r).times(sum(0.5, float64(0.5*tail)))
	return math.Ldexp(pair{hi: 1}.plus(r).plus(rest).hi, int(k))
}

func scaledLogarithm(x float64, factor pair) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	case x < math.Inf(1):
		return logarithm(x).times(factor).hi
	}
	return x
}

// Ln is the natural logarithm.
//
//gqc:device
func Ln(x float64) float64 { return scaledLogarithm(x, pair{hi: 1}) }

// Log2 is the binary logarithm.
//
//gqc:device
func Log2(x float64) float64 { return scaledLogarithm(x, log2E) }

// Log10 is the decimal logarithm.
//
//gqc:device
func Log10(x float64) float64 { return scaledLogarithm(x, log10E) }

// Exp is e to the power of x.
//
//gqc:device
func Exp(x float64) float64 { return exponential(pair{hi: 1}, x) }

// Pow is x to the power of y, with C's special cases.
//
//gqc:device
func Pow(x, y float64) float64 {
	if y == 2 {
		return x * x
	}
	return otherPower(x, y)
}

// otherPower is apart so that Pow can be inlined.
func otherPower(x, y float64) float64 {
	size, whole := math.Abs(x), y == math.Trunc(y)
	var result float64
	switch {
	case y == 0 || x == 1:
		return 1
	case math.IsNaN(x) || math.IsNaN(y) || x < 0 && !math.IsInf(x, -1) && !whole:
		return math.NaN()
	case size == 1:
		result = 1
	case size != 0 && !math.IsInf(x, 0):
		result = exponential(logarithm(size), y)
	case (size == 0) == (y < 0):
		result = math.Inf(1)
	}
	if odd := whole && y/2 != math.Trunc(y/2); odd {
		return math.Copysign(result, x)
	}
	return result
}

// FixedOne is 1 in the units of LnFixed. A sum of 2^45 logarithms then fits in 128 bits.
const FixedOne = 0x1p72

// LnFixed is the natural logarithm of the size of x, as the sum of two floats. It is 0 if that is not finite.
//
//gqc:device
func LnFixed(x float64) (hi, lo float64) {
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, 0
	}
	ln := logarithm(math.Abs(x))
	return ln.hi * FixedOne, ln.lo * FixedOne
}

// ExpOfSum is e to the power of hi + lo, where lo is less than the last digit of hi.
//
//gqc:device
func ExpOfSum(hi, lo float64) float64 { return exponential(pair{hi, lo}, 1) }
