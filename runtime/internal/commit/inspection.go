package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// inspection looks at a data set, and changes nothing. It lists each folder once, and outside Overwrite
// it stays out of the partitions that the write does not touch. Its paths start at the root.
type inspection struct {
	Options
	ctx      context.Context
	folders  folderReader
	root     string
	run      run
	listings map[string]*listing
	// byValue has a checked folder's partitions, by the write's own spelling of their values.
	byValue map[string]map[string][]string
	// sample is one data file, or "". It shows the layout, and how the keys are spelled.
	sample string
	// everything is all the data files, in Overwrite.
	everything []string
}

// folderReader reads a data set, wherever that is. Its paths start at the root.
type folderReader interface {
	list(folder string) (*listing, error)
	// hasOtherWriter asks Options.IsForeign.
	hasOtherWriter(file string) (bool, error)
}

func newInspection(ctx context.Context, folders folderReader, root string, own run, options Options) (*inspection, error) {
	s := &inspection{Options: options, ctx: ctx, folders: folders, root: root, run: own}
	s.listings = map[string]*listing{}
	s.byValue = map[string]map[string][]string{}
	if s.Mode == Overwrite {
		return s, s.walk(".", s.collect)
	}
	var err error
	s.sample, err = s.checkLayout(".")
	if err != nil {
		return nil, err
	}
	if len(s.Keys) == 0 {
		return s, s.checkPartition(".")
	}
	_, err = s.partitionsIn(".")
	return s, err
}

func (s *inspection) list(folder string) (*listing, error) {
	if l := s.listings[folder]; l != nil {
		return l, nil
	}
	if s.ctx.Err() != nil {
		return nil, context.Cause(s.ctx)
	}
	l, err := s.folders.list(folder)
	s.listings[folder] = l
	return l, err
}

// visitor is given a data file, and the link that it is reached by, or "". It may return fs.SkipAll.
type visitor func(file, link string) error

// walk visits the data files at and below a folder.
func (s *inspection) walk(folder string, visit visitor) error {
	err := s.descend(folder, "", map[string]bool{}, visit)
	if errors.Is(err, fs.SkipAll) {
		return nil
	}
	return err
}

func (s *inspection) descend(folder, link string, followed map[string]bool, visit visitor) error {
	l, err := s.list(folder)
	if err != nil {
		return err
	}
	linkTo := func(name string) string {
		if link == "" && l.links[name] {
			return path.Join(folder, name)
		}
		return link
	}
	for _, name := range l.data {
		if err := visit(path.Join(folder, name), linkTo(name)); err != nil {
			return err
		}
	}
	for _, name := range l.folders {
		if l.links[name] {
			target := localpath.Resolve(filepath.Join(s.root, folder, name))
			if followed[target] {
				continue
			}
			followed[target] = true
		}
		if err := s.descend(path.Join(folder, name), linkTo(name), followed, visit); err != nil {
			return err
		}
	}
	return nil
}

func (s *inspection) collect(file, link string) error {
	if link != "" {
		return linkError(link)
	}
	s.everything = append(s.everything, file)
	return nil
}

func linkError(link string) error {
	return fmt.Errorf("%s is a link, which gqc neither removes nor writes through; move it away first", link)
}

// checkLayout judges a folder by its first data file, which it returns.
func (s *inspection) checkLayout(folder string) (first string, err error) {
	err = s.walk(folder, func(file, _ string) error {
		if placeholderPattern.MatchString(file) {
			return nil
		}
		first = file
		return fs.SkipAll
	})
	if err != nil || first == "" {
		return "", err
	}
	return first, s.checkFile(first)
}

// checkFile refuses data in another layout, which would be read along with the new rows.
func (s *inspection) checkFile(file string) error {
	names := levels(path.Dir(file))
	if s.Mode == Append { // where nothing is replaced, a plain folder hides nothing
		names = slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, "=") })
	}
	if slices.EqualFunc(names, s.Keys, hasKey) || placeholderPattern.MatchString(file) {
		return nil
	}
	return fmt.Errorf("it holds %s, which is no part of a data set like this one; the mode overwrite removes all data there", file)
}

