package iceberg

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// metadataFile is the one that a table is read by.
type metadataFile struct {
	path string
	// firsts are those that are numbered 0, if it was chosen for its own number.
	firsts []string
}

// locateMetadata takes a table's folder, or a metadata file. version, unless it is empty, is that of the file to use,
// or the name of a file that has it.
func locateMetadata(r *snapshot.Reader, named, version string) (metadataFile, error) {
	if localpath.IsIcebergMetadata(path.Base(named)) {
		if version != "" {
			return metadataFile{}, fmt.Errorf("%s: a version can be chosen only in a table's folder, and this is one version's file", named)
		}
		return metadataFile{path: named}, nil
	}
	f := &metadataFolder{r, r.RootAt(r.RootAt(named).Below("metadata"))}
	var err error
	switch {
	case version == "?":
		return f.highest()
	case version == "":
		version, err = f.readHint("version-hint.text")
		if errors.Is(err, fs.ErrNotExist) {
			return f.highest()
		}
	case strings.HasSuffix(version, ".text") || strings.HasSuffix(version, ".txt"):
		version, err = f.readHint(version)
		if err == nil {
			return f.require(version)
		}
	default:
		return f.require(version)
	}
	if err != nil {
		return metadataFile{}, err
	}
	return f.latestFrom(version)
}

type metadataFolder struct {
	reader *snapshot.Reader
	snapshot.Root
}

var plainVersion = regexp.MustCompile(`^[-.\w]{1,200}$`)

func (f *metadataFolder) readHint(name string) (version string, _ error) {
	_, err := f.reader.WithFile(f.Below(name), func(text []byte) error {
		version = strings.TrimSpace(string(text))
		if !plainVersion.MatchString(version) {
			return errors.New("it holds no version of an Iceberg table")
		}
		return nil
	})
	return version, err
}

// find returns the path of a version's file, or "".
func (f *metadataFolder) find(version string) (string, error) {
	stems := []string{"v" + version, version}
	suffixes := []string{".metadata.json", ".gz.metadata.json", ".metadata.json.gz"}
	if localpath.IsIcebergMetadata(version) {
		stems, suffixes = stems[1:], []string{""}
	}
	for _, stem := range stems {
		for _, suffix := range suffixes {
			candidate := f.Below(stem + suffix)
			if _, err := fs.Stat(f.reader.Store.FS(), candidate); !errors.Is(err, fs.ErrNotExist) {
				return candidate, err
			}
		}
	}
	return "", nil
}

func (f *metadataFolder) require(version string) (metadataFile, error) {
	found, err := f.find(version)
	if err != nil || found != "" {
		return metadataFile{path: found}, err
	}
	if number, err := strconv.ParseInt(version, 10, 64); err == nil && !localpath.IsWeb(f.Folder) {
		numbered, err := f.list()
		if err != nil || numbered[number] != nil {
			return f.only(numbered[number], err)
		}
	}
	return metadataFile{}, fmt.Errorf("%s: no Iceberg metadata of version %s: %w", f.Folder, version, fs.ErrNotExist)
}

// latestFrom goes on past a hint, since that is written only after a commit, and may not have been.
func (f *metadataFolder) latestFrom(hint string) (metadataFile, error) {
	latest, err := f.require(hint)
	number, notNumber := strconv.ParseInt(hint, 10, 64)
	const mostMissed = 1000 // a web server may answer for any name
	for missed := int64(1); err == nil && notNumber == nil; missed++ {
		var next string
		next, err = f.find(strconv.FormatInt(number+missed, 10))
		switch {
		case next == "":
			return latest, err
		case missed > mostMissed:
			return latest, fmt.Errorf("%s: version-hint.text is more than %d versions behind", f.Folder, mostMissed)
		}
		latest.path = next
	}
	return latest, err
}

// numberedName is v7.metadata.json in a table that has no catalog, and else 00007-UUID.metadata.json.
var numberedName = regexp.MustCompile(`^v?(\d{1,18})(-.*)?(\.gz)?\.metadata\.json(\.gz)?$`)

// list returns the paths of the files that have each number.
func (f *metadataFolder) list() (map[int64][]string, error) {
	if localpath.IsWeb(f.Folder) {
		return nil, fmt.Errorf("%s has no version-hint.text, and a web server's files cannot be listed: name the table by its metadata file", f.Folder)
	}
	entries, err := fs.ReadDir(f.reader.Store.FS(), f.Folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: not an Iceberg table: %w", localpath.Dir(f.Folder), err)
	}
	numbered := map[int64][]string{}
	for _, entry := range entries {
		if match := numberedName.FindStringSubmatch(entry.Name()); match != nil {
			number, _ := strconv.ParseInt(match[1], 10, 64) // it has too few digits to fail
			numbered[number] = append(numbered[number], f.Below(entry.Name()))
		}
	}
	return numbered, err
}

const nameTheFile = "only the table's catalog knows which is current, so name the table by that file"

// highest stands in for the table's catalog.
func (f *metadataFolder) highest() (metadataFile, error) {
	numbered, err := f.list()
	highest := int64(-1)
	for number := range numbered {
		highest = max(highest, number)
	}
	if err == nil && highest < 0 {
		err = fmt.Errorf("%s has no Iceberg metadata with a number in its name: %s", f.Folder, nameTheFile)
	}
	found, err := f.only(numbered[highest], err)
	found.firsts = numbered[0]
	return found, err
}

func (*metadataFolder) only(paths []string, err error) (metadataFile, error) {
	switch {
	case err != nil:
		return metadataFile{}, err
	case len(paths) > 1:
		return metadataFile{}, fmt.Errorf("%s and %s have the same version: %s", paths[0], paths[1], nameTheFile)
	}
	return metadataFile{path: paths[0]}, nil
}

// checkLineage fails if another table was made in the folder after the file's own, which may then have been dropped.
func (f metadataFile) checkLineage(r *snapshot.Reader, m *metadata) error {
	if len(f.firsts) < 2 {
		return nil
	}
	var latest *metadata
	var latestPath string
	for _, path := range f.firsts {
		first, _, err := readMetadata(r, path)
		if err != nil {
			return err
		}
		if latest == nil || first.UpdatedAt > latest.UpdatedAt {
			latest, latestPath = first, path
		}
	}
	if latest.UUID != m.UUID {
		return fmt.Errorf("%s and %s are of two tables: %s", f.path, latestPath, nameTheFile)
	}
	return nil
}
