package textfile

import (
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Fault is something wrong at a place in a text. Its line is counted only once it is reported.
type Fault struct {
	At int64
	// Column, if set, names the one that it is in.
	Column string
	Err    error
}

// Faultf returns a Fault.
func Faultf(at int, format string, args ...any) error {
	return &Fault{At: int64(at), Err: fmt.Errorf(format, args...)}
}

func (f *Fault) Error() string { return f.Err.Error() }
func (f *Fault) Unwrap() error { return f.Err }

// movedBy turns a fault's place within a text into one within the file. Any other error stays as it is.
func movedBy(err error, offset int64) error {
	if fault, ok := errors.AsType[*Fault](err); ok {
		fault.At += offset
	}
	return err
}

func (c *Content) locate(err error) error { return locate(c.handle, c.coding, err) }

// locate puts a fault's line before it.
func locate(h *store.Handle, c coding, err error) error {
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		return err
	}
	if err := h.Check(); err != nil {
		return err
	}
	line, err := lineAt(h, c, fault.At)
	switch {
	case err != nil:
		return err
	case fault.Column != "":
		return fmt.Errorf("line %d, column %q: %w", line, fault.Column, fault.Err)
	}
	return fmt.Errorf("line %d: %w", line, fault.Err)
}

func tooLong(at int64) error {
	return &Fault{At: at, Err: fmt.Errorf("a record of more than %d MiB starts here, or a quote or a bracket is never closed", MaxRecord>>20)}
}

// Excerpt quotes the start of a value, for a message.
func Excerpt(text string) string {
	const mostRunes = 40
	if runes := []rune(text[:min(len(text), 4*mostRunes+4)]); len(runes) > mostRunes {
		return strconv.Quote(string(runes[:mostRunes])) + "..."
	}
	return strconv.Quote(text)
}

// CheckUTF8 returns a Fault unless a text is that.
func CheckUTF8(text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			return Faultf(at, "the text is not UTF-8: give its encoding, such as encoding = 'windows-1252'")
		}
		at += size
	}
}
