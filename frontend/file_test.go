package frontend_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/gqc-dev/gqc/frontend"
)

const saved = "-- name: Größe :one\nselect 'é' AS \"a b\";\n\n-- name: Last :many\nSELECT 2 -- with no semicolon"

func encode(t *testing.T, e encoding.Encoding, text string) frontend.File {
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return frontend.File{Name: "q.sql", Text: encoded}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, e := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			statements, err := frontend.Parse(encode(t, e, strings.ReplaceAll(saved, "\n", newline)))
			if err != nil || len(statements) != 2 || statements[0].Name != "Größe" || statements[1].Name != "Last" {
				t.Errorf("%v with %q gave %d statements, %v", e, newline, len(statements), err)
			}
		}
	}
}

func TestOtherEncodingsAreRefused(t *testing.T) {
	for _, e := range []encoding.Encoding{charmap.Windows1252, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)} {
		if _, err := frontend.Parse(encode(t, e, saved)); err == nil || !strings.Contains(err.Error(), "save the file as UTF-8") {
			t.Errorf("%v gave %v", e, err)
		}
	}
}
