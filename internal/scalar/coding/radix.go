// Package coding turns bytes into digits and back, and into digests. The device library's part is generated from it.
package coding

// AppendDigits spells the bits of s, so many to a digit, from the highest on. Zeros fill the last digit up.
// A digit that the alphabet lacks is left out.
//
//gqc:device
func AppendDigits(dst []byte, s string, width int64, alphabet string) []byte {
	width = min(max(width, 1), 8)
	var pending, held int64
	for i := 0; i < len(s) || held > 0; {
		if held < width {
			pending <<= 8
			if i < len(s) {
				pending |= int64(s[i])
			} else {
				pending, held = pending>>(8-width+held), width-8
			}
			i, held = i+1, held+8
		}
		held -= width
		if digit := pending >> held; digit < int64(len(alphabet)) {
			dst = append(dst, alphabet[digit])
		}
		pending &= 1<<held - 1
	}
	return dst
}

// AppendBytes is the inverse of AppendDigits. values has that of each digit, at the digit's code.
// Bits that do not make a whole byte are dropped.
//
//gqc:device
func AppendBytes(dst []byte, digits string, width int64, values string) []byte {
	width = min(max(width, 1), 8)
	var pending, held int64
	for i := range len(digits) {
		pending, held = pending<<width, held+width
		if code := int(digits[i]); code < len(values) {
			pending |= int64(values[code])
		}
		if held >= 8 {
			held -= 8
			dst = append(dst, byte(pending>>held))
		}
	}
	return dst
}
