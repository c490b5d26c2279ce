package runtime

import (
	"fmt"
	"sync"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/ir"
)

// Program is compiled queries: what gqc compile writes for one SQL file.
type Program struct {
	queries func() (*ir.Program, error)
	// kernels is the CUDA that runs. It is the generated text unless that is for another ABI.
	kernels   func() string
	reemitted bool
}

// NewProgram takes the contents of a .gqc.ir and a .gqc.cu file, which it reads when first used.
// Generated code calls it.
func NewProgram(irText, cudaText string) *Program {
	p := &Program{reemitted: !ptx.IsCurrent(cudaText)}
	p.queries = sync.OnceValues(func() (*ir.Program, error) {
		program, err := ir.Parse(irText)
		if err != nil {
			return nil, fmt.Errorf("cannot read the generated IR: %w", err)
		}
		return program, nil
	})
	p.kernels = sync.OnceValue(func() string {
		program, err := p.queries()
		if !p.reemitted || err != nil {
			return ptx.WithoutComments(cudaText)
		}
		var units []ptx.Unit
		for _, q := range program.Queries {
			units = append(units, ptx.Unit{Query: q})
		}
		return ptx.WithoutComments(ptx.Emit(units))
	})
	return p
}

func (p *Program) query(name string) (*ir.Query, error) {
	program, err := p.queries()
	if err != nil {
		return nil, err
	}
	for _, q := range program.Queries {
		if q.Name == name {
			return q, nil
		}
	}
	return nil, fmt.Errorf("the program has no query %q", name)
}
