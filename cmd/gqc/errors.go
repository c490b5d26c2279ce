package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/escape"
	"github.com/gqc-dev/gqc/internal/base/localpath"
)

func printError(err error) {
	if _, placed := errors.AsType[frontend.Diagnostics](err); placed {
		fmt.Fprintln(os.Stderr, localpath.Mask(printableError(err)))
	} else {
		fmt.Fprintln(os.Stderr, "gqc:", localpath.Mask(printableError(err)))
	}
}

// printableError escapes the names in an error. It follows the errors inside it, to tell the line
// breaks between them from one in a name, which could pass for a message of gqc's.
func printableError(err error) string {
	text := err.Error()
	switch e := any(err).(type) {
	case frontend.Diagnostic:
		e.File.Name, e.Message = escape.Line(e.File.Name), escape.Line(e.Message)
		return escape.Text(e.Error())
	case interface{ Unwrap() []error }:
		var raw, printable []string
		for _, inner := range e.Unwrap() {
			raw = append(raw, inner.Error())
			printable = append(printable, printableError(inner))
		}
		if text == strings.Join(raw, "\n") {
			return strings.Join(printable, "\n")
		}
	case interface{ Unwrap() error }:
		inner := e.Unwrap()
		if inner != nil && strings.HasSuffix(text, inner.Error()) {
			return escape.Line(strings.TrimSuffix(text, inner.Error())) + printableError(inner)
		}
	}
	return printableMessage(text)
}

// printableMessage gives one line. A message that ends in a line break holds a listing, such as a
// stack or a compiler's log, whose lines are kept and indented.
func printableMessage(text string) string {
	listing, isListing := strings.CutSuffix(text, "\n")
	if !isListing {
		return escape.Line(text)
	}
	return strings.ReplaceAll(escape.Text(listing), "\n", "\n  ")
}
