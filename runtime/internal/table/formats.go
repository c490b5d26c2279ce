package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// formatRequest says how a source's files are read.
type formatRequest struct {
	// only, if set, is the format of all the files, whatever their names.
	only format.Name
	// text is nil unless that is CSV or JSON.
	text *format.TextOptions
	// heedsTextNames is set if a file that is named as CSV or JSON is that, and findsText if a folder's are data too.
	heedsTextNames, findsText bool
}

// noFilesError is for a pattern that matches none.
type noFilesError struct {
	format  format.Name
	pattern string
}

func (e noFilesError) Error() string { return fmt.Sprintf("no %s files match %q", e.format, e.pattern) }

// usualFormat is that of a file whose name says nothing.
func (r *request) usualFormat() format.Name { return cmp.Or(r.only, format.Parquet) }

// formatOf goes by a file's name, unless it is named as Arrow and starts as Parquet.
func (l *lister) formatOf(file place) format.Name {
	text := format.Name(localpath.TextFormat(file.name))
	switch {
	case localpath.HasParquetSuffix(file.name):
		return format.Parquet
	case text != "" && l.heedsTextNames:
		return text
	case !localpath.HasArrowSuffix(file.name):
		return l.usualFormat()
	}
	isParquet, _ := l.hasMagic(file) // reading the file reports what is wrong with it
	if isParquet {
		return format.Parquet
	}
	return format.Arrow
}

// withoutStrays drops the Arrow files that were come upon among Parquet ones, as an export that was left there
// is. One that is alone in a partition is no stray, since that partition would silently be empty.
func withoutStrays(found []place) []place {
	if !slices.ContainsFunc(found, func(p place) bool { return p.mayBeStray }) {
		return found
	}
	withParquet := map[string]bool{}
	for _, p := range found {
		for depth := 0; p.format == format.Parquet && depth <= len(p.partitions); depth++ {
			withParquet[p.partitions[:depth].path()] = true
		}
	}
	return slices.DeleteFunc(found, func(p place) bool { return p.mayBeStray && withParquet[p.partitions.path()] })
}

// path spells the partitions as folders.
func (all Partitions) path() string {
	names := make([]string, len(all))
	for i, p := range all {
		names[i] = p.Key + "=" + p.Text
	}
	return strings.Join(names, "/")
}

// refuseMixed fails unless the files have one format, which is any that was asked for.
func refuseMixed(files []*File, r request) error {
	for _, f := range files {
		if r.only != "" && f.format != r.only {
			return fmt.Errorf("%s is a %s file, in a table of %s files", f.Path(), f.format, r.only)
		}
		if first := files[0]; f.format != first.format {
			return fmt.Errorf("a table's files must have one format, but %s is %s and %s is %s: use a glob such as *%s",
				first.Path(), first.format, f.Path(), f.format, path.Ext(first.Path()))
		}
	}
	return nil
}

// numberedName is how Hive, Trino and Spark begin the names of data files, in whatever format.
var numberedName = regexp.MustCompile(`^(\d{6}_\d|\d{8}_\d{6}_\d{5}_|part-\d|bucket_\d)`)

// addIfData decides on a file that the user did not single out. It opens none that has a Parquet suffix.
func (l *lister) addIfData(file place) error {
	name := file.name
	text := format.Name(localpath.TextFormat(name))
	switch {
	case l.text != nil && (text == l.only || localpath.IsDataName(name) && !localpath.HasParquetSuffix(name) && numberedName.MatchString(name)):
		return l.add(file)
	case l.text != nil:
		return nil
	case localpath.HasParquetSuffix(name) || text != "" && l.findsText:
		return l.add(file)
	case !file.mode.IsRegular() || text != "" && l.store.IsRemote():
		return nil
	case localpath.IsDataName(name) && numberedName.MatchString(name):
		info, err := fs.Stat(l.fsys, file.path)
		if err != nil || info.Size() == 0 { // Hive leaves an empty file for a bucket with no rows
			return err
		}
		return l.add(file)
	}
	isParquet, err := l.hasMagic(file)
	switch {
	case !isParquet && localpath.HasArrowSuffix(name) && file.managed == nil: // if it cannot be read, the table says so
		file.mayBeStray = l.only == ""
		return l.add(file)
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) && !localpath.IsDataName(name):
		return nil
	case err != nil || !isParquet:
		return err
	case localpath.IsDataName(name) || file.managed != nil:
		return l.add(file)
	}
	return localpath.AmbiguousError(file.path)
}

func (l *lister) hasMagic(file place) (bool, error) {
	opened, err := l.fsys.Open(file.path)
	if err != nil {
		return false, err
	}
	defer func() { _ = opened.Close() }()
	return localpath.HasParquetMagic(opened)
}

// AsArrow is a source whose files are Arrow.
func AsArrow(source Source) Source {
	return &variant{source, "as Arrow", func(r *request) { r.only = format.Arrow }}
}

// AsText is a source whose files are CSV or JSON.
func AsText(source Source, name format.Name, options format.TextOptions) Source {
	return &variant{source, fmt.Sprintf("as %s %#v", name, options), func(r *request) { r.only, r.text = name, &options }}
}

// AsNamed is a source whose files may also be CSV or JSON, by their names. In a folder those count only where there is
// no Parquet or Arrow, beside which they are more likely notes or exports.
func AsNamed(source Source) Source { return namedSource{source} }

type namedSource struct{ Source }

func (s namedSource) open(ctx context.Context, o *Opener, r request) (*Table, error) {
	r.heedsTextNames = true
	t, err := s.Source.open(ctx, o, r)
	if _, isEmpty := errors.AsType[noFilesError](err); !isEmpty {
		return t, err
	}
	r.findsText = true
	t, err = s.Source.open(ctx, o, r)
	if none, isEmpty := errors.AsType[noFilesError](err); isEmpty {
		none.format = "Parquet, Arrow, CSV or JSON"
		return nil, none
	}
	return t, err
}
