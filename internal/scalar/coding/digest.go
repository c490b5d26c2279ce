package coding

import (
	"math"
	"math/bits"
)

// Digest is the words of one, each with its highest byte first. Those beyond its size are zero.
type Digest [8]uint32

// The sizes of the digests, in words.
const MD5Words, SHA1Words, SHA256Words = 4, 5, 8

// Bytes returns those of the first words.
func (d Digest) Bytes(words int) (all []byte) {
	for _, word := range d[:words] {
		all = append(all, byte(word>>24), byte(word>>16), byte(word>>8), byte(word))
	}
	return all
}

const blockBytes = 64

// paddedSize leaves room for a byte that marks the end of s, and for eight that count its bits.
func paddedSize(s string) int { return (len(s) + 8 + blockBytes) &^ (blockBytes - 1) }

// wordAt reads four bytes of s, highest first, as if the mark and then zeros came after it.
func wordAt(s string, at int) uint32 {
	if at+4 <= len(s) {
		return uint32(s[at])<<24 | uint32(s[at+1])<<16 | uint32(s[at+2])<<8 | uint32(s[at+3])
	}
	word := uint32(0)
	for i := at; i < at+4; i++ {
		word <<= 8
		if i < len(s) {
			word |= uint32(s[i])
		} else if i == len(s) {
			word |= 0x80
		}
	}
	return word
}

// md5Word reads the padded message as MD5 does, with the lowest bytes first.
func md5Word(s string, at int) uint32 {
	if fromCount := at - (paddedSize(s) - 8); fromCount >= 0 {
		return uint32(uint64(len(s)) * 8 >> (8 * fromCount))
	}
	return bits.ReverseBytes32(wordAt(s, at))
}

// shaWord reads it as SHA does, with the highest first.
func shaWord(s string, at int) uint32 {
	if toLast := paddedSize(s) - 4 - at; toLast < 8 {
		return uint32(uint64(len(s)) * 8 >> (8 * toLast))
	}
	return wordAt(s, at)
}

var (
	md5Turns = [16]int{7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21}
	sines    = func() (all [64]uint32) {
		for i := range all {
			all[i] = uint32(int64(math.Abs(math.Sin(float64(i+1))) * 0x1p32))
		}
		return all
	}()
)

// MD5 is the digest of RFC 1321.
//
//gqc:device
func MD5(s string) Digest {
	h := [4]uint32{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}
	for block := 0; block < paddedSize(s); block += blockBytes {
		a, b, c, d := h[0], h[1], h[2], h[3]
		for i := range 64 {
			var mixed uint32
			var word int
			switch i / 16 {
			case 0:
				mixed, word = b&c|^b&d, i
			case 1:
				mixed, word = d&b|^d&c, 5*i+1
			case 2:
				mixed, word = b^c^d, 3*i+5
			default:
				mixed, word = c^(b|^d), 7*i
			}
			mixed += a + sines[i] + md5Word(s, block+4*(word&15))
			a, b, c, d = d, b+bits.RotateLeft32(mixed, md5Turns[i/16*4+i&3]), b, c
		}
		h = [4]uint32{h[0] + a, h[1] + b, h[2] + c, h[3] + d}
	}
	return Digest{bits.ReverseBytes32(h[0]), bits.ReverseBytes32(h[1]), bits.ReverseBytes32(h[2]), bits.ReverseBytes32(h[3])}
}

// schedule is the last sixteen words that SHA has taken in. They move along, so that a GPU keeps them in registers.
type schedule [16]uint32

func (w schedule) then(next uint32) schedule {
	return schedule{w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14], w[15], next}
}

// SHA1 is that digest of FIPS 180-4.
//
//gqc:device
func SHA1(s string) Digest {
	h := Digest{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}
	for block := 0; block < paddedSize(s); block += blockBytes {
		a, b, c, d, e := h[0], h[1], h[2], h[3], h[4]
		var w schedule
		for i := range 80 {
			word := bits.RotateLeft32(w[13]^w[8]^w[2]^w[0], 1)
			if i < 16 {
				word = shaWord(s, block+4*i)
			}
			w = w.then(word)
			switch i / 20 {
			case 0:
				word += (b&c | ^b&d) + 0x5a827999
			case 1:
				word += (b ^ c ^ d) + 0x6ed9eba1
			case 2:
				word += (b&c | b&d | c&d) + 0x8f1bbcdc
			default:
				word += (b ^ c ^ d) + 0xca62c1d6
			}
			a, b, c, d, e = bits.RotateLeft32(a, 5)+e+word, a, bits.RotateLeft32(b, 30), c, d
		}
		h = Digest{h[0] + a, h[1] + b, h[2] + c, h[3] + d, h[4] + e}
	}
	return h
}

// cubeRoots are the fractions of those of the first primes.
var cubeRoots = func() (all [64]uint32) {
	found := 0
	for n := 2; found < len(all); n++ {
		divisor := 2
		for n%divisor != 0 {
			divisor++
		}
		if divisor == n {
			all[found] = uint32(int64(math.Cbrt(float64(n)) * 0x1p32))
			found++
		}
	}
	return all
}()

func turned(x uint32, right int) uint32 { return x>>right | x<<(32-right) }

// SHA256 is that digest of FIPS 180-4.
//
//gqc:device
func SHA256(s string) Digest {
	sum := Digest{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19}
	for block := 0; block < paddedSize(s); block += blockBytes {
		a, b, c, d, e, f, g, h := sum[0], sum[1], sum[2], sum[3], sum[4], sum[5], sum[6], sum[7]
		var w schedule
		for i := range 64 {
			word := w[0] + (turned(w[1], 7) ^ turned(w[1], 18) ^ w[1]>>3) + w[9] + (turned(w[14], 17) ^ turned(w[14], 19) ^ w[14]>>10)
			if i < 16 {
				word = shaWord(s, block+4*i)
			}
			w = w.then(word)
			first := h + (turned(e, 6) ^ turned(e, 11) ^ turned(e, 25)) + (e&f ^ ^e&g) + cubeRoots[i] + word
			second := (turned(a, 2) ^ turned(a, 13) ^ turned(a, 22)) + (a&b ^ a&c ^ b&c)
			a, b, c, d, e, f, g, h = first+second, a, b, c, d+first, e, f, g
		}
		sum = Digest{sum[0] + a, sum[1] + b, sum[2] + c, sum[3] + d, sum[4] + e, sum[5] + f, sum[6] + g, sum[7] + h}
	}
	return sum
}
