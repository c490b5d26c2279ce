package session

import (
	"github.com/gqc-dev/gqc/fuse"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// DistinctTexts implements frontend.Runner. A plan that depends on its answer is never used again.
func (c *Catalog) DistinctTexts(plan *ir.Plan, most int) (texts []string, err error) {
	c.sawRows = true
	plan.Zone = c.scope.Options(nil).TimeZone
	query, err := fuse.Compile(plan, c.scope.base.Options.Options)
	if err != nil {
		return nil, err
	}
	bound := c.Bind((&compiler.Unit{Query: query}).Program(), query.Name, query.Params, nil)
	seen := map[string]bool{}
	for text, err := range runtime.Iter(plan.Context, bound, func(text *runtime.Null[string]) []any { return []any{text} }) {
		if err != nil {
			return nil, err
		}
		if text.Valid && !seen[text.V] {
			seen[text.V] = true
			texts = append(texts, text.V)
		}
		if len(texts) == most {
			break
		}
	}
	return texts, nil
}
