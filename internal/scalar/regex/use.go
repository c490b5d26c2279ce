package regex

import (
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"regexp/syntax"
	"strings"
)

// Task is what is done with the matches of a pattern.
type Task uint8

// The tasks.
const (
	Find      Task = iota // whether there is one
	FindWhole             // whether all of the text is one
	Take                  // extract or replace them
	TakeAll               // list them
	Split                 // list what lies between them
)

// TaskNames are those in the IR's text.
var TaskNames = []string{"find", "whole", "take", "all", "split"}

// Use is how a call takes a pattern.
type Use struct {
	Task Task
	// Flags has an i to ignore case, an s for a dot that takes a newline, and an l if the pattern is plain text.
	Flags string
	// Groups are those that are asked for. TakeAll asks for one.
	Groups GroupSet
}

// Prepared is a pattern that says itself what its use's flags do.
type Prepared struct {
	Pattern string
	// MayLackGroup is set if a match may leave out the group that TakeAll lists.
	MayLackGroup bool
}

// Prepare refuses a pattern for which this use's answers could differ from RE2's.
func (u Use) Prepare(written string) (p Prepared, err error) {
	p.Pattern, err = u.complete(written)
	if err != nil {
		return p, fmt.Errorf("in the regular expression, %w", err)
	}
	if u.Task < TakeAll {
		return p, nil
	}
	tree, _ := syntax.Parse(p.Pattern, syntax.Perl) // it has been compiled
	switch {
	case !takesText(tree):
		err = errors.New("a regular expression that can match nothing at all, as a* can, is not supported for a list")
	case u.Task == Split:
		err = checkSeparator(tree)
	default:
		p.MayLackGroup, err = checkGroup(tree, bits.Len16(uint16(u.Groups))-1)
	}
	return p, err
}

func (u Use) complete(pattern string) (string, error) {
	flags := strings.ReplaceAll(u.Flags, "l", "")
	if flags != u.Flags {
		pattern = regexp.QuoteMeta(pattern)
	}
	program, err := compileText(pattern) // alone, since a group around it could pair with a stray parenthesis
	if err != nil {
		return "", err
	}
	if program.LoopsOnNothing && u.Task >= Take {
		return "", errors.New("repeating what may be empty, as in (a*)+, is not supported for extracting or replacing")
	}
	if u.Task == FindWhole {
		pattern = `\A(?:` + pattern + `)\z`
	}
	if flags != "" {
		pattern = "(?" + flags + ")" + pattern
	}
	_, err = compileText(pattern)
	return pattern, err
}

// isOptional reports whether a match of re may leave out some of its parts.
func isOptional(re *syntax.Regexp) bool {
	return re.Op == syntax.OpAlternate || re.Op == syntax.OpStar || re.Op == syntax.OpQuest || re.Op == syntax.OpRepeat && re.Min == 0
}

func findGroup(re *syntax.Regexp, number int) (group *syntax.Regexp, optional bool) {
	if re.Op == syntax.OpCapture && re.Cap == number {
		return re, false
	}
	for _, sub := range re.Sub {
		if group, optional := findGroup(sub, number); group != nil {
			return group, optional || isOptional(re)
		}
	}
	return nil, false
}

// checkGroup makes sure that a group which takes no part in a match, and so is NULL, can be told from an empty one.
func checkGroup(pattern *syntax.Regexp, number int) (nullable bool, err error) {
	group, optional := findGroup(pattern, number)
	switch {
	case number > pattern.MaxCap():
		return false, fmt.Errorf("the regular expression has no group %d", number)
	case optional && !takesText(group):
		return false, errors.New("a group that may be both left out and empty is not supported for a list")
	}
	return optional, nil
}

// checkSeparator refuses what looks beyond its match. DuckDB searches each rest of the text as if it were all of it.
func checkSeparator(pattern *syntax.Regexp) (err error) {
	if pattern.Op >= syntax.OpBeginLine && pattern.Op <= syntax.OpNoWordBoundary {
		return errors.New(`^, $ and \b are not supported in a separator`)
	}
	for i := 0; i < len(pattern.Sub) && err == nil; i++ {
		err = checkSeparator(pattern.Sub[i])
	}
	return err
}
