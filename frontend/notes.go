package frontend

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// quotedText is in Go's quotes.
const quotedText = `"(?:[^"\\]|\\.)*"`

var (
	trailingComment = regexp.MustCompile(`^[ \t,);]*--(.*)`)
	notePair        = regexp.MustCompile(`(\w+)=((?:` + quotedText + `|\S)*)`)
)

// note is a part of a comment, and its offset in the file.
type note struct {
	text   string
	offset int
}

func (n note) part(from, to int) note { return note{n.text[from:to], n.offset + from} }

// notesAfter reads the name=value pairs of a comment that follows an offset in a statement.
// A comment may say anything, so what is no such pair is ignored.
func notesAfter(s *Statement, offset int) map[string]note {
	notes := map[string]note{}
	rest := note{s.File.Text, 0}.part(s.offset+max(offset, 0), len(s.File.Text))
	if place := trailingComment.FindStringSubmatchIndex(rest.text); place != nil {
		comment := rest.part(place[2], place[3])
		for _, pair := range notePair.FindAllStringSubmatchIndex(comment.text, -1) {
			notes[comment.text[pair[2]:pair[3]]] = comment.part(pair[4], pair[5])
		}
	}
	return notes
}

// wholeNumber is 0 for a note that is missing, negative or no number.
func wholeNumber(written note) int64 {
	n, _ := strconv.ParseInt(strings.Trim(written.text, `"`), 10, 64)
	return max(n, 0)
}

func statisticsOf(notes map[string]note, t ir.Type) ir.Statistics {
	return ir.ParseStatistics(t, strings.Trim(notes["min"].text, `"`), strings.Trim(notes["max"].text, `"`), wholeNumber(notes["distinct"]))
}
