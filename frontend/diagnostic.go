package frontend

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/ir"
)

// Diagnostic is one mistake in a File.
type Diagnostic struct {
	File    File
	Pos     ir.Pos
	Message string
	// cause is the error of a table that could not be read.
	cause error
}

// Unwrap returns the error that led to the diagnostic, if one did.
func (d Diagnostic) Unwrap() error { return d.cause }

// Error shows the place, the line and a caret.
func (d Diagnostic) Error() string {
	const context = 100 // characters on either side of the caret
	line := []rune(localpath.Mask(strings.TrimRight(strings.Split(d.File.Text, "\n")[d.Pos.Line-1], "\r")))
	at := min(d.Pos.Column-1, len(line))
	start := max(at-context, 0)
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, string(line[start:at]))
	shown := string(line[start:min(at+context, len(line))])
	return fmt.Sprintf("%s:%s: %s\n  %s\n  %s^", d.File.Name, d.Pos, localpath.Mask(d.Message), shown, indent)
}

// Diagnostics is every mistake that was found.
type Diagnostics []Diagnostic

func (all Diagnostics) Error() string {
	lines := make([]string, len(all))
	for i, d := range all {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns each diagnostic.
func (all Diagnostics) Unwrap() (errs []error) {
	for _, d := range all {
		errs = append(errs, d)
	}
	return errs
}

// Merge joins errors about one file, with its Diagnostics in the order of their places.
func Merge(errs ...error) error {
	var r reporter
	var others []error
	for _, err := range errs {
		if found, ok := errors.AsType[Diagnostics](err); ok {
			r.found = append(r.found, found...)
		} else {
			others = append(others, err)
		}
	}
	return errors.Join(append(others, r.err())...)
}

// reporter collects the mistakes of one file.
type reporter struct {
	file  File
	found Diagnostics
}

// isFull reports whether further mistakes are dropped.
func (r *reporter) isFull() bool { return len(r.found) >= maxDiagnostics }

func (r *reporter) errorAt(pos ir.Pos, format string, args ...any) {
	if r.isFull() {
		return
	}
	problem := fmt.Errorf(format, args...)
	d := Diagnostic{r.file, ir.Pos{Line: max(pos.Line, 1), Column: max(pos.Column, 1)}, problem.Error(), errors.Unwrap(problem)}
	if !slices.ContainsFunc(r.found, func(other Diagnostic) bool { return other.Pos == d.Pos && other.Message == d.Message }) {
		r.found = append(r.found, d)
	}
}

func (r *reporter) err() error {
	if len(r.found) == 0 {
		return nil
	}
	slices.SortStableFunc(r.found, func(a, b Diagnostic) int { return comparePositions(a.Pos, b.Pos) })
	return r.found
}

func comparePositions(a, b ir.Pos) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }

// suggest returns the end of a message that offers the candidate nearest to a misspelt name, if one is near.
func suggest(name string, candidates []string) string {
	best, least := "", math.MaxInt
	lower := strings.ToLower(name)
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		if distance < least && isLikelyTypo(lower, strings.ToLower(candidate), distance) {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// isLikelyTypo allows one edit and another for every four letters after the second, or two letters that changed places.
func isLikelyTypo(typed, meant string, distance int) bool {
	if distance == 2 && len(typed) == len(meant) && len(typed) > 2 {
		a, b := []byte(typed), []byte(meant)
		slices.Sort(a)
		slices.Sort(b)
		if slices.Equal(a, b) {
			return true
		}
	}
	return distance < len(typed) && distance <= 1+(len(typed)-2)/4
}
