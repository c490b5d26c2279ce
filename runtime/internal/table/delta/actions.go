package delta

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// action is a line of a commit, or a row of a checkpoint. The protocol lets a reader ignore the kinds that are not here.
type action struct {
	Add, Remove *fileAction
	Protocol    *protocol
	MetaData    *metadata
	Sidecar     *struct{ Path string }
}

type fileAction struct {
	Path            string
	PartitionValues map[string]string
	// Stats is JSON. A checkpoint may have ParsedStats in its place.
	Stats          string
	ParsedStats    json.RawMessage `json:"stats_parsed"`
	DeletionVector *vectorDescriptor
}

type vectorDescriptor struct {
	StorageType, PathOrInlineDv string
	Offset                      *int64
	SizeInBytes, Cardinality    int64
}

type protocol struct {
	MinReaderVersion int
	ReaderFeatures   []string
}

type metadata struct {
	Format           struct{ Provider string }
	SchemaString     string
	PartitionColumns []string
	Configuration    map[string]string
}

// bytes is about what the action takes.
func (a *action) bytes() int64 {
	const other = 400
	if a.Add != nil {
		return a.Add.bytes()
	}
	if a.Remove != nil {
		return a.Remove.bytes()
	}
	return other
}

func (a *fileAction) bytes() int64 {
	const fixed, perPartition = 400, 100
	return int64(fixed + 2*len(a.Path) + len(a.Stats) + len(a.ParsedStats) + perPartition*len(a.PartitionValues))
}

// eachAction visits those of a commit, or of a checkpoint in JSON.
func eachAction(text []byte, visit func(*action) error) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	for count := 1; ; count++ {
		a := new(action)
		err := decoder.Decode(a)
		switch {
		case errors.Is(err, io.EOF) && count == 1:
			return format.Damaged("the file has no action")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return format.Damaged("action %d: %v", count, err)
		}
		if err := visit(a); err != nil {
			return err
		}
	}
}

// The features that change how a table is read here.
const (
	columnMapping   = "columnMapping"
	deletionVectors = "deletionVectors"
)

// knownFeatures has those of variants too, since such a column is refused where it is used.
var knownFeatures = []string{
	columnMapping, deletionVectors, "timestampNtz", "v2Checkpoint", "vacuumProtocolCheck", "typeWidening", "typeWidening-preview",
	"variantType", "variantType-preview", "variantShredding", "variantShredding-preview",
}

// check refuses a table that needs more of its readers than we know.
func (p *protocol) check() error {
	const latestVersion = 3
	var problems []string
	if p.MinReaderVersion > latestVersion {
		problems = append(problems, fmt.Sprintf("reader version %d", p.MinReaderVersion))
	}
	for _, feature := range p.ReaderFeatures {
		if !slices.Contains(knownFeatures, feature) {
			problems = append(problems, fmt.Sprintf("the reader feature %q", feature))
		}
	}
	if problems != nil {
		return fmt.Errorf("%w: the Delta table needs %s", errors.ErrUnsupported, strings.Join(problems, " and "))
	}
	return nil
}

func (p *protocol) has(feature string) bool {
	return slices.Contains(p.ReaderFeatures, feature) || feature == columnMapping && p.MinReaderVersion == 2
}
