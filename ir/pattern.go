package ir

import (
	"errors"
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/regex"
)

// PatternUse describes a parameter that the runtime makes of others: a BLOB with the tables of a regular expression.
type PatternUse struct {
	// Template is its text, with ${name} for a parameter's value and $$ for a dollar sign. It is empty for any other parameter.
	Template string
	Use      regex.Use
}

// IsPattern reports whether p is one.
func (p Param) IsPattern() bool { return p.Pattern.Template != "" }

func (p PatternUse) String() string {
	return fmt.Sprintf("pattern %q %s %q %d", p.Template, regex.TaskNames[p.Use.Task], p.Use.Flags, p.Use.Groups)
}

func (p *parser) patternUse() PatternUse {
	if !p.accept("pattern") {
		return PatternUse{}
	}
	return PatternUse{p.name(), regex.Use{Task: regex.Task(p.oneOf(regex.TaskNames)), Flags: p.name(), Groups: regex.GroupSet(p.numbered("")) & regex.AllGroups}}
}

// verifyPatterns makes sure that no op takes a caller's own bytes for tables.
func verifyPatterns(q *Query) (err error) {
	for _, p := range q.Pipelines {
		p.Body.Walk(func(v *Value) {
			if !v.Op.TakesPattern() || len(v.Args) < 2 || v.Args[1].Op != OpParam {
				return
			}
			if index := v.Args[1].Index; index < 0 || index >= len(q.Params) || !q.Params[index].IsPattern() {
				err = errors.New("a regular expression must be a constant, or a parameter that is a pattern")
			}
		})
	}
	return err
}

// Pattern returns the regular expression of an op that takes one, unless that is a parameter.
func (v *Value) Pattern() (pattern string, isConstant bool) {
	return regex.Text(v.Args[1].Const.Str), v.Args[1].Op == OpConst
}

// Captures returns the groups of its pattern that an op needs.
func (v *Value) Captures() regex.GroupSet {
	switch {
	case v.Op == OpMatches:
		return 0
	case v.Args[2].Op != OpConst:
		return regex.AllGroups
	case v.Op == OpCapture:
		return 1 << uint64(v.Args[2].Const.Int()) & regex.AllGroups
	}
	return regex.GroupsIn(v.Args[2].Const.Str)
}
