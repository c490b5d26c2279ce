// Package gotype reads the names of Go types that users write in the comments of SQL files.
package gotype

import (
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"strconv"
	"strings"
)

// Kind is the form of a Type.
type Kind int

// The forms: Name or Path.Name, *Element, []Element, [Length]Element and map[Key]Element.
const (
	Named Kind = iota
	Pointer
	Slice
	Array
	Map
)

// Type is a Go type as it was written. Nothing has checked that it exists.
type Type struct {
	Kind Kind
	// Path is empty for a type of the generated package, or of the language.
	Path, Name   string
	Length       int
	Key, Element *Type
	// Text is the whole spelling.
	Text string
}

const longest = 500

var (
	arrayStart = regexp.MustCompile(`^\[(\d{1,6})\]`)
	importPath = regexp.MustCompile(`^\w[-\w.~+]*(/\w[-\w.~+]*)*$`)

	errMalformed = errors.New("write a Go type such as UserID, []Tag, *Payload or example.com/ids.UserID, with no spaces")
)

// Parse reads a type. One of another package has its whole import path before it.
func Parse(text string) (*Type, error) {
	if len(text) > longest {
		return nil, fmt.Errorf("a Go type may have %d characters", longest)
	}
	t, rest, err := parse(text)
	if err == nil && rest != "" {
		err = errMalformed
	}
	return t, err
}

func parse(text string) (t *Type, rest string, err error) {
	t = &Type{}
	length := arrayStart.FindStringSubmatch(text)
	switch {
	case strings.HasPrefix(text, "*"):
		t.Kind, rest = Pointer, text[len("*"):]
	case strings.HasPrefix(text, "[]"):
		t.Kind, rest = Slice, text[len("[]"):]
	case length != nil:
		t.Kind, rest = Array, text[len(length[0]):]
		t.Length, _ = strconv.Atoi(length[1]) // the pattern has checked it
	case strings.HasPrefix(text, "map["):
		t.Kind = Map
		t.Key, rest, err = parse(text[len("map["):])
		if err != nil || rest == "" {
			return nil, "", errMalformed
		}
		rest = rest[len("]"):]
	default:
		return parseNamed(text)
	}
	t.Element, rest, err = parse(rest)
	t.Text = text[:len(text)-len(rest)]
	return t, rest, err
}

func parseNamed(text string) (t *Type, rest string, err error) {
	spelled, _, _ := strings.Cut(text, "]")
	dot := strings.LastIndexByte(spelled, '.')
	t = &Type{Path: spelled[:max(dot, 0)], Name: spelled[dot+1:], Text: spelled}
	switch {
	case !token.IsIdentifier(t.Name) || t.Name == "_" || dot >= 0 && !importPath.MatchString(t.Path):
		return nil, "", errMalformed
	case dot >= 0 && !token.IsExported(t.Name):
		return nil, "", fmt.Errorf("%s does not export %s", t.Path, t.Name)
	}
	return t, text[len(spelled):], nil
}

// Names returns the named types that t is made of.
func (t *Type) Names() []*Type {
	switch t.Kind {
	case Named:
		return []*Type{t}
	case Map:
		return append(t.Key.Names(), t.Element.Names()...)
	}
	return t.Element.Names()
}

// SliceOf returns []t.
func SliceOf(t *Type) *Type { return &Type{Kind: Slice, Element: t, Text: "[]" + t.Text} }
