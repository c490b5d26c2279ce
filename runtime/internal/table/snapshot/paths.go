package snapshot

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// Root is a table's folder. It decides which paths of the table's log are put to the store, whose own confinement
// then holds for them as for any other. A table reaches only the kind of place that it is in itself.
type Root struct {
	Folder string
	// isLocal is set if the store is this machine's files.
	isLocal bool
}

// RootAt returns the root of the table in a folder.
func (r *Reader) RootAt(folder string) Root {
	_, isLocal := r.Store.LocalPath(folder)
	if trimmed := strings.TrimRight(folder, "/"); trimmed != "" {
		folder = trimmed
	}
	return Root{folder, isLocal}
}

// Below returns the path of a file in the table's folder, given the rest of it with no escapes.
func (r Root) Below(rest string) string {
	switch {
	case localpath.IsWeb(r.Folder):
		return localpath.Join(r.Folder, (&url.URL{Path: rest}).EscapedPath())
	case localpath.IsURL(r.Folder):
		return localpath.Join(r.Folder, rest)
	case !r.isLocal: // an fs.FS takes only clean paths
		return path.Join(r.Folder, rest)
	case localpath.IsURL(rest):
		return r.Folder + "/" + rest
	}
	return localpath.Join(r.Folder, rest)
}

// A drive's letter is no scheme.
var schemeStart = regexp.MustCompile(`^[A-Za-z][-+.A-Za-z0-9]+:/`)

// IsAbsolute reports whether a path in a log says where it starts.
func IsAbsolute(written string) bool {
	return strings.HasPrefix(written, "/") || filepath.IsAbs(written) || schemeStart.MatchString(written)
}

// WithoutFileScheme returns the local path that a file: URL stands for, and any other path as it is.
func WithoutFileScheme(written string) string {
	for _, start := range []string{"file://localhost/", "file:///", "file:/"} {
		rest, found := strings.CutPrefix(written, start)
		switch {
		case !found || strings.HasPrefix(rest, "/"): // the latter names another host
		case filepath.IsAbs(rest): // with a drive
			return rest
		default:
			return "/" + rest
		}
	}
	return written
}

// Elsewhere returns a path of the log's that does not start from the table's folder, if the table may reach it.
func (r Root) Elsewhere(written string) (string, error) {
	written = WithoutFileScheme(written)
	var mayReach bool
	var rule string
	switch {
	case localpath.IsWeb(r.Folder):
		host, _ := localpath.SplitURL(r.Folder)
		mayReach, rule = strings.HasPrefix(written, host+"/"), "a table on a web server can have files only on that server"
	case localpath.IsURL(r.Folder):
		mayReach, rule = localpath.Scheme(written) == localpath.Scheme(r.Folder), "a table on S3 can have files only on S3"
	case r.isLocal:
		isShare := slices.ContainsFunc([]string{"//", `\\`, `/\`, `\/`}, func(start string) bool { return strings.HasPrefix(written, start) })
		mayReach, rule = !schemeStart.MatchString(written) && !isShare, "a local table can have only local files"
	default:
		mayReach, rule = fs.ValidPath(written), "a table in an fs.FS can have files only there"
	}
	if !mayReach {
		return "", fmt.Errorf("%w: the table names %s, and %s", fs.ErrPermission, localpath.Redact(written), rule)
	}
	return written, nil
}
