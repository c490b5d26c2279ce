// Package delta reads the log of a Delta table, as its protocol describes it up to reader version 3.
//
// The log is a commit for each version, which adds and removes files, and now and then a checkpoint of all that came
// before. A version is read from the latest checkpoint that is not after it (segment.go, checkpoint.go), or from a
// version that the cache has, and the commits that follow are replayed on that (replay.go). The files that are left get
// their partition values, statistics and deletion vectors (file.go, stats.go) by the table's last schema (schema.go).
package delta

import (
	"errors"
	"fmt"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// Format implements snapshot.Format.
type Format struct{}

// state is a table at one version.
type state struct {
	version  int64
	protocol *protocol
	metadata *metadata
	snapshot *snapshot.Snapshot
}

// Load implements snapshot.Format.
func (Format) Load(r *snapshot.Reader, folder string, at snapshot.Selector) (*snapshot.Snapshot, error) {
	if at != (snapshot.Selector{HasID: at.HasID, ID: at.ID}) {
		return nil, fmt.Errorf("%s: an earlier state of a Delta table can be chosen only by its version", folder)
	}
	root := r.RootAt(folder)
	listed, err := listLog(r, root, at)
	if err != nil {
		return nil, err
	}
	name := localpath.Delta + "\x00" + root.Folder + "\x00" + at.Key()
	// The files of a log are never rewritten, so the last one that was read vouches for those before it.
	known, _ := snapshot.Recall[*state](r, name)
	if known != nil && known.version == listed.version {
		return known.snapshot, nil
	}
	if known != nil && !listed.leadsOnFrom(known.version) {
		known = nil
	}
	p := newReplay(r, root, known)
	now, err := p.run(listed)
	if errors.Is(err, errSchemaChanged) {
		p = newReplay(r, root, nil)
		now, err = p.run(listed)
	}
	if err != nil {
		return nil, err
	}
	snapshot.Keep(r, name, now, now.snapshot.Bytes()+int64(len(now.metadata.SchemaString)), p.lastPath, p.lastVersion)
	return now.snapshot, nil
}
