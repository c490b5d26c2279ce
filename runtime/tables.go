package runtime

import (
	"errors"
	"time"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/table"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// Delta is the Delta table in a folder, as it is when each query starts.
func Delta(path string) Source {
	return table.AsLogged(localpath.Delta, snapshot.Selector{}, table.FromPaths([]string{path}))
}

// DeltaAt is one version of the Delta table in a folder.
func DeltaAt(path string, version int64) Source {
	return table.AsLogged(localpath.Delta, snapshot.Selector{HasID: true, ID: version}, table.FromPaths([]string{path}))
}

// Iceberg is the Iceberg table in a folder, as it is when each query starts, or as one of its metadata files has it.
// The program must import the package runtime/iceberg.
func Iceberg(path string) Source { return IcebergAt(path, IcebergOptions{}) }

// IcebergOptions choose what is read of an Iceberg table. At most one of the first three may be set.
type IcebergOptions struct {
	// SnapshotID names a snapshot.
	SnapshotID Null[int64]
	// AsOf chooses the snapshot that was current at that time.
	AsOf time.Time
	// Ref names a branch or a tag.
	Ref string

	// MetadataVersion chooses a metadata file in the table's folder: "7" for v7.metadata.json, say.
	MetadataVersion string
	// AllowMovedPaths looks in the table's own folders data and metadata for files that were in any of those names,
	// and not only for those below the table's location.
	AllowMovedPaths bool
}

// IcebergAt is Iceberg with options.
func IcebergAt(path string, options IcebergOptions) Source {
	at := snapshot.Selector{
		HasID: options.SnapshotID.Valid, ID: options.SnapshotID.V, Time: options.AsOf, Ref: options.Ref,
		Metadata: options.MetadataVersion, MovedPaths: options.AllowMovedPaths,
	}
	hasTime, hasRef := !at.Time.IsZero(), at.Ref != ""
	if at.HasID && (hasTime || hasRef) || hasTime && hasRef {
		return table.Failed(errors.New("an Iceberg table's snapshot can be chosen by only one of its ID, a time, and a branch or a tag"))
	}
	return table.AsLogged(localpath.Iceberg, at, table.FromPaths([]string{path}))
}
