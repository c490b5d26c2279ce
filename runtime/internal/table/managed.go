package table

import (
	"context"
	"path"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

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