func hasKey(name string, key Key) bool {
	spelled, _, isPartition := strings.Cut(name, "=")
	return isPartition && strings.EqualFold(localpath.Unescape(spelled), key.Name)
}

// partitionsIn checks a folder above the partitions' own, and returns its entry of byValue.
func (s *inspection) partitionsIn(folder string) (map[string][]string, error) {
	if found := s.byValue[folder]; found != nil {
		return found, nil
	}
	l, err := s.list(folder)
	if err != nil {
		return nil, err
	}
	key := s.Keys[len(levels(folder))]
	if s.Mode != Overwrite {
		if err := s.checkBesides(folder, l, key); err != nil {
			return nil, err
		}
	}
	found := map[string][]string{}
	for _, name := range slices.Concat(l.folders, l.aliases) {
		if hasKey(name, key) {
			value := key.Respell(valueOf(name))
			found[value] = append(found[value], name)
		}
	}
	s.byValue[folder] = found
	return found, nil
}

// checkBesides checks all that a folder holds besides the partitions of a key.
func (s *inspection) checkBesides(folder string, l *listing, key Key) error {
	for _, name := range l.data {
		if err := s.checkFile(path.Join(folder, name)); err != nil {
			return err
		}
	}
	for _, name := range l.folders {
		if hasKey(name, key) {
			continue
		}
		if _, err := s.checkLayout(path.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

func valueOf(name string) string {
	_, value, _ := strings.Cut(name, "=")
	return value
}

// checkPartition checks the folder of a partition that gets new files.
func (s *inspection) checkPartition(folder string) error {
	if s.Mode == Overwrite {
		return nil
	}
	return s.walk(folder, func(file, link string) error {
		if err := s.checkFile(file); err != nil || s.Mode == Append {
			return err
		}
		if link != "" {
			return linkError(link)
		}
		if partPattern.MatchString(path.Base(file)) {
			isForeign, err := s.folders.hasOtherWriter(file)
			if err != nil || !isForeign {
				return err
			}
		}
		return fmt.Errorf("it holds %s, which is no file of a data set that gqc wrote; "+
			"the mode append keeps it, and overwrite removes all data there", file)
	})
}

// location is where a partition is.
type location struct {
	// existing has the folders of each level, however they are spelled. The first level is the root.
	existing [][]string
	// destination is the folder for the new files, which need not exist.
	destination string
}

// locate finds a partition's folders, and checks them and those above.
func (s *inspection) locate(partition string) (location, error) {
	at := location{existing: [][]string{{"."}}, destination: "."}
	for depth, name := range levels(partition) {
		var children []string
		for _, parent := range at.existing[depth] {
			found, err := s.partitionsIn(parent)
			if err != nil {
				return at, err
			}
			for _, child := range found[valueOf(name)] {
				if l := s.listings[parent]; l.links[child] || slices.Contains(l.aliases, child) {
					return at, linkError(path.Join(parent, child))
				}
				children = append(children, path.Join(parent, child))
			}
		}
		at.existing = append(at.existing, children)
		at.destination = path.Join(at.destination, s.choose(name, depth, s.byValue[at.destination][valueOf(name)]))
	}
	for _, folder := range at.existing[len(at.existing)-1] {
		if err := s.checkPartition(folder); err != nil {
			return at, err
		}
	}
	return at, nil
}

// Spark and Hive take each byte that is escaped for a character, and so misread these.
var escapedNonASCII = regexp.MustCompile(`%[89A-Fa-f][[:xdigit:]]`)

// choose picks a folder's name. The one that the partition has is best, since a catalogue may point to it.
func (s *inspection) choose(name string, depth int, existing []string) string {
	if s.Mode == Overwrite {
		return name
	}
	// Some readers refuse a data set whose keys differ in case.
	if names := levels(path.Dir(s.sample)); depth < len(names) && hasKey(names[depth], s.Keys[depth]) {
		key, _, _ := strings.Cut(names[depth], "=")
		name = key + "=" + valueOf(name)
	}
	if slices.Contains(existing, name) {
		return name
	}
	for _, other := range existing {
		if s.Mode == Append || !escapedNonASCII.MatchString(other) {
			return other
		}
	}
	return name
}
