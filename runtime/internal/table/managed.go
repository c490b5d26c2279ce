package table

import (
	"context"
	"errors"
	"path"
	"regexp"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table/delta"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

func init() { snapshot.Install(localpath.Delta, delta.Format{}) }

// logRequest says how a table with a log is read.
type logRequest struct {
	// logFormat is empty unless the source says what its table is.
	logFormat string
	at        snapshot.Selector
	// surveys is set if the table is only to be described, for which its log is mostly enough.
	surveys bool
}

// AsLogged is a source whose one path is a table with a log of some format, at one of its snapshots.
func AsLogged(logFormat string, at snapshot.Selector, source Source) Source {
	return &variant{source, "", func(r *request) { r.logFormat, r.at = logFormat, at }}
}

// openIn makes a table of what some patterns name in a store.
func (o *Opener) openIn(ctx context.Context, from *store.Store, patterns []string, r request) (*Table, error) {
	mayBeLogged := len(patterns) == 1 && r.only == ""
	if r.logFormat == "" && mayBeLogged && localpath.IsIcebergMetadata(path.Base(patterns[0])) {
		r.logFormat = localpath.Iceberg
	}
	if r.logFormat != "" {
		return o.openLogged(ctx, from, patterns[0], r)
	}
	// A listing looks for a log anyway, so plain files pay nothing for this.
	t, err := o.load(ctx, from, patterns, r)
	switch {
	case !mayBeLogged:
	case errors.Is(err, localpath.ErrManaged):
		r.logFormat = localpath.TableFormat(from.FS(), patterns[0])
	case localpath.IsWeb(patterns[0]) && (err != nil || t.Err() != nil):
		r.logFormat = formatOnTheWeb(from, patterns[0])
	}
	if r.logFormat != localpath.Delta && r.logFormat != localpath.Iceberg {
		return t, err
	}
	return o.openLogged(ctx, from, patterns[0], r)
}

var fileSuffix = regexp.MustCompile(`\.[A-Za-z]+$`)

// formatOnTheWeb returns that of the table at a URL which has proved to be no file, or "". A web server has no
// folders, so it is asked for the files that a log starts from.
func formatOnTheWeb(from *store.Store, url string) string {
	if from.HasSecrets() || fileSuffix.MatchString(url) {
		return ""
	}
	for _, sign := range []struct{ logFormat, file string }{
		{localpath.Delta, "_delta_log/_last_checkpoint"},
		{localpath.Delta, "_delta_log/00000000000000000000.json"},
		{localpath.Iceberg, "metadata/version-hint.text"},
	} {
		if _, err := from.Stat(localpath.Join(url, sign.file)); err == nil {
			return sign.logFormat
		}
	}
	return ""
}

// refuseManaged fails for a folder that is a managed table, or lies inside one.
func refuseManaged(ctx context.Context, s *store.Store, folder string) error {
	local, isLocal := s.LocalPath(folder)
	if isLocal {
		return localpath.RefuseManaged(ctx, local)
	}
	for {
		managedBy := localpath.TableFormat(s.FS(), folder)
		if managedBy != "" {
			return localpath.ManagedError(managedBy, folder)
		}
		if localpath.Dir(folder) == folder {
			return nil
		}
		folder = localpath.Dir(folder)
	}
}
