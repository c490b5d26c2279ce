package gpu

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/cache"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/compile"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// residentJob is the input of a job that is in memory. Its columns are loaded before its first pipeline.
// They may still move down a tier after that, so each scan looks for them anew.
type residentJob struct {
	cache  *residentCache
	job    *exec.Job
	client *device.Client
	source *source
	// limit is the job's, on device memory.
	limit int64
	// packs is false if no kernel could be compiled for a packed layout.
	packs bool

	scans map[*ir.TableScan]*residentScan
	// lent are the copies that stay for the whole job, so that states can point to their strings.
	lent      map[*cachedCopy]bool
	lentBytes int64
}

// residentScan is the segments of one scan.
type residentScan struct {
	*cachedScan
	// nullable is set for a column that has a NULL in any segment. All are then read alike, so that
	// NULLs do not multiply the kernels.
	nullable []bool
}

func (e *Executor) newResidentJob(j *exec.Job, client *device.Client, source *source) *residentJob {
	limit := j.Device.Limit()
	// The decoder would take most of what is available, and idle columns count as that.
	source.decoder.Limits.PassBytes = min(j.Limits.PassBytes, max(limit/8, 1))
	return &residentJob{
		cache:  e.resident,
		job:    j,
		client: client,
		source: source,
		limit:  limit,
		packs:  e.Compiles(),
		scans:  map[*ir.TableScan]*residentScan{},
		lent:   map[*cachedCopy]bool{},
	}
}

// open loads what every scan lacks, and meanwhile compiles the kernels for the layouts found.
// close is due after an error too.
func (r *residentJob) open(ctx context.Context, programs *compile.Programs, cores int) error {
	scanning := slices.DeleteFunc(slices.Clone(r.job.Pipelines), func(p *ir.Pipeline) bool { return p.Scan == nil })
	for _, p := range scanning { // before any loading, which could evict their columns
		scan, err := exec.OpenResident(r.job, p.Scan, r.cache.columns)
		if err != nil {
			return err
		}
		r.scans[p.Scan] = &residentScan{cachedScan: scan, nullable: make([]bool, len(scan.Fields))}
	}
	var compilers errgroup.Group
	compilers.SetLimit(cores)
	for _, p := range scanning {
		scan := r.scans[p.Scan]
		loader := &columnLoader{residentJob: r, scan: scan.cachedScan, rows: r.job.Tables[p.Scan.Table].Rows()}
		if err := scan.Fill(ctx, loader.load, r.tiers()...); err != nil {
			return cmp.Or(err, compilers.Wait())
		}
		program := programs.Of(p)
		for _, layouts := range scan.findLayouts() {
			if program.IsLoaded(layouts) {
				continue
			}
			compilers.Go(func() error {
				_, err := program.Kernel(ctx, layouts)
				return err
			})
		}
	}
	r.backUp()
	return compilers.Wait()
}

// close waits for the job's kernels, since none may outlive the columns.
func (r *residentJob) close() {
	_ = r.source.consumer.Wait() // the queue keeps the error
	for c := range r.lent {
		c.Release()
	}
	for _, scan := range r.scans {
		scan.Close()
	}
}

// tiers returns those that the job's columns can be put in.
func (r *residentJob) tiers() []*cache.Tier[*residentColumn] {
	if !r.packs {
		return []*cache.Tier[*residentColumn]{r.cache.onDevice}
	}
	return []*cache.Tier[*residentColumn]{r.cache.onDevice, r.cache.onHost}
}

func (r *residentJob) admitsToDevice(column cachedColumn, bytes int64) bool {
	return !r.job.Testing.ColumnsOnHost && r.cache.onDevice.Admit(column, bytes)
}

// backUp gives the host a copy of each of the job's columns, once the device has proved too small. They are
// then sure to be evicted some time, and pinning is so slow that it is better done with the loading.
func (r *residentJob) backUp() {
	if r.cache.onHost.Bytes() == 0 {
		return
	}
	for column := range r.columns {
		held := r.cache.onDevice.Use(column)
		if held == nil {
			continue
		}
		hasRoom := r.cache.onDevice.PutBelow(column, held.Data)
		held.Release()
		if !hasRoom || r.source.ctx.Err() != nil {
			return
		}
	}
}

// columns yields each column of each segment of each scan.
func (r *residentJob) columns(yield func(cachedColumn) bool) {
	for _, scan := range r.scans {
		for _, segment := range scan.Segments {
			for _, column := range segment.Columns {
				if !yield(column) {
					return
				}
			}
		}
	}
}

// lend keeps some copies for the rest of the job, unless that would leave its states little room.
func (r *residentJob) lend(copies []*cachedCopy) bool {
	bytes := r.lentBytes
	for _, c := range copies {
		if !r.lent[c] {
			bytes += c.Data.Bytes()
		}
	}
	if bytes > r.limit/3 {
		return false
	}
	r.lentBytes = bytes
	for _, c := range copies {
		if !r.lent[c] {
			r.lent[c] = true
			c.Hold()
		}
	}
	return true
}

// findLayouts returns each list that the resident segments have.
func (s *residentScan) findLayouts() (lists [][]string) {
	complete := make([][]*residentColumn, 0, len(s.Segments))
	for _, segment := range s.Segments {
		columns := make([]*residentColumn, 0, len(segment.Columns))
		for i, column := range segment.Columns {
			if known, ok := column.Peek(); ok {
				columns = append(columns, known)
				s.nullable[i] = s.nullable[i] || known.Data.Valid != 0
			}
		}
		if len(columns) == len(segment.Columns) {
			complete = append(complete, columns)
		}
	}
	for i, columns := range complete {
		if i > 0 && areAlike(columns, complete[i-1]) {
			continue
		}
		layouts := s.layoutsOf(columns)
		if !slices.ContainsFunc(lists, func(other []string) bool { return slices.Equal(other, layouts) }) {
			lists = append(lists, layouts)
		}
	}
	return lists
}

// areAlike is true only if two segments' columns have the same layouts, as neighbours mostly do.
func areAlike(a, b []*residentColumn) bool {
	return slices.EqualFunc(a, b, func(x, y *residentColumn) bool {
		return x.Layout == y.Layout && x.isPacked() == y.isPacked() && (x.Data.Valid == 0) == (y.Data.Valid == 0)
	})
}

func (s *residentScan) layoutsOf(columns []*residentColumn) []string {
	layouts := make([]string, len(columns))
	for i, c := range columns {
		if !c.isPacked() {
			return ptx.DecodedLayouts(s.Fields, true)
		}
		layouts[i] = ptx.MaskedIf(s.nullable[i] || c.Data.Valid != 0, c.Layout)
	}
	return layouts
}
