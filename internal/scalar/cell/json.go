package cell

import "github.com/gqc-dev/gqc/internal/scalar/json"

// SkipGap returns the first place, from one on, that has neither a space nor a comma. Those lie between a JSON file's records.
//
//gqc:device
func SkipGap(s string, at int) int {
	for at < len(s) && (s[at] <= ' ' || s[at] == ',') {
		at++
	}
	return at
}

// JSONText returns the text that a kind of rule reads of the value at a place, which is negative for a missing one.
// If mustSpell is set, that is not it, and AppendJSONText gives it.
//
//gqc:device
func JSONText(kind int, s string, at int) (text string, isNull, mustSpell bool) {
	switch {
	case at < 0 || at >= len(s) || s[at] == 'n' && at+1 < len(s) && s[at+1] == 'u':
		return "", true, false
	case kind != Text && kind != Document && s[at] != '"':
		return s[at:json.End(s, at)], false, false
	}
	from, to, stands := json.AsItStands(s, at, styleFor(kind))
	if !stands || to > len(s) {
		return "", false, true
	}
	return s[from:to], false, false
}

// AppendJSONText is for a value that JSONText says must be spelled.
//
//gqc:device
func AppendJSONText(dst []byte, kind int, s string, at int) []byte {
	return json.AppendMinified(dst, s, at, styleFor(kind))
}

func styleFor(kind int) int {
	if kind == Document {
		return 0
	}
	return json.Unquoted
}
