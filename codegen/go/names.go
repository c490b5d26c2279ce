package gogen

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

var initialisms = []string{"API", "HTTP", "ID", "IP", "JSON", "SKU", "SQL", "URL", "UTC", "UUID"}

// Exported turns a SQL name into an exported Go one: order_id into OrderID.
func Exported(name string) string {
	var out []rune
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		if upper := strings.ToUpper(word); slices.Contains(initialisms, upper) {
			letters = []rune(upper)
		}
		out = append(append(out, unicode.ToUpper(letters[0])), letters[1:]...)
	}
	if len(out) == 0 || !unicode.IsUpper(out[0]) {
		return "X" + string(out)
	}
	return string(out)
}

// FieldNames returns distinct exported names. A repeated one gets a number.
func FieldNames(names []string) (fields []string) {
	for _, name := range names {
		field := Exported(name)
		for n := 2; slices.Contains(fields, field); n++ {
			field = fmt.Sprintf("%s%d", Exported(name), n)
		}
		fields = append(fields, field)
	}
	return fields
}

// isJSONName reports whether encoding/json takes name in a tag.
func isJSONName(name string) bool {
	return name != "" && name != "-" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

// commentText drops what Go does not allow in a line comment.
func commentText(line string) string {
	return strings.Map(func(r rune) rune {
		if r == '\ufeff' || unicode.IsControl(r) && r != '\t' {
			return -1
		}
		return r
	}, strings.TrimRight(line, " \t\r\n"))
}
