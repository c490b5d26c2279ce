package delta

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// replay works out a version's state from the actions that lead to it.
type replay struct {
	reader *snapshot.Reader
	root   snapshot.Root
	// earlier is the state that it goes on from, or nil.
	earlier *state

	protocol *protocol
	metadata *metadata
	live     map[fileKey]*liveFile
	added    int

	// These are of the last file that was read.
	lastPath    string
	lastVersion store.Version
}

// fileKey is what an action adds or removes: a file with other deleted rows is another.
type fileKey struct{ path, deletes string }

// liveFile has its action until it has been described.
type liveFile struct {
	order  int
	action *fileAction
	file   *snapshot.File
	// err is why its paths cannot be used. That matters only if it is never removed.
	err error
}

func newReplay(r *snapshot.Reader, root snapshot.Root, earlier *state) *replay {
	p := &replay{reader: r, root: root, earlier: earlier, live: map[fileKey]*liveFile{}}
	if earlier == nil {
		return p
	}
	p.protocol, p.metadata = earlier.protocol, earlier.metadata
	for _, f := range earlier.snapshot.Files {
		p.live[fileKey{f.Path, f.DeletesKey()}] = &liveFile{order: p.added, file: f}
		p.added++
	}
	return p
}

// errSchemaChanged means that the earlier state's files were described by another schema, and so are of no use.
var errSchemaChanged = errors.New("the table's schema has changed")

func (p *replay) run(s *segment) (*state, error) {
	next := s.checkpointed + 1
	if p.earlier != nil {
		next = p.earlier.version + 1
	} else if err := p.readCheckpoint(s.checkpoint); err != nil {
		return nil, err
	}
	const mostAtOnce = 256
	for next <= s.version {
		var paths []string
		for ; next <= s.version && len(paths) < mostAtOnce; next++ {
			paths = append(paths, p.root.Below(logFolder+"/"+commitName(next)))
		}
		if err := p.readAll(paths, p.applyCommit); err != nil {
			return nil, err
		}
	}
	described, err := p.finish()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.root.Folder, err)
	}
	return &state{version: s.version, protocol: p.protocol, metadata: p.metadata, snapshot: described}, nil
}

// readAll reads some files side by side, and gives apply the actions of each in turn.
func (p *replay) readAll(paths []string, apply func([]*action)) error {
	actions := make([][]*action, len(paths))
	versions := make([]store.Version, len(paths))
	err := p.reader.ForEach(len(paths), func(i int) (err error) {
		versions[i], err = readActions(p.reader, paths[i], func(a *action) error {
			if *a == (action{}) {
				return p.reader.Err()
			}
			actions[i] = append(actions[i], a)
			return cmp.Or(p.reader.Err(), p.reader.Take(a.bytes()))
		})
		return err
	})
	if err != nil {
		return err
	}
	for i, path := range paths {
		apply(actions[i])
		p.lastPath, p.lastVersion = path, versions[i]
	}
	return nil
}

// applyCommit removes first, since the order of a commit's actions means nothing.
func (p *replay) applyCommit(actions []*action) {
	for _, a := range actions {
		if a.Remove != nil {
			key, _ := p.locate(a.Remove)
			p.drop(key)
		}
	}
	p.applyAdditions(actions)
}

// applyAdditions is all that a checkpoint needs. What that removes is gone already.
func (p *replay) applyAdditions(actions []*action) {
	for _, a := range actions {
		p.protocol = cmp.Or(a.Protocol, p.protocol)
		p.metadata = cmp.Or(a.MetaData, p.metadata)
		if a.Add == nil {
			p.reader.Account.Give(a.bytes())
			continue
		}
		key, added := p.locate(a.Add)
		p.drop(key)
		added.order = p.added
		p.added++
		p.live[key] = added
	}
}

func (p *replay) drop(key fileKey) {
	if f := p.live[key]; f != nil && f.action != nil {
		p.reader.Account.Give(f.action.bytes())
	}
	delete(p.live, key)
}

// locate returns a file that has its path and its deletes.
func (p *replay) locate(a *fileAction) (fileKey, *liveFile) {
	f := &liveFile{action: a, file: &snapshot.File{}}
	f.file.Path, f.err = resolve(p.root, a.Path)
	if f.err == nil && a.DeletionVector != nil {
		f.file.Deletes, f.err = a.DeletionVector.vector(p.root)
	}
	if f.err == nil {
		return fileKey{f.file.Path, f.file.DeletesKey()}, f
	}
	key := fileKey{path: "\x00" + a.Path}
	if a.DeletionVector != nil {
		key.deletes = a.DeletionVector.PathOrInlineDv
	}
	return key, f
}

// finish describes the files that are left, in the order in which they were added.
func (p *replay) finish() (*snapshot.Snapshot, error) {
	if p.protocol == nil || p.metadata == nil {
		return nil, format.Damaged("the Delta table's log lacks its protocol or its metadata")
	}
	if err := p.protocol.check(); err != nil {
		return nil, err
	}
	schema, err := newSchema(p.protocol, p.metadata)
	if err != nil {
		return nil, err
	}
	if p.earlier != nil && p.earlier.snapshot.Schema.Digest != schema.Digest {
		return nil, errSchemaChanged
	}
	live := slices.SortedFunc(maps.Values(p.live), func(a, b *liveFile) int { return a.order - b.order })
	files := make([]*snapshot.File, len(live))
	err = p.reader.ForEach(len(live), func(i int) error {
		f := live[i]
		files[i] = f.file
		if f.action == nil || f.err != nil {
			return f.err
		}
		return schema.describe(f.file, f.action)
	})
	if err != nil {
		return nil, err
	}
	return snapshot.New(schema.Schema, files)
}
