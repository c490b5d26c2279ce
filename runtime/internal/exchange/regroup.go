package exchange

import (
	"errors"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
)

// Scanning resident columns again is far cheaper than spilling. So groups that a plain scan fills, and that prove
// too many, are given up. When they are read, they are made again for one range of their keys' hashes at a time.
const (
	// hashBuckets is the most ranges. The groups of one bucket spill if they must.
	hashBuckets = 16
	// narrowing divides the width of the ranges each time that one does not fit.
	narrowing = 4
)

var errTooManyGroups = errors.New("the groups do not fit")

// canRegroup reports whether a pipeline's groups can be made later instead, as often as need be.
func (r *runner) canRegroup(p *ir.Pipeline) bool {
	if !r.job.InMemory || r.worker != nil || len(r.job.Query.Repeats) > 0 {
		return false
	}
	s := p.Sink()
	isPlainScan := p.Scan != nil && len(p.Probed()) == 0
	if !isPlainScan || s == nil || s.Kind != ir.Groups || r.sinks[s] != nil {
		return false
	}
	var readers int
	for _, other := range r.job.Pipelines {
		if other != p && other.Sink() == s {
			return false
		}
		if other.State == s {
			readers++
		}
	}
	return readers == 1 && slices.ContainsFunc(s.Fields, isHashed) && groupAndRest(p.Body) != nil
}

// fillOrGiveUp runs such a pipeline. If its groups do not fit, it leaves them to regroup, unless spilling is cheaper.
func (r *runner) fillOrGiveUp(p *ir.Pipeline) error {
	s := p.Sink()
	out := r.newSink(s)
	r.sinks[s] = out
	room := r.room()
	// Even from the files, bytes are scanned several times as fast as they are spilled and brought back.
	isWorthScanning := sync.OnceValue(func() bool { return r.storedBytes(p.Scan) <= 2*room })
	out.admit = func(int64) error {
		if isWorthScanning() {
			return errTooManyGroups
		}
		return nil
	}
	step := &exec.Step{Pipeline: p, Position: r.position, Spill: r.outlet(out)}
	err := r.machine.Run(step)
	out.admit = nil
	r.position += step.Rows
	if !errors.Is(err, errTooManyGroups) {
		return err
	}
	r.machine.Drop(s)
	delete(r.sinks, s)
	r.givenUp[s] = p
	return nil
}

func (r *runner) storedBytes(s *ir.TableScan) (total int64) {
	for _, file := range r.job.Tables[s.Table].Files {
		splits, _ := file.Splits(s.Columns) // the scan reports it
		for _, split := range splits {
			total += split.StoredBytes()
		}
	}
	return total
}

// regroup runs a pipeline over groups that were given up.
func (r *runner) regroup(reader *ir.Pipeline) error {
	width := int64(hashBuckets / narrowing)
	for first := int64(0); first < hashBuckets; {
		err := r.readBuckets(reader, first, width)
		switch {
		case errors.Is(err, errTooManyGroups):
			width /= narrowing
		case err != nil:
			return err
		default:
			first += width
		}
	}
	return nil
}

// readBuckets makes the groups of some buckets, and runs the reader over them.
func (r *runner) readBuckets(reader *ir.Pipeline, first, width int64) error {
	s := reader.State
	defer r.machine.Drop(s)
	writer := r.givenUp[s]
	out := r.newSink(s)
	defer func() { out.Parts[0].Free() }()
	step := &exec.Step{Pipeline: onlyBuckets(writer, first, first+width), Position: firstPosition(writer), Spill: r.outlet(out)}
	if width > 1 {
		out.admit = func(int64) error { return errTooManyGroups }
	}
	if err := r.machine.Run(step); err != nil {
		return err
	}
	r.job.Profile.Pipelines[writer.ID].Rows = step.Rows
	if len(out.Parts[0]) == 0 {
		return r.step(reader, &r.position)
	}
	if err := r.machine.Flush(s, step.Spill); err != nil {
		return err
	}
	return r.groups(reader, merging(s), out.Parts[0], 0)
}

// onlyBuckets returns a pipeline that groups just those of p's rows whose keys are in the buckets from first up to end.
func onlyBuckets(p *ir.Pipeline, first, end int64) *ir.Pipeline {
	rest := groupAndRest(p.Body)
	group := rest[0]
	isGuarded := false
	return derive(p.Scan, nil, p.Body, func(r *ir.Rewriter, v *ir.Value) []*ir.Value {
		if isGuarded || !slices.Contains(rest, v) {
			return nil
		}
		if v == group {
			bucket := r.Op(ir.OpBitAnd, hashOf(r.Builder, r.Copies(group.Args)), r.Int(hashBuckets-1))
			isGuarded = true
			r.When(r.And(r.Op(ir.OpGe, bucket, r.Int(first)), r.Op(ir.OpLt, bucket, r.Int(end))), func() {
				r.Inline(&ir.Region{Values: rest})
			})
			isGuarded = false
		}
		return make([]*ir.Value, 1+len(v.Results))
	})
}

// groupAndRest returns a body's group op and what follows that in its region. It returns nil if there
// are several such ops, or if the region yields anything.
func groupAndRest(body *ir.Region) (rest []*ir.Value) {
	regions := []*ir.Region{body}
	groups := 0
	body.Walk(func(v *ir.Value) {
		regions = append(regions, v.Regions...)
		if v.Op == ir.OpGroup {
			groups++
		}
	})
	for _, region := range regions {
		at := slices.IndexFunc(region.Values, func(v *ir.Value) bool { return v.Op == ir.OpGroup })
		if at >= 0 && groups == 1 && len(region.Yields) == 0 {
			return region.Values[at:]
		}
	}
	return nil
}

func isHashed(key ir.Rep) bool { return key == ir.I64 || key == ir.I128 || key == ir.Str }

// hashOf leaves out the keys that it cannot hash. Equal keys still have equal hashes.
func hashOf(b *ir.Builder, keys []*ir.Value) (hash *ir.Value) {
	for _, key := range keys {
		if !isHashed(key.Rep) {
			continue
		}
		if key.Rep == ir.I128 {
			key = b.Convert(key, ir.I64)
		}
		next := b.Op(ir.OpHash, key)
		if hash != nil {
			next = b.Op(ir.OpBitXor, b.Op(ir.OpHash, hash), next)
		}
		hash = next
	}
	return hash
}
