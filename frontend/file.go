package frontend

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gqc-dev/gqc/ir"
)

// File is SQL text and the name to report it under. The text is UTF-8, or starts with a byte order mark.
type File struct {
	Name string
	Text string

	// landmarks keep finding a position quick, also in a line of megabytes.
	landmarks *[]landmark
}

type landmark struct {
	offset int
	pos    ir.Pos
}

// decoded returns the file in UTF-8, ready for position.
func (f File) decoded() File {
	if text, _, err := transform.String(unicode.BOMOverride(encoding.Nop.NewDecoder()), f.Text); err == nil {
		f.Text = text
	}
	if !strings.Contains(f.Text, "\n") {
		f.Text = strings.ReplaceAll(f.Text, "\r", "\n")
	}
	const spacing = 256
	marks := []landmark{{0, ir.Pos{Line: 1, Column: 1}}}
	for offset := range f.Text {
		if last := marks[len(marks)-1]; offset >= last.offset+spacing {
			marks = append(marks, landmark{offset, advance(last.pos, f.Text[last.offset:offset])})
		}
	}
	f.landmarks = &marks
	return f
}

func advance(pos ir.Pos, text string) ir.Pos {
	if end := strings.LastIndexByte(text, '\n'); end >= 0 {
		pos, text = ir.Pos{Line: pos.Line + strings.Count(text, "\n"), Column: 1}, text[end+1:]
	}
	pos.Column += utf8.RuneCountInString(text)
	return pos
}

func (f File) position(offset int) ir.Pos {
	offset = min(max(offset, 0), len(f.Text))
	after, _ := slices.BinarySearchFunc(*f.landmarks, offset+1, func(l landmark, offset int) int { return l.offset - offset })
	from := (*f.landmarks)[after-1]
	return advance(from.pos, f.Text[from.offset:offset])
}

// misencoded returns the offset of the first byte that shows a file to be in another encoding, or -1.
func (f File) misencoded() int {
	for offset, r := range f.Text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(f.Text[offset:], string(utf8.RuneError)) {
			return offset
		}
	}
	return -1
}
