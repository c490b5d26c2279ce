// Package int128 is two's complement arithmetic on 128 bits, without allocation.
package int128

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// Int has the memory layout of a little-endian 128-bit integer.
type Int struct {
	Lo uint64
	Hi int64
}

// The extremes of an Int.
var (
	Min = Int{0, math.MinInt64}
	Max = Int{math.MaxUint64, math.MaxInt64}
)

// From64 widens v.
func From64(v int64) Int { return Int{uint64(v), v >> 63} }

// Pow10 returns 10^n for n in [0, 38].
func Pow10(n int) Int { return powersOfTen[n] }

var powersOfTen = func() (p [39]Int) {
	p[0] = From64(1)
	for i := 1; i < len(p); i++ {
		p[i] = p[i-1].Mul(From64(10))
	}
	return p
}()

// Int64 returns the low 64 bits.
func (a Int) Int64() int64 { return int64(a.Lo) }

// IsInt64 reports whether Int64 loses nothing.
func (a Int) IsInt64() bool { return a.Hi == int64(a.Lo)>>63 }

// IsZero reports whether a is 0.
func (a Int) IsZero() bool { return a == Int{} }

// Less reports whether a < b.
func (a Int) Less(b Int) bool { return a.Hi < b.Hi || a.Hi == b.Hi && a.Lo < b.Lo }

// Cmp returns -1, 0 or 1.
func (a Int) Cmp(b Int) int {
	switch {
	case a == b:
		return 0
	case a.Less(b):
		return -1
	}
	return 1
}

// Add wraps around, as do Sub, Neg and Mul.
func (a Int) Add(b Int) Int {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	return Int{lo, a.Hi + b.Hi + int64(carry)}
}

// Sub returns a - b.
func (a Int) Sub(b Int) Int {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	return Int{lo, a.Hi - b.Hi - int64(borrow)}
}

// Neg returns -a.
func (a Int) Neg() Int { return Int{}.Sub(a) }

// Mul returns a * b.
func (a Int) Mul(b Int) Int {
	hi, lo := bits.Mul64(a.Lo, b.Lo)
	return Int{lo, int64(hi) + a.Hi*int64(b.Lo) + int64(a.Lo)*b.Hi}
}

// ShiftLeft takes a count below 128.
func (a Int) ShiftLeft(count uint) Int {
	if count >= 64 {
		return Int{Hi: int64(a.Lo << (count - 64))}
	}
	return Int{a.Lo << count, a.Hi<<count | int64(a.Lo>>(64-count))}
}

// ShiftRight takes a count below 128, and keeps the sign.
func (a Int) ShiftRight(count uint) Int {
	if count >= 64 {
		return From64(a.Hi >> (count - 64))
	}
	return Int{a.Lo>>count | uint64(a.Hi)<<(64-count), a.Hi >> count}
}

// AddOverflows reports whether Add wraps.
func (a Int) AddOverflows(b Int) bool {
	sum := a.Add(b)
	return (a.Hi^sum.Hi)&(b.Hi^sum.Hi) < 0
}

// SubOverflows reports whether Sub wraps.
func (a Int) SubOverflows(b Int) bool { return (a.Hi^b.Hi)&(a.Hi^a.Sub(b).Hi) < 0 }

// MulOverflows reports whether Mul wraps.
func (a Int) MulOverflows(b Int) bool {
	if a.IsInt64() && b.IsInt64() || a.IsZero() {
		return false
	}
	if a == From64(-1) {
		return b == Min
	}
	quotient, _ := a.Mul(b).DivRem(a)
	return quotient != b
}

// magnitude is |a|, to be read as unsigned.
func (a Int) magnitude() Int {
	if a.Hi < 0 {
		return a.Neg()
	}
	return a
}

// DivRem divides, truncating towards zero. Both results are 0 if b is.
func (a Int) DivRem(b Int) (quotient, remainder Int) {
	if b.IsZero() {
		return Int{}, Int{}
	}
	quotient = divideUnsigned(a.magnitude(), b.magnitude())
	if (a.Hi < 0) != (b.Hi < 0) {
		quotient = quotient.Neg()
	}
	return quotient, a.Sub(quotient.Mul(b))
}

func divideUnsigned(n, d Int) Int {
	nHi, dHi := uint64(n.Hi), uint64(d.Hi)
	if dHi == 0 {
		lo, _ := bits.Div64(nHi%d.Lo, n.Lo, d.Lo)
		return Int{lo, int64(nHi / d.Lo)}
	}
	// Dividing by the top 64 bits of d gives the quotient or one more.
	shift := uint(bits.LeadingZeros64(dHi))
	guess, _ := bits.Div64(nHi>>1, nHi<<63|n.Lo>>1, dHi<<shift|d.Lo>>(64-shift))
	guess = max(guess>>(63-shift), 1) - 1
	rest := n.Sub(d.Mul(Int{Lo: guess}))
	if uint64(rest.Hi) > dHi || uint64(rest.Hi) == dHi && rest.Lo >= d.Lo {
		guess++
	}
	return Int{Lo: guess}
}

// Float64 rounds each half on its own, as DuckDB and the device library do.
func (a Int) Float64() float64 {
	if a.IsInt64() {
		return float64(a.Int64())
	}
	if a.Hi == -1 {
		return -float64(^a.Lo) - 1
	}
	return float64(a.Lo) + float64(float64(a.Hi)*0x1p64)
}

// FromFloat64 truncates f. It returns 0 for NaN and beyond the range of an Int.
func FromFloat64(f float64) Int {
	size := math.Abs(f)
	if !(size < 0x1p127) {
		return Int{}
	}
	high := int64(size / 0x1p64)
	v := Int{uint64(size - float64(high)*0x1p64), high}
	if f < 0 {
		return v.Neg()
	}
	return v
}

// Big returns a as a big.Int.
func (a Int) Big() *big.Int {
	v := big.NewInt(a.Hi)
	return v.Lsh(v, 64).Add(v, new(big.Int).SetUint64(a.Lo))
}

// FromBig narrows v, and reports whether it fits.
func FromBig(v *big.Int) (Int, bool) {
	hi := new(big.Int).Rsh(v, 64)
	lo := new(big.Int).And(v, new(big.Int).SetUint64(math.MaxUint64))
	return Int{lo.Uint64(), hi.Int64()}, hi.IsInt64()
}

// FromBigEndian reads a signed integer of any length, and reports whether it fits.
func FromBigEndian(b []byte) (Int, bool) {
	var v Int
	if len(b) > 0 && b[0] >= 0x80 {
		v = From64(-1)
	}
	for _, next := range b {
		if top := v.Hi >> 55; top != 0 && top != -1 {
			return Int{}, false
		}
		v = Int{v.Lo<<8 | uint64(next), v.Hi<<8 | int64(v.Lo>>56)}
	}
	return v, true
}

// Append appends a in decimal.
func (a Int) Append(dst []byte) []byte {
	if a.IsInt64() {
		return strconv.AppendInt(dst, a.Int64(), 10)
	}
	return a.Big().Append(dst, 10)
}

func (a Int) String() string { return string(a.Append(nil)) }
