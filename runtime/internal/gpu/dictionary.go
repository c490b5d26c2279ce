package gpu

import (
	"errors"
	"sync"

	"github.com/gqc-dev/gqc/ir"
)

// dictionary numbers the strings of the columns with one name in the tables with one name. It is only
// added to, and its rows never move, so kernels can read it while another segment is loaded.
type dictionary struct {
	adding sync.Mutex
	*state
	buffers []extent
	// abandoned is set once the column has proved to have too many strings, or a load has failed.
	abandoned bool
}

type dictionaryKey struct{ table, column string }

const maxCodes = 1 << 16

// keep takes over the buffers that a run has allocated for it.
func (d *dictionary) keep(r *run) {
	for _, p := range append(d.chunks(), d.rows, d.slots) {
		if _, owned := r.owned[p]; owned {
			d.buffers = append(d.buffers, r.detach(p, r.executor.account))
		}
	}
}

// encode replaces a column's strings by their codes, if it has few enough.
func (r *run) encode(resident *residentColumn, key dictionaryKey, c *loading, rows int64) error {
	d, err := r.executor.dictionaries.get(key, func() (*dictionary, error) {
		d := &dictionary{state: r.newState(&ir.State{Kind: ir.Groups, Fields: []ir.Rep{ir.Str}}, maxCodes)}
		if d.maxBytes = maxCodes * d.rowBytes(); r.wait() == nil {
			d.keep(r)
		}
		return d, r.err
	})
	if err != nil {
		return err
	}
	d.adding.Lock()
	defer d.adding.Unlock()
	if d.abandoned {
		return nil
	}
	codes := r.alloc(2 * rows)
	err = r.overStrings("encode_strings", d.state, c.values, rows, codes)
	d.keep(r)
	if d.abandoned = err != nil; d.abandoned {
		if r.free(codes); errors.Is(err, errStateFull) {
			return nil
		}
		return err
	}
	r.free(append(c.text.chunks(), c.values)...)
	c.text = &state{}
	resident.values, resident.dictionary, resident.layout = codes, d.rows, "Coded<u16>"
	if d.count <= 1<<8 {
		resident.values, resident.layout = r.narrow(codes, 2, 1, rows), "Coded<u8>"
	}
	return r.err
}
