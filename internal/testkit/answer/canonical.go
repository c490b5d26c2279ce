package answer

import (
	"slices"
	"strconv"
	"strings"
)

// Canonical spells equal values alike, and sorts the rows unless they are ordered. Quotes stay only
// where they are needed, and a zero or a NaN loses its sign.
func (a Answer) Canonical(ordered bool) Answer {
	rows := make([]string, len(a.Rows))
	for i, row := range a.Rows {
		fields := split(row, ',')
		for j, field := range fields {
			if len(field) > 2 && field[0] == '"' && !strings.ContainsAny(field[1:len(field)-1], "\",\n") {
				field = field[1 : len(field)-1]
			}
			fields[j] = canonicalFloat(a.Types[j], field)
		}
		rows[i] = strings.Join(fields, ",")
	}
	if !ordered {
		slices.Sort(rows)
	}
	return Answer{a.Types, rows}
}

var floatBits = map[string]int{"FLOAT": 32, "DOUBLE": 64}

func canonicalFloat(sqlType, field string) string {
	bits := floatBits[sqlType]
	if bits == 0 {
		return canonicalNested(sqlType, field)
	}
	f, err := strconv.ParseFloat(strings.Replace(field, "-nan", "nan", 1), bits)
	if err != nil {
		return field
	}
	return strconv.FormatFloat(f+0, 'g', -1, bits)
}
