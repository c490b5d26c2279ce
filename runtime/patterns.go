package runtime

import (
	"fmt"
	"os"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// bindPatterns makes the tables of the regular expressions that have parameters in them.
func bindPatterns(q *ir.Query, params []ir.Datum) error {
	for i, p := range q.Params {
		if !p.IsPattern() {
			continue
		}
		var names []string
		isNull := false
		written := os.Expand(p.Pattern.Template, func(name string) string {
			index := q.ParamIndex(name)
			if index < 0 { // which is how a template has a dollar sign
				return name
			}
			names = append(names, "$"+name)
			isNull = isNull || params[index].Null
			return params[index].Str
		})
		use := p.Pattern.Use
		prepared, err := use.Prepare(written)
		switch {
		case isNull: // so is the result, and any tables will do
			prepared.Pattern = "x"
		case err != nil:
			return fmt.Errorf("%w: %s: %w", ErrParameter, strings.Join(names, ", "), err)
		}
		params[i].Const = ir.StrConst(prepared.Tables(use.Groups))
	}
	return nil
}
