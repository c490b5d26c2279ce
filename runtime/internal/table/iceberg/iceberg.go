// Package iceberg reads the metadata of an Iceberg table, in versions 1 to 3 of its format.
//
// A metadata file (locate.go, metadata.go) has the table's schemas (schema.go) and its snapshots. A snapshot lists
// manifests, and each of those some data files or some files of deletes (manifest.go), with their partitions (partition.go)
// and statistics (values.go). Deletes are matched to data files by partition and sequence number (deletes.go), and
// are read only once a query needs one of those files (positions.go, equality.go).
//
// The table may have been moved: a path below its location is taken from the folder that it is in now (paths.go).
package iceberg

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// Format implements snapshot.Format.
type Format struct{}

// table is what a snapshot's manifests are read by.
type table struct {
	reader   *snapshot.Reader
	metadata *metadata
	paths    *paths
	// schemas has the one that the snapshot is read in, and then all, from the latest.
	schemas []*schema
}

// Load implements snapshot.Format.
func (Format) Load(r *snapshot.Reader, path string, at snapshot.Selector) (*snapshot.Snapshot, error) {
	file, err := locateMetadata(r, path, at.Metadata)
	if err != nil {
		return nil, err
	}
	name := localpath.Iceberg + "\x00" + path + "\x00" + at.Key()
	type loaded struct {
		file     string
		snapshot *snapshot.Snapshot
	}
	if known, ok := snapshot.Recall[loaded](r, name); ok && known.file == file.path {
		return known.snapshot, nil
	}
	m, version, err := readMetadata(r, file.path)
	if err != nil {
		return nil, err
	}
	if err := file.checkLineage(r, m); err != nil {
		return nil, err
	}
	t := &table{reader: r, metadata: m, paths: newPaths(r, file.path, m, at.MovedPaths)}
	s, err := t.load(at)
	if err != nil {
		return nil, fmt.Errorf("the Iceberg table %s: %w", path, err)
	}
	snapshot.Keep(r, name, loaded{file.path, s}, s.Bytes(), file.path, version)
	return s, nil
}

func (t *table) load(at snapshot.Selector) (*snapshot.Snapshot, error) {
	chosen, schemaID, err := t.metadata.choose(at)
	if err != nil {
		return nil, err
	}
	t.schemas, err = t.metadata.readSchemas(schemaID)
	if err != nil {
		return nil, err
	}
	var entries []*entry
	if chosen != nil {
		entries, err = t.readEntries(chosen)
	}
	if err != nil {
		return nil, err
	}
	files, err := t.matchDeletes(entries)
	if err != nil {
		return nil, err
	}
	return snapshot.New(t.schemas[0].Schema, files)
}
