package coding

import "github.com/gqc-dev/gqc/internal/scalar/text"

// AppendTranslated appends s, with each character that is in from replaced by the one at the same place in to, or by none if to is too short.
//
//gqc:device
func AppendTranslated(dst []byte, s, from, to string, watch *text.Watch) []byte {
	for start := 0; start < len(s) && !watch.Stops(len(from)); {
		end := characterEnd(s, start)
		place := placeOf(s[start:end], from)
		if place < 0 {
			dst = append(dst, s[start:end]...)
		} else {
			dst = append(dst, characterAt(to, place)...)
		}
		start = end
	}
	return dst
}

func isContinuation(b byte) bool { return b&0xc0 == 0x80 }

func characterEnd(s string, start int) int {
	end := start + 1
	for end < len(s) && isContinuation(s[end]) {
		end++
	}
	return end
}

// placeOf counts the characters of a set before the first that is the one sought, or is -1.
func placeOf(sought, set string) int {
	place := 0
	for i := range len(set) {
		if set[i] == sought[0] && set[i:characterEnd(set, i)] == sought {
			return place
		}
		if !isContinuation(set[i]) {
			place++
		}
	}
	return -1
}

func characterAt(s string, place int) string {
	start := 0
	for ; place > 0 && start < len(s); place-- {
		start = characterEnd(s, start)
	}
	return s[start:min(characterEnd(s, start), len(s))]
}
