package engine

import (
	"github.com/gqc-dev/gqc/runtime/internal/format/inmemory"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// NewKeeper returns a place for temporary tables. It is for an engine that is not in use yet.
// They give way last, since they must be written out, where the other caches only forget.
func (e *Engine) NewKeeper() *inmemory.Keeper {
	keeper := inmemory.NewKeeper(e.host.Open(), e.Config.LocalDirectory)
	e.host.Cache = memory.Caches{e.host.Cache, keeper}
	return keeper
}
