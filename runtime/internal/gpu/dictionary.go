package gpu

import (
	"errors"

	"github.com/gqc-dev/gqc/ir"
)

// dictionary numbers the strings of one column of a resident table, across its files. It is only
// added to, and its rows never move, so kernels can read it while another segment is loaded.
// Loading holds the table's lock, which guards it.
type dictionary struct {
	*state
	buffers []extent
	// abandoned is set once the column has proved to have too many strings, or a load has failed.
	abandoned bool
}

type dictionaryKey struct{ table, column string }

const maxCodes = 1 << 16

// encode replaces a column's strings by their codes, if it has few enough.
func (r *run) encode(resident *residentColumn, key dictionaryKey, c *loading, rows int64) error {
	d, err := r.executor.dictionaries.get(key, func() (*dictionary, error) {
		s := r.newState(&ir.State{Kind: ir.Groups, Fields: []ir.Rep{ir.Str}}, maxCodes)
		s.maxBytes = maxCodes * s.rowBytes()
		return &dictionary{state: s}, r.err
	})
	if err != nil || d.abandoned {
		return err
	}
	codes := r.alloc(2 * rows)
	err = r.overStrings("encode_strings", d.state, c.values, rows, codes)
	for _, p := range append(d.chunks(), d.rows, d.slots) {
		if _, owned := r.owned[p]; owned {
			d.buffers = append(d.buffers, r.detach(p, r.executor.account))
		}
	}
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
