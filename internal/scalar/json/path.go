package json

// What a step of a path leads to. A path is empty, a JSON pointer, a JSONPath that starts with $, or else one key.
const (
	ToMember = iota
	ToElement
	ToElementFromEnd
	ToMemberOrElement // a number in a pointer
	ToNothing
	ToEachMember
	ToEachElement
	ToEachBelow // the value and all in it; but not the value itself, if the step is the last
	BadStep
)

// Step is a part of a path.
type Step struct {
	To int
	// Key is as the path spells it, in which Escape starts an escape unless it is 0.
	Key    string
	Escape byte
	Index  int
	// End is where the next step starts.
	End int
}

// Unescaped returns the key that a step stands for.
func (s Step) Unescaped() string {
	var key []byte
	for at := 0; at < len(s.Key); {
		var c int
		c, at = keyByte(s.Key, at, s.Escape)
		key = append(key, byte(c))
	}
	return string(key)
}

// FirstStep returns where that of a path starts.
func FirstStep(path string) int {
	if byteAt(path, 0) == '$' {
		return 1
	}
	return 0
}

// ReadStep reads the one that starts at a place.
func ReadStep(path string, at int) Step {
	first := byteAt(path, 0)
	switch {
	case first == '$' && byteAt(path, at) == '.':
		return afterDot(path, at+1)
	case first == '$' && byteAt(path, at) == '[':
		return inBrackets(path, at+1)
	case first == '$':
		return Step{To: BadStep}
	case first == '/' || at > 0:
		return inPointer(path, at+1)
	case until(path, 0, '"', '"') < len(path): // DuckDB takes a key with a quote for a pointer
		return inPointer(path, 0)
	}
	if quotedEnd(path, 0) > len(path) {
		return Step{To: BadStep}
	}
	return byKey(path, '\\', len(path))
}

// until returns the place of the next of two bytes, or the end.
func until(s string, at int, one, other byte) int {
	for at < len(s) && s[at] != one && s[at] != other {
		at++
	}
	return at
}

// quotedEnd returns the place of the next quote that has no backslash, or else the end. It is past that after a lone backslash.
func quotedEnd(path string, at int) int {
	for ; at < len(path) && path[at] != '"'; at++ {
		if path[at] == '\\' {
			at++
		}
	}
	return at
}

func byKey(key string, escape byte, end int) Step {
	switch key {
	case "":
		return Step{To: BadStep}
	case "*":
		return Step{To: ToEachMember, End: end}
	}
	return Step{To: ToMember, Key: key, Escape: escape, End: end}
}

func afterDot(path string, at int) Step {
	first, second := byteAt(path, at), byteAt(path, at+1)
	switch {
	case (first == '*' || first == '.') && second == '*':
		return Step{To: ToEachBelow, End: at + 2}
	case first == '*':
		return Step{To: ToEachMember, End: at + 1}
	case first == '.' && second == '[':
		return Step{To: ToEachBelow, End: at + 1}
	case first == '.' && second == '.':
		return Step{To: BadStep}
	case first == '.' && path[at+1:min(at+4, len(path))] == `"*"`:
		return Step{To: ToEachBelow, End: at + 4}
	case first == '.':
		return Step{To: ToEachBelow, End: at}
	case first != '"':
		end := until(path, at, '.', '[')
		return byKey(path[at:end], 0, end)
	}
	end := quotedEnd(path, at+1)
	if end >= len(path) {
		return Step{To: BadStep}
	}
	return byKey(path[at+1:end], '\\', end+1)
}

func inBrackets(path string, at int) Step {
	first, second := byteAt(path, at), byteAt(path, at+1)
	to := ToElement
	switch {
	case first == '*' && second == ']':
		return Step{To: ToEachElement, End: at + 2}
	case first == '#' && second == ']':
		return Step{To: ToNothing, End: at + 2}
	case first == '#' && second == '-':
		to, at = ToElementFromEnd, at+2
	case first == '-':
		to, at = ToElementFromEnd, at+1
	}
	const mostDigits = 19
	index, end := readIndex(path, at)
	if end == at || end-at > mostDigits || byteAt(path, end) != ']' {
		return Step{To: BadStep}
	}
	if index == 0 {
		to = ToElement
	}
	return Step{To: to, Index: index, End: end + 1}
}

