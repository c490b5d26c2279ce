package exec

import (
	"errors"
	"math"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// ErrEnough ends a pipeline whose sink wants no more rows.
var ErrEnough = errors.New("the state has all the rows that it keeps")

// EndsEarly reports whether the pipeline's sink keeps only its first rows in the order of the source.
func EndsEarly(p *ir.Pipeline) (ends bool) {
	p.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.OpAppend && len(v.State.Order) > 0 {
			first := v.State.Order[0]
			ends = !first.Descending && v.Args[first.Field].Op == ir.OpPosition
		}
	})
	return ends
}

// LastUsedBy returns the states that p reads or probes, and no later pipeline does.
func (j *Job) LastUsedBy(p *ir.Pipeline) []*ir.State {
	return slices.DeleteFunc(p.States(), func(s *ir.State) bool {
		return s == p.Sink() || slices.ContainsFunc(j.Pipelines, func(later *ir.Pipeline) bool {
			return later.ID > p.ID && slices.Contains(later.States(), s)
		})
	})
}

// HashMask is applied to every hash.
func (j *Job) HashMask() uint64 {
	if j.Testing.CollideHashes {
		return 0
	}
	return math.MaxUint64
}

// MaxTableRows is what a link between a table's rows can count to.
const MaxTableRows = math.MaxInt32 - 1

// ErrTableTooLarge is the error for more than MaxTableRows.
var ErrTableTooLarge = errors.New("a join whose smaller side has more than 2^31 rows is not supported")

// SuitsDirectTable reports whether a table's rows are best found by their one integer key itself,
// which takes 4 bytes for each value from the least to span above it.
func (j *Job) SuitsDirectTable(span uint64, rows, available int64) bool {
	return !j.Testing.CollideHashes && span < uint64(max(min(max(256*rows, 1<<25), available/32), 4*rows))
}

// KeyRange is the Count integers from Least. The zero KeyRange is unknown.
type KeyRange struct{ Least, Count int64 }

// GroupKeys returns what the footers say of a pipeline's group key, if that is one scanned integer
// and perhaps its validity. They may be wrong.
func (j *Job) GroupKeys(p *ir.Pipeline) KeyRange {
	var key *ir.Value
	p.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.OpGroup && (len(v.Args) == 1 || len(v.Args) == 2 && v.Args[1].Rep == ir.Bool) {
			key = v.Args[0]
		}
	})
	for key != nil && key.Op == ir.OpSelect { // as makes a NULL zero
		key = key.Args[1]
	}
	if key == nil || key.Op != ir.OpCol || key.Rep != ir.I64 {
		return KeyRange{}
	}
	all := j.Tables[p.Scan.Table].Bounds(p.Scan.Columns[key.Index])
	count := all.Max.Int() - all.Min.Int() + 1
	if all.Bounded && count > 0 {
		return KeyRange{all.Min.Int(), count}
	}
	return KeyRange{}
}
