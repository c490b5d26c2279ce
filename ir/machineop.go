package ir

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// The pure ops on the bits and bytes of values, which Go has and SQL has not.
const (
	// These take their i64s as unsigned.
	OpDivUnsigned   Op = firstMachineOp + iota // 0 if the divisor is 0
	OpRemUnsigned                              // likewise
	OpMulHigh                                  // the upper half of the product
	OpShiftUnsigned                            // to the right, by a count modulo 64
	OpOnesCount
	OpBitLength
	OpReverseBytes

	// These turn a double, or the nearest single, into its bits and back.
	OpDoubleBits
	OpBitsDouble
	OpSingleBits
	OpBitsSingle

	OpFMA // x times y plus z, rounded once

	OpByteAt   // for s, i: the byte at that offset, or 0 if there is none
	OpWordAt   // for s, i: the little-endian word at 8 times that offset, or 0 unless s has all of it
	OpSignedAt // for s, i, width: the little-endian integer of 1, 2, 4 or 8 bytes at that offset, or 0 unless s has all of it
	OpBetween  // for s, from, to: the bytes whose offset is in [from, to)

	firstNestedOp
)

var machineOps = map[Op]OpInfo{
	OpDivUnsigned:   ofWords("div.unsigned", DivUnsigned).costly(),
	OpRemUnsigned:   ofWords("rem.unsigned", RemUnsigned).costly(),
	OpMulHigh:       ofWords("mul.high", MulHigh),
	OpShiftUnsigned: ofWords("shift.unsigned", ShiftUnsigned),
	OpOnesCount:     ofWord("ones.count", bits.OnesCount64),
	OpBitLength:     ofWord("bit.length", bits.Len64),
	OpReverseBytes:  ofWord("reverse.bytes", func(x uint64) int { return int(bits.ReverseBytes64(x)) }),

	OpDoubleBits: fixed("double.bits", I64, F64).computedBy(func(x, _, _ Const) Const { return IntConst(x.Int()) }),
	OpBitsDouble: fixed("bits.double", F64, I64).computedBy(func(x, _, _ Const) Const { return FloatConst(x.Float()) }),
	OpSingleBits: fixed("single.bits", I64, F64).computedBy(func(x, _, _ Const) Const {
		return IntConst(int64(math.Float32bits(float32(x.Float()))))
	}),
	OpBitsSingle: fixed("bits.single", F64, I64).computedBy(func(x, _, _ Const) Const {
		return FloatConst(float64(math.Float32frombits(uint32(x.Int()))))
	}),

	OpFMA: fixed("fma", F64, F64, F64, F64).computedBy(func(x, y, z Const) Const { return FloatConst(math.FMA(x.Float(), y.Float(), z.Float())) }),

	OpByteAt: fixed("byte.at", I64, Str, I64).computedBy(func(s, i, _ Const) Const { return IntConst(ByteAt(s.Str, i.Int())) }),
	OpWordAt: fixed("word.at", I64, Str, I64).computedBy(func(s, i, _ Const) Const { return IntConst(WordAt(s.Str, i.Int())) }),
	OpSignedAt: fixed("signed.at", I64, Str, I64, I64).computedBy(func(s, i, width Const) Const {
		return IntConst(SignedAt(s.Str, i.Int(), width.Int()))
	}),
	OpBetween: fixed("bytes.between", Str, Str, I64, I64).computedBy(func(s, from, to Const) Const {
		return StrConst(Between(s.Str, from.Int(), to.Int()))
	}),
}

func ofWords(name string, f func(x, y int64) int64) OpInfo {
	return fixed(name, I64, I64, I64).computedBy(func(x, y, _ Const) Const { return IntConst(f(x.Int(), y.Int())) })
}

func ofWord(name string, f func(uint64) int) OpInfo {
	return fixed(name, I64, I64).computedBy(func(x, _, _ Const) Const { return IntConst(int64(f(x.Bits.Lo))) })
}

// DivUnsigned is the div.unsigned op.
func DivUnsigned(x, y int64) int64 {
	if y == 0 {
		return 0
	}
	return int64(uint64(x) / uint64(y))
}

// RemUnsigned is the rem.unsigned op.
func RemUnsigned(x, y int64) int64 {
	if y == 0 {
		return 0
	}
	return int64(uint64(x) % uint64(y))
}

// MulHigh is the mul.high op.
func MulHigh(x, y int64) int64 {
	high, _ := bits.Mul64(uint64(x), uint64(y))
	return int64(high)
}

// ShiftUnsigned is the shift.unsigned op.
func ShiftUnsigned(x, count int64) int64 { return int64(uint64(x) >> (count & 63)) }

// ByteAt is the byte.at op.
func ByteAt(s string, i int64) int64 {
	if uint64(i) >= uint64(len(s)) {
		return 0
	}
	return int64(s[i])
}

// WordAt is the word.at op.
func WordAt(s string, i int64) int64 {
	if uint64(i) >= uint64(len(s)/8) {
		return 0
	}
	return int64(binary.LittleEndian.Uint64([]byte(s[8*i : 8*i+8])))
}

// SignedAt is the signed.at op.
func SignedAt(s string, i, width int64) int64 {
	if uint64(i) > uint64(len(s)) || width > int64(len(s))-i {
		return 0
	}
	switch width {
	case 1:
		return int64(int8(s[i]))
	case 2:
		return int64(int16(binary.LittleEndian.Uint16([]byte(s[i : i+2]))))
	case 4:
		return int64(int32(binary.LittleEndian.Uint32([]byte(s[i : i+4]))))
	case 8:
		return int64(binary.LittleEndian.Uint64([]byte(s[i : i+8])))
	}
	return 0
}

// Between is the bytes.between op.
func Between(s string, from, to int64) string {
	to = min(max(to, 0), int64(len(s)))
	return s[min(max(from, 0), to):to]
}

// Chosen returns which of so many values a choose op takes.
func Chosen(index int64, count int) int { return int(min(uint64(index), uint64(count-1))) }
