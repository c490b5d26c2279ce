package gogen

import (
	"go/build/constraint"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gqc-dev/gqc/internal/base/escape"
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
func FieldNames(names []string) []string {
	fields := make([]string, len(names))
	for i, name := range names {
		fields[i] = Exported(name)
	}
	return numberRepeats(fields)
}

// jsonNames returns distinct keys for JSON: SQL's names where they can be, and else Go's.
func jsonNames(names, fields []string) []string {
	keys := slices.Clone(names)
	seen := map[string]bool{}
	for i, name := range names {
		if !isJSONName(name) || seen[name] {
			keys[i] = fields[i]
		}
		seen[name] = true
	}
	return numberRepeats(keys)
}

// numberRepeats never takes the name that a later one has already.
func numberRepeats(names []string) []string {
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	distinct := slices.Clone(names)
	lastNumber := map[string]int{}
	for i, name := range names {
		lastNumber[name]++
		if lastNumber[name] == 1 {
			continue
		}
		for taken[name+strconv.Itoa(lastNumber[name])] {
			lastNumber[name]++
		}
		distinct[i] = name + strconv.Itoa(lastNumber[name])
		taken[distinct[i]] = true
	}
	return distinct
}

// isJSONName reports whether encoding/json takes name in a tag.
func isJSONName(name string) bool {
	return name != "" && name != "-" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

// commentText escapes what Go does not allow in a line comment, and what could mislead its reader.
func commentText(line string) string {
	line = escape.Text(strings.TrimRight(line, " \t\r\n"))
	line = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\ufeff", `\ufeff`).Replace(line)
	if constraint.IsPlusBuild("// " + line) { // gofmt would make it the file's build constraint
		return strings.Replace(line, "+", "+ ", 1)
	}
	return line
}

var plurals = []struct{ ending, singular string }{
	{"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"eries", "eries"}, {"ovies", "ovie"}, {"ookies", "ookie"}, {"aches", "ache"},
	{"ies", "y"}, {"sses", "ss"}, {"tuses", "tus"}, {"xes", "x"}, {"ches", "ch"}, {"shes", "sh"}, {"s", ""},
}

// singular undoes the regular plurals of English, at the end of an exported name.
func singular(name string) string {
	const shortestStem = 2 // so that Os and Ms stay
	for _, plural := range plurals {
		stem, found := strings.CutSuffix(name, plural.ending)
		lastWord := stem[max(strings.LastIndexFunc(stem, unicode.IsUpper), 0):] + plural.singular
		if found && len(lastWord) >= shortestStem {
			return stem + plural.singular
		}
	}
	return name
}
