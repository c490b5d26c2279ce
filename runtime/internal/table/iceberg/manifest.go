package iceberg

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// manifestRecord is a row of a manifest list.
type manifestRecord struct {
	Path   string `avro:"manifest_path"`
	Length int64  `avro:"manifest_length"`
	SpecID int32  `avro:"partition_spec_id"`
	// Sequence is that of the entries that have none. In version 1 all are 0.
	Sequence    int64  `avro:"sequence_number"`
	KeyMetadata []byte `avro:"key_metadata"`

	// These count its files, under either of the names that writers use.
	Added        int64 `avro:"added_files_count"`
	Existing     int64 `avro:"existing_files_count"`
	AddedData    int64 `avro:"added_data_files_count"`
	ExistingData int64 `avro:"existing_data_files_count"`
}

// specInHeader stands for the SpecID of a manifest that is in no list.
const specInHeader = -1

// entryRecord is a row of a manifest.
type entryRecord struct {
	Status   int32      `avro:"status"`
	Sequence *int64     `avro:"sequence_number"`
	File     fileRecord `avro:"data_file"`
}

// removed is the status of a file that an earlier snapshot had. The others are of those that are kept, or new.
const removed = 2

type fileRecord struct {
	Content     content          `avro:"content"`
	Path        string           `avro:"file_path"`
	Format      string           `avro:"file_format"`
	Partition   avro.ArrayRecord `avro:"partition"`
	Rows        int64            `avro:"record_count"`
	NullCounts  []keyed[int64]   `avro:"null_value_counts"`
	LowerBounds []keyed[[]byte]  `avro:"lower_bounds"`
	UpperBounds []keyed[[]byte]  `avro:"upper_bounds"`
	KeyMetadata []byte           `avro:"key_metadata"`

	EqualityIDs  []int32 `avro:"equality_ids"`
	DataPath     *string `avro:"referenced_data_file"`
	VectorOffset *int64  `avro:"content_offset"`
	VectorSize   *int64  `avro:"content_size_in_bytes"`
}

// keyed is what is known of the field with an ID.
type keyed[T any] struct {
	ID    int32 `avro:"key"`
	Value T     `avro:"value"`
}

// content is what a file holds.
type content int32

const (
	dataRows content = iota
	positionDeletes
	equalityDeletes
)

// entry is one of a snapshot's files. It never changes, since later snapshots share it.
type entry struct {
	content  content
	sequence int64
	// file has no Deletes. For a file of deletes it has only its Path and its Rows.
	file snapshot.File
	// partition is the same for the files of one. isGlobal is set if that is the whole table.
	partition string
	isGlobal  bool

	// dataPath is set for position deletes that are all of one file, and vector if they are a deletion vector.
	dataPath    string
	vector      *snapshot.Vector
	equalityIDs []int32
}

func (e *entry) bytes() int64 {
	const fixed = 150
	return fixed + int64(len(e.partition)+len(e.dataPath)) + e.file.Bytes()
}

