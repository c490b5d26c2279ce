package iceberg

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// metadata is the parts of a metadata file that are used.
type metadata struct {
	FormatVersion int    `json:"format-version"`
	UUID          string `json:"table-uuid"`
	Location      string
	UpdatedAt     int64 `json:"last-updated-ms"`
	Properties    map[string]any

	Schemas  []map[string]any
	SchemaID *int64          `json:"current-schema-id"`
	Specs    []partitionSpec `json:"partition-specs"`
	// Version 1 may have these alone.
	OnlySchema map[string]any   `json:"schema"`
	OnlySpec   []partitionField `json:"partition-spec"`

	SnapshotID  *int64 `json:"current-snapshot-id"`
	Snapshots   []*snapshotRecord
	SnapshotLog []*snapshotRecord `json:"snapshot-log"`
	Refs        map[string]struct {
		ID   int64 `json:"snapshot-id"`
		Type string
	}
}

type snapshotRecord struct {
	ID           int64  `json:"snapshot-id"`
	Time         int64  `json:"timestamp-ms"`
	SchemaID     *int64 `json:"schema-id"`
	ManifestList string `json:"manifest-list"`
	// Manifests takes the place of a list in version 1.
	Manifests []string
	KeyID     string `json:"key-id"`
	// Summary has counts, as text.
	Summary map[string]any
}

var errEncrypted = fmt.Errorf("%w: the table is encrypted", errors.ErrUnsupported)

func readMetadata(r *snapshot.Reader, path string) (m *metadata, _ store.Version, _ error) {
	version, err := r.WithFile(path, func(text []byte) (err error) {
		m, err = parseMetadata(r, text)
		return err
	})
	return m, version, err
}

func parseMetadata(r *snapshot.Reader, stored []byte) (*metadata, error) {
	text := &countedReader{reader: r, source: bytes.NewReader(stored)}
	if bytes.HasPrefix(stored, []byte("\x1f\x8b")) {
		unpacked, err := gzip.NewReader(text.source)
		if err != nil {
			return nil, format.Damaged("%v", err)
		}
		text.source = unpacked
	}
	m := new(metadata)
	decoder := json.NewDecoder(text)
	decoder.UseNumber()
	err := decoder.Decode(m)
	const latestVersion = 3
	switch {
	case text.err != nil:
		return nil, text.err
	case m.FormatVersion > latestVersion:
		return nil, fmt.Errorf("%w: version %d of Iceberg's format", errors.ErrUnsupported, m.FormatVersion)
	case err != nil:
		return nil, format.Damaged("not Iceberg's metadata: %v", err)
	case m.FormatVersion < 1 || slices.Contains(m.Snapshots, nil) || slices.Contains(m.SnapshotLog, nil):
		return nil, format.Damaged("not Iceberg's metadata: it lacks a format-version, or has a null for a snapshot")
	}
	if len(m.Schemas) == 0 {
		m.Schemas, m.SchemaID = []map[string]any{m.OnlySchema}, nil
	}
	if len(m.Specs) == 0 {
		m.Specs = []partitionSpec{{Fields: m.OnlySpec}}
	}
	return m, nil
}

// countedReader charges for JSON as it is read, since a small file may unpack to any size.
type countedReader struct {
	reader *snapshot.Reader
	source io.Reader
	err    error
}

func (c *countedReader) Read(p []byte) (int, error) {
	const bytesWhenDecoded = 3
	n, err := c.source.Read(p)
	c.err = errors.Join(c.reader.Err(), c.reader.Take(bytesWhenDecoded*int64(n)))
	if c.err != nil {
		return 0, c.err
	}
	return n, err
}

func (m *metadata) property(name string) string {
	value, _ := m.Properties[name].(string)
	return value
}

// choose returns the snapshot, which is nil for a table that has none yet, and the ID of the schema to read it in.
// The table and its branches have the current schema, and what is past has its own.
func (m *metadata) choose(at snapshot.Selector) (_ *snapshotRecord, schemaID *int64, err error) {
	id, isPast := at.ID, true
	switch ref, hasRef := m.Refs[at.Ref]; {
	case at.HasID:
	case !at.Time.IsZero():
		id, err = m.currentAt(at.Time)
	case at.Ref != "" && hasRef:
		id, isPast = ref.ID, ref.Type == "tag"
	case at.Ref != "" && at.Ref != "main":
		err = fmt.Errorf("there is no branch or tag %q", at.Ref)
	case m.SnapshotID == nil || *m.SnapshotID == -1:
		return nil, m.SchemaID, nil
	default:
		id, isPast = *m.SnapshotID, false
	}
	if err != nil {
		return nil, nil, err
	}
	i := slices.IndexFunc(m.Snapshots, func(s *snapshotRecord) bool { return s.ID == id })
	switch {
	case i < 0:
		return nil, nil, fmt.Errorf("there is no snapshot %d", id)
	case m.Snapshots[i].KeyID != "":
		return nil, nil, errEncrypted
	case isPast && m.Snapshots[i].SchemaID != nil:
		return m.Snapshots[i], m.Snapshots[i].SchemaID, nil
	}
	return m.Snapshots[i], m.SchemaID, nil
}

// currentAt goes by the log, since a snapshot may have been rolled back, or made on a branch.
func (m *metadata) currentAt(moment time.Time) (int64, error) {
	log := m.SnapshotLog
	if len(log) == 0 {
		log = m.Snapshots
	}
	for _, s := range slices.Backward(log) {
		if s.Time <= moment.UnixMilli() {
			return s.ID, nil
		}
	}
	return 0, fmt.Errorf("its log has no snapshot as early as %s UTC", moment.UTC().Format("2006-01-02 15:04:05.999"))
}
