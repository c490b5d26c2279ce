// Package engine runs a bound query in this process. The package runtime is its public face, and
// the package cluster drives it on Dask's workers.
//
// An [Engine] holds what queries share: the ledger of host memory, the footers, the CPU executor and
// the GPUs. Each run of a query, or of one task of a query, is an [Execution], which goes through
// these steps in order:
//
//  1. OpenTables lists the files that the query may need.
//  2. Place chooses a device. A cluster's client skips this, since its workers choose their own.
//     PlaceSoonest waits for no GPU: Run then lets the CPU work until one is ready (soonest.go).
//  3. Start takes memory and limits.
//  4. Run runs the query on that device, or as tasks on all of this process's GPUs. Spread runs it
//     as tasks on other workers, and Perform runs one such task.
//  5. Usage says what that took.
package engine

import (
	"github.com/gqc-dev/gqc/runtime/internal/cache"
	"github.com/gqc-dev/gqc/runtime/internal/cpu"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
	"github.com/gqc-dev/gqc/runtime/internal/format/inmemory"
	_ "github.com/gqc-dev/gqc/runtime/internal/format/parquet"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// Config is runtime.Options, checked and with its defaults.
type Config struct {
	Device placement.Choice
	GPUs   placement.Config
	// Limits has the defaults too, and Given only what the user set.
	Limits, Given  Limits
	LocalDirectory string
	BroadcastLimit int64
}

// Engine may be used by any number of goroutines at once.
type Engine struct {
	Config Config
	Tables *table.Opener
	GPUs   *placement.Roster

	host    *memory.Ledger
	footers *cache.Footers
	cpu     *cpu.Executor
	warmer  *warmer
}

// New starts no GPU yet.
func New(config Config) *Engine {
	host := &memory.Ledger{Limit: config.Limits.MemoryLimit, Flag: "memory-limit"}
	e := &Engine{Config: config, host: host, cpu: cpu.New(host), GPUs: placement.NewRoster(config.GPUs, host)}
	e.warmer = newWarmer(e.GPUs, config.GPUs)
	e.footers = cache.NewFooters(host)
	e.Tables = table.NewOpener(host, e.footers)
	host.Cache = memory.Caches{host.Cache, e.footers, e.Tables.Logs()} // resident columns give way first, being the larger
	return e
}

// NewKeeper returns a place for temporary tables. It is for an engine that is not in use yet.
// They give way last, since they must be written out, where the other caches only forget.
func (e *Engine) NewKeeper() *inmemory.Keeper {
	keeper := inmemory.NewKeeper(e.host.Open(), e.Config.LocalDirectory)
	e.host.Cache = memory.Caches{e.host.Cache, keeper}
	return keeper
}

// Close frees everything. No query may be running.
func (e *Engine) Close() error {
	e.warmer.close()
	e.cpu.Close()
	e.footers.Clear()
	e.Tables.Logs().Clear()
	return e.GPUs.Close()
}
