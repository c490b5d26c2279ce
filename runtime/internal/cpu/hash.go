package cpu

import (
	bytes "encoding/binary"
	"hash/maphash"
	"math/bits"
	"unsafe"

	"github.com/gqc-dev/gqc/internal/int128"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

var textSeed = maphash.MakeSeed()

func mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word^0xd6e8feb86659fd93, 0x9e3779b97f4a7c15)
	return high ^ low
}

func hashInto(hashes []uint64, key vec.Vector) {
	switch key := key.(type) {
	case *vec.Of[bool]:
		for i, v := range key.Values[:len(hashes)] {
			hashes[i] = mix(hashes[i], uint64(vec.Index(v)))
		}
	case *vec.Of[int64]:
		for i, v := range key.Values[:len(hashes)] {
			hashes[i] = mix(hashes[i], uint64(v))
		}
	case *vec.Of[int128.Int]:
		for i, v := range key.Values[:len(hashes)] {
			hashes[i] = mix(mix(hashes[i], v.Lo), uint64(v.Hi))
		}
	case *vec.Of[string]:
		for i, v := range key.Values[:len(hashes)] {
			switch b, n := unsafe.Slice(unsafe.StringData(v), len(v)), len(v); {
			case n > 16 || n == 0:
				hashes[i] = mix(hashes[i], maphash.String(textSeed, v))
			case n >= 8:
				hashes[i] = mix(mix(hashes[i]+uint64(n), bytes.LittleEndian.Uint64(b)), bytes.LittleEndian.Uint64(b[n-8:]))
			case n >= 4:
				hashes[i] = mix(hashes[i]+uint64(n), uint64(bytes.LittleEndian.Uint32(b))<<32|uint64(bytes.LittleEndian.Uint32(b[n-4:])))
			default:
				hashes[i] = mix(hashes[i], uint64(n)<<24|uint64(b[0])<<16|uint64(b[n/2])<<8|uint64(b[n-1]))
			}
		}
	}
}

// sameText spares most strings the call that == makes.
func sameText(a, b string) bool {
	return len(a) == len(b) && (len(a) == 0 || a[0] == b[0] && (len(a) == 1 || a == b))
}
