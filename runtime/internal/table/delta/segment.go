package delta

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

const logFolder = "_delta_log"

// segment is the files of a log that one version is read from.
type segment struct {
	version int64
	// commits has those that the log still has.
	commits map[int64]bool
	// checkpoint names the parts of the latest whole one that is not after the version. checkpointed is its own, or -1.
	checkpoint   []string
	checkpointed int64
}

func commitName(version int64) string { return fmt.Sprintf("%020d.json", version) }

// logName matches a commit, or a checkpoint: in one file, in a part of some, or under a UUID.
// The compacted runs of commits that some writers add only repeat those.
var logName = regexp.MustCompile(`^(\d{20})\.(?:(json)|checkpoint\.(?:parquet|(\d{10})\.(\d{10})\.parquet|[-0-9a-fA-F]{36}\.(?:json|parquet)))$`)

// listLog finds the segment of the version that a selector chooses.
func listLog(r *snapshot.Reader, root snapshot.Root, at snapshot.Selector) (*segment, error) {
	names, err := namesInLog(r, root, at)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: not a Delta table: %w", root.Folder, err)
	}
	if err != nil {
		return nil, err
	}
	s, err := segmentOf(names, at)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", root.Folder, err)
	}
	return s, nil
}

func segmentOf(names []string, at snapshot.Selector) (*segment, error) {
	s := &segment{version: -1, commits: map[int64]bool{}, checkpointed: -1}
	type checkpointID struct{ version, parts int64 }
	found := map[checkpointID]map[int64]string{} // each part's name, by its number
	for _, name := range names {
		match := logName.FindStringSubmatch(name)
		if match == nil {
			continue
		}
		version, err := strconv.ParseInt(match[1], 10, 63)
		if err != nil {
			continue
		}
		if match[2] != "" {
			s.commits[version] = true
			s.version = max(s.version, version)
			continue
		}
		part, parts := numberOr1(match[3]), numberOr1(match[4])
		id := checkpointID{version, parts}
		if found[id] == nil {
			found[id] = map[int64]string{}
		}
		if 1 <= part && part <= parts {
			found[id][part] = name
		}
		if int64(len(found[id])) != parts || parts == 0 {
			continue
		}
		s.version = max(s.version, version)
		if version > s.checkpointed && (!at.HasID || version <= at.ID) {
			s.checkpointed, s.checkpoint = version, slices.Sorted(maps.Values(found[id]))
		}
	}
	return s, s.choose(at)
}

func numberOr1(digits string) int64 {
	number, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return 1
	}
	return number
}

// choose is given a segment whose version is the latest.
func (s *segment) choose(at snapshot.Selector) error {
	switch {
	case s.version < 0:
		return errors.New("the Delta table's log has no commit")
	case at.HasID && (at.ID < 0 || at.ID > s.version):
		return fmt.Errorf("the Delta table has no version %d: its latest is %d", at.ID, s.version)
	case at.HasID:
		s.version = at.ID
	}
	if missing := s.firstMissingAfter(s.checkpointed); missing <= s.version {
		return fmt.Errorf("version %d of the Delta table cannot be read: its log lacks %s, and has no checkpoint from then on", s.version, commitName(missing))
	}
	return nil
}

func (s *segment) firstMissingAfter(version int64) int64 {
	version++
	for s.commits[version] {
		version++
	}
	return version
}

// leadsOnFrom reports whether the commits after an earlier version are all there, and few enough to be the shorter way.
func (s *segment) leadsOnFrom(version int64) bool {
	const checkpointCost = 100 // in commits
	return version < s.version && s.firstMissingAfter(version) > s.version && s.checkpointed-version < checkpointCost
}

// namesInLog lists the log's folder, in order.
func namesInLog(r *snapshot.Reader, root snapshot.Root, at snapshot.Selector) ([]string, error) {
	if localpath.IsWeb(root.Folder) {
		return guessNames(r, root, at)
	}
	entries, err := fs.ReadDir(r.Store.FS(), root.Below(logFolder))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// guessNames is for a web server, which lists nothing. It asks for each commit after the last checkpoint, until one is missing.
func guessNames(r *snapshot.Reader, root snapshot.Root, at snapshot.Selector) (names []string, _ error) {
	var last struct {
		Version, Parts int64
		V2Checkpoint   struct{ Path string }
	}
	const mostParts = 1 << 16
	_, err := r.WithFile(root.Below(logFolder+"/_last_checkpoint"), func(text []byte) error { return json.Unmarshal(text, &last) })
	switch {
	case errors.Is(err, fs.ErrNotExist) || at.HasID && at.ID < last.Version:
		last.Version = -1
	case err != nil:
		return nil, err
	case last.V2Checkpoint.Path != "":
		names = append(names, path.Base(last.V2Checkpoint.Path))
	case last.Parts > 1:
		for part := range min(last.Parts, mostParts) {
			names = append(names, fmt.Sprintf("%020d.checkpoint.%010d.%010d.parquet", last.Version, part+1, last.Parts))
		}
	default:
		names = append(names, fmt.Sprintf("%020d.checkpoint.parquet", last.Version))
	}
	const mostGuessed = 1 << 16 // a server may answer for any name
	for version := last.Version + 1; version <= last.Version+mostGuessed; version++ {
		_, err := r.Store.Stat(root.Below(logFolder + "/" + commitName(version)))
		switch {
		case errors.Is(err, fs.ErrNotExist) && len(names) > 0:
			return names, nil
		case err != nil:
			return nil, err
		}
		names = append(names, commitName(version))
	}
	return nil, fmt.Errorf("%s: the server has more than %d commits after the last checkpoint", root.Folder, mostGuessed)
}
