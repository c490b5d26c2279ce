package exec

import (
	"math"

	"github.com/gqc-dev/gqc/ir"
)

// Window is the rows in [First, End).
type Window struct{ First, End int64 }

// Unbounded is the End of a window without a limit.
const Unbounded = math.MaxInt64

// Clamp returns the part of w that n rows have.
func (w Window) Clamp(n int64) Window { return Window{min(w.First, n), min(w.End, n)} }

// After returns the part of w that is left for the rows after the first n.
func (w Window) After(n int64) Window { return Window{max(w.First-n, 0), max(w.End-n, 0)} }

// Rows counts the window's rows.
func (w Window) Rows() int64 { return w.End - w.First }

// Window evaluates a state's window.
func (j *Job) Window(s *ir.State) (Window, error) {
	if w, ok := j.windows[s]; ok {
		return w, nil
	}
	if s.Window == nil {
		return Window{0, Unbounded}, nil
	}
	bounds, failed := (&ir.Interpreter{Input: j.input}).Run(s.Window)
	if failed != nil {
		return Window{}, j.Failure(failed)
	}
	first := bounds[0].Int()
	return Window{first, first + min(bounds[1].Int(), Unbounded-first)}, nil
}

// Count returns how many rows a pipeline has if it reads neither a table nor a state.
func (j *Job) Count(p *ir.Pipeline) (int64, error) {
	if p.Count == nil {
		return 1, nil
	}
	count, failed := (&ir.Interpreter{Input: j.input}).Run(p.Count)
	if failed != nil {
		return 0, j.Failure(failed)
	}
	return count[0].Int(), nil
}

// SetWindow is for a state that holds only a part of its rows.
func (j *Job) SetWindow(s *ir.State, w Window) {
	if j.windows == nil {
		j.windows = map[*ir.State]Window{}
	}
	j.windows[s] = w
}

// Plan chooses the pipelines to run. It leaves out those whose filter is always false, or whose state keeps no row.
func (j *Job) Plan() error {
	j.Profile = Profile{make([]PipelineProfile, len(j.Query.Pipelines)), make([]int64, len(j.Query.States))}
	var err error
	j.Result.Left, err = j.Window(j.ResultState())
	if j.Result.Left.Rows() == 0 {
		return err
	}
	for _, p := range j.Query.Pipelines {
		runs := p.Body.HasEffect()
		if sink := p.Sink(); sink != nil {
			window, err := j.Window(sink)
			runs = err != nil || window.Rows() > 0
		}
		if runs {
			j.Pipelines = append(j.Pipelines, p)
		}
	}
	return nil
}