// readEntries returns the files that a snapshot has, from the oldest manifest on.
func (t *table) readEntries(s *snapshotRecord) ([]*entry, error) {
	manifests, err := t.listManifests(s)
	if err != nil {
		return nil, err
	}
	entries := make([][]*entry, len(manifests))
	err = t.reader.ForEach(len(manifests), func(i int) (err error) {
		entries[i], err = t.readManifest(manifests[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.Reverse(entries)
	all := slices.Concat(entries...)
	return all, s.checkCounts(all)
}

// checkCounts finds a manifest list that has lost all but its header.
func (s *snapshotRecord) checkCounts(entries []*entry) error {
	text, _ := s.Summary["total-data-files"].(string)
	if count, _ := strconv.Atoi(text); count > 0 && len(entries) == 0 {
		return format.Damaged("snapshot %d should have %d files, and its manifests list none", s.ID, count)
	}
	return nil
}

func (t *table) listManifests(s *snapshotRecord) (manifests []manifestRecord, _ error) {
	if s.ManifestList == "" && s.Manifests != nil {
		for _, path := range s.Manifests {
			manifests = append(manifests, manifestRecord{Path: path, SpecID: specInHeader})
		}
		return manifests, nil
	}
	path, err := t.paths.resolve(s.ManifestList)
	if err != nil {
		return nil, err
	}
	_, err = t.reader.WithFile(path, func(stored []byte) error {
		return eachRecord(t.reader, stored, func(_ *ocf.Reader, m *manifestRecord) error {
			const recordBytes = 200
			manifests = append(manifests, *m)
			return t.reader.Take(recordBytes + int64(len(m.Path)+len(m.KeyMetadata)))
		})
	})
	return manifests, err
}

// readManifest takes what it can from the cache, since a new snapshot has mostly the manifests of the last.
func (t *table) readManifest(m manifestRecord) ([]*entry, error) {
	if len(m.KeyMetadata) > 0 {
		return nil, errEncrypted
	}
	path, err := t.paths.resolve(m.Path)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("manifest %q %d %d %v %x %d", path, m.SpecID, m.Sequence, *t.paths, t.schemas[0].Digest, len(t.schemas))
	entries, isKnown := snapshot.Recall[[]*entry](t.reader, name)
	var size int64
	for _, e := range entries {
		size += e.bytes()
	}
	if isKnown {
		return entries, t.reader.Take(size)
	}
	version, err := t.reader.WithFile(path, func(stored []byte) error {
		return t.eachEntry(m, stored, func(e *entry) error {
			entries = append(entries, e)
			size += e.bytes()
			return t.reader.Take(e.bytes())
		})
	})
	if err != nil {
		return nil, err
	}
	snapshot.Keep(t.reader, name, entries, size, path, version)
	return entries, nil
}

// eachEntry visits those of a manifest's files that its snapshot has.
func (t *table) eachEntry(m manifestRecord, stored []byte, visit func(*entry) error) error {
	var spec *partitioning
	var live int64
	err := eachRecord(t.reader, stored, func(file *ocf.Reader, record *entryRecord) (err error) {
		if spec == nil {
			if m.SpecID == specInHeader {
				id, _ := strconv.ParseInt(string(file.Metadata()["partition-spec-id"]), 10, 32)
				m.SpecID = int32(id)
			}
			spec, err = t.partitioningOf(m.SpecID)
		}
		switch {
		case err != nil || record.Status == removed:
			return err
		case record.Status < 0 || record.Status > removed:
			return fmt.Errorf("%w: an entry with the status %d", errors.ErrUnsupported, record.Status)
		}
		e, err := t.newEntry(&record.File, spec)
		if err != nil {
			return err
		}
		e.sequence = *cmp.Or(record.Sequence, &m.Sequence)
		live++
		return visit(e)
	})
	// Avro does not show that a file was cut where a block ends. A tool that moves a table may leave the length wrong.
	if listed := m.Added + m.Existing + m.AddedData + m.ExistingData; err == nil && live < listed && int64(len(stored)) < m.Length {
		return format.Damaged("the manifest has %d files, and its list says %d", live, listed)
	}
	return err
}

func (t *table) newEntry(f *fileRecord, spec *partitioning) (_ *entry, err error) {
	e := &entry{content: f.Content, file: snapshot.File{Rows: max(f.Rows, 0)}, equalityIDs: f.EqualityIDs, isGlobal: spec.isWhole()}
	e.file.Path, err = t.paths.resolve(f.Path)
	isVector := f.Content == positionDeletes && strings.EqualFold(f.Format, "puffin")
	switch {
	case err != nil:
		return nil, err
	case len(f.KeyMetadata) > 0:
		return nil, errEncrypted
	case !isVector && !strings.EqualFold(f.Format, "parquet"):
		return nil, fmt.Errorf("%w: %s is in the format %s, and only Parquet is read", errors.ErrUnsupported, e.file.Path, strings.ToUpper(f.Format))
	case len(f.Partition) != len(spec.parts):
		return nil, format.Damaged("the partition of %s does not fit its spec", e.file.Path)
	}
	e.partition = spec.keyOf(f.Partition)
	switch f.Content {
	case dataRows:
		stats := t.schemas[0].statsOf(f)
		err = spec.describe(&e.file, f.Partition, t.schemas[0], stats)
		e.file.Stats = snapshot.PackStats(stats)
	case positionDeletes:
		err = t.describePositions(e, f, isVector)
	case equalityDeletes:
	default:
		err = fmt.Errorf("%w: a file with content of kind %d", errors.ErrUnsupported, f.Content)
	}
	return e, err
}

// statsOf returns those of each leaf.
func (s *schema) statsOf(f *fileRecord) []format.Stats {
	all := slices.Repeat([]format.Stats{snapshot.Unknown}, len(s.Leaves))
	hasLeast := make([]bool, len(all))
	for _, nulls := range f.NullCounts {
		if i, ok := s.leafByID[nulls.ID]; ok {
			// Writers differ on whether a field counts as NULL where its struct is.
			all[i].AnyNull = nulls.Value != 0 || len(s.Leaves[i].Within) > 0
			all[i].AnyFilled = nulls.Value != f.Rows || f.Rows == 0
		}
	}
	for _, bound := range f.LowerBounds {
		if i, ok := s.leafByID[bound.ID]; ok {
			all[i].Min, hasLeast[i] = decodeBound(s.Leaves[i].Type, bound.Value)
			all[i].AnyFilled = true
		}
	}
	for _, bound := range f.UpperBounds {
		i, ok := s.leafByID[bound.ID]
		if !ok || !hasLeast[i] {
			continue
		}
		all[i].Max, all[i].Bounded = decodeBound(s.Leaves[i].Type, bound.Value)
		const usualCut = 16 // a text that was cut should have been rounded up, and may not have been
		if s.Leaves[i].Type.Kind == ir.Varchar && (len(bound.Value) >= usualCut || len(bound.Value) == 0) {
			all[i].Max = snapshot.PastPrefix(all[i].Max.Str)
		}
	}
	return all
}
