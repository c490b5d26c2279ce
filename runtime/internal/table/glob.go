package table

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// A glob is matched a segment at a time, since what a segment means depends on what its folder holds.

func isPattern(text string) bool { return strings.ContainsAny(text, "*?[{") }

func (l *lister) glob(pattern string) error {
	base, rest := l.splitBase(pattern)
	info, err := fs.Stat(l.fsys, base)
	if isAbsent(err) || err == nil && !info.IsDir() {
		return nil
	}
	if err != nil {
		return err
	}
	named, err := l.start(base)
	if err != nil {
		return err
	}
	l.listAhead(named, path.Clean(rest))
	err = l.match(named, path.Clean(rest))
	if errors.Is(err, doublestar.ErrBadPattern) {
		return fmt.Errorf("%s: %w", pattern, err)
	}
	return err
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// splitBase cuts a pattern after the longest folder that has no wildcards, or that exists as it is typed.
func (l *lister) splitBase(pattern string) (base, rest string) {
	for end := strings.LastIndexByte(pattern, '/'); end > 0; end = strings.LastIndexByte(pattern[:end], '/') {
		base, rest = pattern[:end], strings.TrimLeft(pattern[end:], "/")
		if !isPattern(base) && !strings.Contains(base, `\`) {
			return base, rest
		}
		if rest == "" || strings.Trim(path.Base(base), "*") == "" {
			continue
		}
		if info, err := fs.Stat(l.fsys, base); err == nil && info.IsDir() {
			return base, rest
		}
	}
	if strings.HasPrefix(pattern, "/") {
		return "/", strings.TrimLeft(pattern, "/")
	}
	return ".", pattern
}

// match finds the files that a pattern names from a folder.
func (l *lister) match(folder place, pattern string) error {
	if l.ctx.Err() != nil {
		return context.Cause(l.ctx)
	}
	segment, rest := cutSegment(pattern)
	switch {
	case segment == "**":
		return l.matchAtAnyDepth(folder, rest)
	case segment == "" && rest != "": // an alternative was empty, or starts at the root
		if folder.path == "." {
			folder.path = "/"
		}
		return l.match(folder, rest)
	}
	isPlain := !isPattern(segment) && !strings.Contains(segment, `\`)
	if !strings.Contains(segment, "*") {
		exists, err := l.matchName(folder, segment, rest, isPlain)
		if exists || isPlain {
			return err
		}
	}
	alternatives := expandBraces(segment)
	if alternatives == nil {
		_, err := l.matchEntries(folder, segment, rest)
		return err
	}
	if strings.ContainsAny(segment, "*?[") {
		matched, err := l.matchEntries(folder, segment, rest)
		if matched {
			return err
		}
	}
	for _, alternative := range alternatives {
		if err := l.match(folder, alternative+pattern[len(segment):]); err != nil {
			return err
		}
	}
	return nil
}

// matchName goes on from the entry that a segment spells out, even a hidden one, if that exists.
func (l *lister) matchName(folder place, name, rest string, isPlain bool) (exists bool, err error) {
	info, err := fs.Lstat(l.fsys, localpath.Join(folder.path, name))
	if isAbsent(err) || err != nil && !isPlain {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if managedBy := localpath.TableFormat(l.fsys, folder.path); managedBy != "" {
		folder.managed = localpath.ManagedError(managedBy, folder.path)
	}
	return true, l.descend(folder, name, info.Mode().Type(), rest, l.add)
}

// descend goes on from an entry that matched a segment. A file that ends the pattern is given to add.
func (l *lister) descend(folder place, name string, mode fs.FileMode, rest string, add func(place) error) error {
	child, ok, err := l.child(folder, name, mode, rest)
	switch {
	case err != nil || !ok:
		return err
	case child.mode.IsDir() && rest != "":
		return l.match(child, rest)
	case !child.mode.IsDir() && rest == "":
		return add(child)
	}
	return nil
}

var braceOrEscape = regexp.MustCompile(`\\.|[{}]`)

// matchEntries goes on from each entry that a segment's wildcards match. Braces stand for themselves.
func (l *lister) matchEntries(folder place, segment, rest string) (matched bool, err error) {
	entries, err := l.entries(&folder)
	if err != nil {
		return false, err
	}
	segment = braceOrEscape.ReplaceAllStringFunc(segment, func(text string) string { return `\` + strings.TrimPrefix(text, `\`) })
	if !doublestar.ValidatePattern(segment) {
		return false, doublestar.ErrBadPattern
	}
	add := l.add
	if strings.HasSuffix(segment, "*") {
		add = l.addWhateverItsSuffix
	}
	// A segment with no wildcard is looked up, and its folder not read.
	next, _ := cutSegment(rest)
	isRead := func(name string) bool {
		return strings.Contains(next, "*") && doublestar.MatchUnvalidated(segment, name)
	}
	for entry := range l.withPrefetch(folder, entries, isRead) {
		name := entry.Name()
		if localpath.IsHidden(name) && !spellsOutHidden(segment, name) || !doublestar.MatchUnvalidated(segment, name) {
			continue
		}
		matched = true
		if err := l.descend(folder, name, entry.Type(), rest, add); err != nil {
			return true, err
		}
	}
	return matched, nil
}

// spellsOutHidden reports whether a segment starts with the character that hides a name.
func spellsOutHidden(segment, name string) bool {
	return !localpath.IsFolderMarker(name) && strings.HasPrefix(strings.TrimPrefix(segment, `\`), name[:1])
}

// addWhateverItsSuffix decides on a file whose suffix only a wildcard matched. Unlike in a folder, one that is
// not Parquet is an error once it is read, unless it is a marker.
func (l *lister) addWhateverItsSuffix(file place) error {
	name := file.name
	if localpath.HasParquetSuffix(name) || !file.mode.IsRegular() || file.managed != nil {
		return l.add(file)
	}
	if !localpath.IsHidden(name) && (l.text != nil || l.heedsTextNames && localpath.TextFormat(name) != "") {
		return l.add(file)
	}
	if localpath.IsDataName(name) {
		if numberedName.MatchString(name) {
			return l.addIfData(file)
		}
		return l.add(file)
	}
	isParquet, err := l.hasMagic(file)
	switch {
	case err == nil && !isParquet && localpath.HasArrowSuffix(name):
		return l.add(file)
	case err != nil || localpath.IsHidden(name) && (!isParquet || isSummary(name)):
		return err
	case isParquet && strings.Contains(name[1:], "."):
		return localpath.AmbiguousError(file.path)
	}
	return l.add(file)
}

// isSummary reports whether a name is that of a copy of a data set's footers.
func isSummary(name string) bool { return name == "_metadata" || name == "_common_metadata" }

// matchAtAnyDepth tries the rest of a pattern in a folder, and in each one below it.
func (l *lister) matchAtAnyDepth(folder place, rest string) error {
	if rest == "" {
		rest = "*"
	}
	attempt := [2]string{folder.path, rest}
	if l.descended[attempt] {
		return nil
	}
	if l.descended == nil {
		l.descended = map[[2]string]bool{}
	}
	l.descended[attempt] = true
	entries, err := l.entries(&folder)
	if err != nil {
		return err
	}
	if err := l.match(folder, rest); err != nil {
		return err
	}
	for entry := range l.withPrefetch(folder, entries, anyName) {
		if localpath.IsHidden(entry.Name()) || entry.Type().IsRegular() {
			continue
		}
		if err := l.descend(folder, entry.Name(), entry.Type(), "**/"+rest, l.add); err != nil {
			return err
		}
	}
	return nil
}

// cutSegment cuts a pattern at its first slash outside braces.
func cutSegment(pattern string) (segment, rest string) {
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '{':
			ends := alternativeEnds(pattern, i)
			if ends != nil {
				i = ends[len(ends)-1]
			}
		case '/':
			return pattern[:i], pattern[i+1:]
		}
	}
	return pattern, ""
}

// expandBraces returns a pattern for each alternative in the first braces, or nil if there are none.
func expandBraces(pattern string) (patterns []string) {
	for open := 0; open < len(pattern) && patterns == nil; open++ {
		switch pattern[open] {
		case '\\':
			open++
		case '{':
			ends := alternativeEnds(pattern, open)
			start := open + 1
			for _, end := range ends {
				patterns = append(patterns, pattern[:open]+pattern[start:end]+pattern[ends[len(ends)-1]+1:])
				start = end + 1
			}
		}
	}
	return patterns
}

// alternativeEnds returns the places of the commas in some braces, and of the closing one. It is nil if they do not close.
func alternativeEnds(pattern string, open int) (ends []int) {
	depth := 0
	for i := open + 1; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == '}':
			return append(ends, i)
		case c == ',' && depth == 0:
			ends = append(ends, i)
		}
	}
	return nil
}
