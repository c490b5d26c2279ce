package table

import (
	"context"
	"path"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// logRequest says how a table with a log is read.
type logRequest struct{}

// openIn makes a table of what some patterns name in a store.
func (o *Opener) openIn(ctx context.Context, from *store.Store, patterns []string, r request) (*Table, error) {
	return o.load(ctx, from, patterns, r)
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
		if path.Dir(folder) == folder {
			return nil
		}
		folder = path.Dir(folder)
	}
}
