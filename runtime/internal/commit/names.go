package commit

import (
	"crypto/rand"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

const (
	successName = "_SUCCESS"
	lockName    = "_gqc.lock"
)

// run is in the name of all that one write makes, so that no reader takes a new file for an old one.
type run string

func newRun() run { return run(strings.ToLower(rand.Text()[:8])) }

var (
	partPattern        = regexp.MustCompile(`^part-(?:\d{5,}|empty)-([a-z2-7]{8})\.parquet$`)
	placeholderPattern = regexp.MustCompile(`^part-empty-[a-z2-7]{8}\.parquet$`)
	flagPattern        = regexp.MustCompile(`^_gqc-([a-z2-7]{8})\.(undo|done)$`)
	markerPattern      = regexp.MustCompile(`^(?:part|_gqc)-unfinished-([a-z2-7]{8})-(\d{1,3})\.(?:parquet|claim)$`)
)

func (r run) part(number int) string { return fmt.Sprintf("part-%05d-%s.parquet", number, r) }

// placeholder names the file without rows that keeps a data set with no partitions yet readable.
func (r run) placeholder() string { return fmt.Sprintf("part-empty-%s.parquet", r) }

// added reports whether a data file is this run's.
func (r run) added(name string) bool {
	match := partPattern.FindStringSubmatch(path.Base(name))
	return match != nil && match[1] == string(r)
}

// IsWritten reports whether a file is named as the data files of a write are.
func IsWritten(file string) bool { return partPattern.MatchString(path.Base(file)) }

func (r run) undoFlag() string { return "_gqc-" + string(r) + ".undo" }
func (r run) doneFlag() string { return "_gqc-" + string(r) + ".done" }

// With an equals sign in it, a name that starts with an underscore would not be hidden.
var asideEscaper = strings.NewReplacer("%", "%25", "=", "%3D")

// aside is the name of an old file until the write is committed.
func (r run) aside(name string) string {
	return "_gqc-" + string(r) + "-" + asideEscaper.Replace(name) + ".old"
}

// original is the inverse of aside.
func (r run) original(aside string) (name string, ok bool) {
	name, hasPrefix := strings.CutPrefix(aside, "_gqc-"+string(r)+"-")
	name, hasSuffix := strings.CutSuffix(name, ".old")
	return localpath.Unescape(name), hasPrefix && hasSuffix
}

// marker says which write has claimed a folder, and how many folders up its root is.
// All is in its name, which appears in one step.
type marker struct {
	run   run
	depth int
}

const markerText = "gqc is changing the files in this folder, or was stopped while it did.\n" +
	"Do not delete this file. The next write to the data set puts things in order.\n"

// name is that of a data file, unless the marker is for writers alone.
func (m marker) name(hidden bool) string {
	if hidden {
		return fmt.Sprintf("_gqc-unfinished-%s-%d.claim", m.run, m.depth)
	}
	return fmt.Sprintf("part-unfinished-%s-%d.parquet", m.run, m.depth)
}

func parseMarker(name string) (marker, bool) {
	if !strings.Contains(name, "-unfinished-") { // readers ask this of every file
		return marker{}, false
	}
	match := markerPattern.FindStringSubmatch(name)
	if match == nil {
		return marker{}, false
	}
	depth, _ := strconv.Atoi(match[2]) // the pattern has checked it
	return marker{run(match[1]), depth}, true
}

// toRoot leads from the marker's folder to its root.
func (m marker) toRoot() string { return strings.Repeat("../", m.depth) }

func orphanError(markerPath string) error {
	return fmt.Errorf("%s is from a write that was interrupted, and its record in the data set's top folder is out of reach; "+
		"use the whole data set, or sort out this folder's files by hand", markerPath)
}

// levels splits a folder below the root, which is itself ".".
func levels(folder string) []string {
	if folder == "." {
		return nil
	}
	return strings.Split(folder, "/")
}
