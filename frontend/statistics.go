package frontend

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

var (
	trailingComment = regexp.MustCompile(`^[ \t,);]*--(.*)`)
	note            = regexp.MustCompile(`(\w+)=("[^"]*"|\S+)`)
)

// notesAfter reads the name=value pairs of a comment that follows an offset in a statement.
// A comment may say anything, so what cannot be read is ignored.
func notesAfter(s *Statement, offset int) map[string]string {
	notes := map[string]string{}
	if comment := trailingComment.FindStringSubmatch(s.File.Text[s.offset+max(offset, 0):]); comment != nil {
		for _, pair := range note.FindAllStringSubmatch(comment[1], -1) {
			notes[pair[1]] = strings.Trim(pair[2], `"`)
		}
	}
	return notes
}

func count(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return max(n, 0)
}

func statisticsOf(notes map[string]string, t ir.Type) ir.Statistics {
	return ir.ParseStatistics(t, notes["min"], notes["max"], count(notes["distinct"]))
}