// readIndex takes digits. No array is as long as MaxIndex, so that stands for all greater ones.
func readIndex(path string, at int) (index, end int) {
	for ; isDigit(byteAt(path, at)); at++ {
		index = min(10*index+int(path[at]-'0'), MaxIndex)
	}
	return index, at
}

func inPointer(path string, at int) Step {
	end := until(path, at, '/', '/')
	step := Step{To: ToMember, Key: path[at:end], Escape: '~', End: end}
	for i := at; i < end; i++ {
		if path[i] == '~' && byteAt(path, i+1)|1 != '1' {
			step.To = ToNothing
		}
	}
	index, digitsEnd := readIndex(path, at)
	if digitsEnd == end && end > at && (path[at] != '0' || end == at+1) {
		step.To, step.Index = ToMemberOrElement, index
	}
	return step
}

// keyByte returns the byte that a step's key spells at a place, and the place after it. Past the end it is -1.
func keyByte(key string, at int, escape byte) (c, end int) {
	if at >= len(key) {
		return -1, at
	}
	first, second := key[at], byteAt(key, at+1)
	switch {
	case first != escape:
	case escape == '~' && second == '0':
		return '~', at + 2
	case escape == '~':
		return '/', at + 2
	case escape == '\\' && (second == '"' || second == '\\'):
		return int(second), at + 2
	}
	return int(first), at + 1
}

// isKey reports whether the string that starts at a place in a document is a step's key.
func isKey(doc string, at int, key string, keyEscape byte) bool {
	compared := 0
	for at++; at < len(doc) && doc[at] != '"'; {
		bytes, size := int(doc[at]), 1
		if bytes == '\\' {
			bytes, at = escape(doc, at)
			bytes, size = encode(bytes)
		} else {
			at++
		}
		for ; size > 0; size, bytes = size-1, bytes>>8 {
			var c int
			c, compared = keyByte(key, compared, keyEscape)
			if c != bytes&0xff {
				return false
			}
		}
	}
	return compared == len(key)
}

// What Find returns in place of where a value starts.
const (
	Missing = -1 - iota
	BadPath
	HasWildcard
)

// Find returns where the value starts that a path leads to, from the one at a place. The path is checked even if that is Missing.
//
//gqc:device
func Find(doc string, at int, path string) int {
	if at < 0 || at >= len(doc) {
		at = Missing
	}
	hasWildcard := false
	for next := FirstStep(path); next < len(path); {
		step := ReadStep(path, next)
		if step.To == BadStep {
			return BadPath
		}
		hasWildcard = hasWildcard || step.To >= ToEachMember
		next = step.End

		switch c := byteAt(doc, at); {
		case c == '{' && (step.To == ToMember || step.To == ToMemberOrElement):
			at = member(doc, at, step.Key, step.Escape)
		case c == '[' && step.To == ToElementFromEnd:
			at = element(doc, at, Length(doc, at)-step.Index)
		case c == '[' && (step.To == ToElement || step.To == ToMemberOrElement):
			at = element(doc, at, step.Index)
		default:
			at = Missing
		}
	}
	if hasWildcard {
		return HasWildcard
	}
	return at
}

func member(doc string, object int, key string, keyEscape byte) int {
	for at := Next(doc, object+1); at >= 0; {
		value := following(doc, at)
		if value < 0 || isKey(doc, at, key, keyEscape) {
			return value
		}
		at = following(doc, value)
	}
	return Missing
}

func element(doc string, array, index int) int {
	if index < 0 {
		return Missing
	}
	at := Next(doc, array+1)
	for ; at >= 0 && index > 0; index-- {
		at = following(doc, at)
	}
	return at
}
