package parquet

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

func TestRunsOfEveryWidthAreDecodedAndSkipped(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for width := uint(1); width <= 32; width++ {
		want := make([]int32, 160)
		packed := make([]byte, 20*width)
		for i := range want {
			want[i] = int32(random.Uint32() >> (32 - width))
			for bit := range width {
				place := uint(i)*width + bit
				packed[place/8] |= byte(want[i]>>bit&1) << (place % 8)
			}
		}
		runs := append([]byte{11 << 1, 1}, make([]byte, (width-1)/8)...)
		runs = append(append(runs, 20<<1|1), packed...)
		want = append(slices.Repeat([]int32{1}, 11), want...)
		for _, skipped := range []int{0, 5, 11, 30, 170} {
			d, got := runDecoder{bytes: runs, width: width}, make([]int32, len(want)-skipped)
			if d.skip(skipped) != nil || d.decode(got) != nil || !slices.Equal(got, want[skipped:]) || d.skip(1) == nil {
				t.Errorf("after %d values of %d bits come %v, want %v", skipped, width, got, want[skipped:])
			}
		}
	}
}

func TestACodeBeyondTheDictionaryIsFoundAnywhere(t *testing.T) {
	for place := range 19 {
		for code, want := range map[int32]bool{0: true, 6: true, 7: false, 1<<31 - 1: false, -1: false, -1 << 31: false} {
			codes := slices.Repeat([]int32{6}, 19)
			codes[place] = code
			if allBelow(codes, 7) != want {
				t.Errorf("whether %v are below 7 should be %t", codes, want)
			}
		}
	}
}

func TestBooleansThatEndBeforeTheirRowsAreDamage(t *testing.T) {
	threeTrue := []byte{2, 0, 0, 0, 3 << 1, 1}
	scratch := &Scratch{Account: (&memory.Ledger{Limit: 1 << 10}).Open()}
	plain, err := unpackBooleans(Body{Levels: []byte{1<<1 | 1, 0b10101}, Values: threeTrue, defined: 1}, 5, scratch)
	if err != nil || !slices.Equal(plain, []byte{0b111}) {
		t.Errorf("with two NULLs among five rows: %b, %v", plain, err)
	}
	for _, levels := range [][]byte{nil, {1<<1 | 1, 0b10111}} {
		if _, err := unpackBooleans(Body{Levels: levels, Values: threeTrue, defined: 1}, 5, scratch); !errors.Is(err, ErrBadRuns) {
			t.Errorf("with the levels %b: %v", levels, err)
		}
	}
}
