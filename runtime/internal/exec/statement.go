package exec

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

// Statement is a query with the values of its parameters.
type Statement struct {
	Query  *ir.Query
	Params []ir.Datum   // by index; for a list, only whether it is NULL
	Lists  [][]ir.Const // by index, each sorted
}

// At sets the clock and the seed for one run. Every device and worker is given the same.
func (s Statement) At(start time.Time) Statement {
	s.Params = slices.Clone(s.Params)
	for i := range s.Params {
		if s.Query.Params[i].Clock {
			s.Params[i] = ir.Datum{Const: ir.IntConst(start.UnixMicro())}
		}
		if s.Query.Params[i].Seed {
			s.Params[i] = ir.Datum{Const: ir.WideConst(ir.I128, int128.Int{Hi: int64(rand.Uint64()), Lo: rand.Uint64()})}
		}
	}
	return s
}

// Failure is the error of a fail op: an overflow, say.
type Failure struct {
	File    string
	Pos     ir.Pos
	Message string
}

func (f *Failure) Error() string { return fmt.Sprintf("%s:%s: %s", f.File, f.Pos, f.Message) }

// Failure returns the error of one of the query's fail ops.
func (s Statement) Failure(v *ir.Value) error { return &Failure{s.Query.File, v.Pos, v.Text} }

// Param returns the value of a param, a given or a filled op.
func (s Statement) Param(v *ir.Value) ir.Const {
	switch v.Op {
	case ir.OpGiven:
		return ir.BoolConst(!s.Params[v.Index].Null)
	case ir.OpFilled:
		return ir.BoolConst(len(s.Lists[v.Index]) > 0)
	}
	return s.Params[v.Index].Const
}

// input gives the ops that read parameters and lists their values.
func (s Statement) input(v *ir.Value, args []ir.Const) ir.Const {
	if v.Op.Info().Operand == ir.ListOperand && v.Op != ir.OpFilled {
		return ir.BoolConst(ir.Overlaps(s.Lists[v.Index], args[0], args[len(args)-1]))
	}
	return s.Param(v)
}

// ResultState returns the query's last state.
func (s Statement) ResultState() *ir.State { return s.Query.States[len(s.Query.States)-1] }
