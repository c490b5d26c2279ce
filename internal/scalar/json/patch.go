package json

import "github.com/gqc-dev/gqc/internal/scalar/text"

// MaxPatchDepth is how many objects of a patch may lie one within another. docs/sql-json.md states it.
const MaxPatchDepth = 16

// PatchTooDeep ends what AppendPatched appends for a deeper one. It is no byte of UTF-8.
const PatchTooDeep = 0xfe

// AppendPatched appends a document with a merge patch applied, both of which are minified. It follows RFC 7396, except that
// the patch stays as it is, nulls and all, unless the document is an object. The members that a patch leaves alone come first.
//
//gqc:device
func AppendPatched(dst []byte, doc, patch string, watch *text.Watch) []byte {
	if byteAt(doc, 0) != '{' || byteAt(patch, 0) != '{' {
		return putPart(dst, patch, 0, len(patch))
	}
	// originals has where the value starts in the document that each open object of the patch is applied to, or else Missing.
	var originals [MaxPatchDepth]int32
	depth, original, hasMember := 0, 0, false
	for at := 0; 0 <= at && at < len(patch) && !watch.Stops(len(doc)); {
		switch c := byteAt(patch, at); {
		case c == '{' && depth == MaxPatchDepth:
			return put(dst, PatchTooDeep)
		case c == '{':
			originals[depth] = int32(original)
			dst, hasMember = appendUnpatched(put(dst, '{'), doc, original, patch, at, watch)
			depth++
			at++
		case c == ',':
			at++
		case c == '"':
			key := at
			at = following(patch, key)
			if byteAt(patch, at) == 'n' && byteAt(patch, at+1) == 'u' {
				at += len("null")
				continue
			}
			end := End(patch, at)
			if byteAt(patch, at) == '{' {
				end = at
				original = namesake(doc, int(originals[depth-1]), patch, key)
			}
			dst = appendMember(dst, patch, key, end, hasMember)
			at, hasMember = max(end, key+1), true
		case depth == 1:
			return put(dst, '}')
		default:
			dst, hasMember = put(dst, '}'), true
			depth--
			at++
		}
	}
	return dst
}

// appendUnpatched appends the members of an object that one in the patch lacks.
func appendUnpatched(dst []byte, doc string, object int, patch string, patching int, watch *text.Watch) (_ []byte, hasMember bool) {
	for key := firstKey(doc, object); key >= 0 && !watch.Stops(len(patch)); {
		end := End(doc, following(doc, key))
		if namesake(patch, patching, doc, key) < 0 {
			dst, hasMember = appendMember(dst, doc, key, end, hasMember), true
		}
		key = Next(doc, max(end, key+1))
	}
	return dst, hasMember
}

func appendMember(dst []byte, s string, from, to int, followsOne bool) []byte {
	if followsOne {
		dst = put(dst, ',')
	}
	return putPart(dst, s, from, max(from, to))
}

// firstKey returns -1 unless an object with members starts at a place.
func firstKey(s string, at int) int {
	if byteAt(s, at) != '{' {
		return -1
	}
	return Next(s, at+1)
}

// namesake returns where the value starts of an object's member whose key is spelled as the one at a place in another text.
func namesake(s string, object int, other string, key int) int {
	wanted := other[key:End(other, key)]
	for at := firstKey(s, object); at >= 0; {
		end := End(s, at)
		value := Next(s, end)
		if value < 0 || s[at:end] == wanted {
			return value
		}
		at = following(s, value)
	}
	return Missing
}
