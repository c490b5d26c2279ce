package ir

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// String spells t as DuckDB does, which leaves out whether what is nested in it can be NULL.
func (t Type) String() string { return t.spell(quoteSQL, false) }

// Exact is String with NOT NULL after each element and field that cannot be, as in INTEGER NOT NULL[].
func (t Type) Exact() string {
	if t.nesting != nil {
		return t.nesting.exact
	}
	return t.String()
}

// Spell is String with another way to write the names of fields.
func (t Type) Spell(quote func(name string) string) string { return t.spell(quote, false) }

func (t Type) spell(quote func(string) string, exact bool) string {
	inner := func(f Field) string {
		switch {
		case !exact:
			return f.Type.spell(quote, false)
		case f.Nullable:
			return f.Type.Exact()
		}
		return f.Type.Exact() + notNull
	}
	switch {
	case t.Kind == Decimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case t.Kind == List:
		return inner(t.Element()) + "[]"
	case t.Kind == Array:
		return fmt.Sprintf("%s[%d]", inner(t.Element()), t.Length())
	case t.Kind == Map:
		entry := t.Element().Type.Fields()
		return fmt.Sprintf("MAP(%s, %s)", inner(Field{Type: entry[0].Type, Nullable: true}), inner(entry[1]))
	case t.IsTuple():
		return "TUPLE(" + join(t.Fields(), inner) + ")"
	case t.Kind == Struct:
		return "STRUCT(" + join(t.Fields(), func(f Field) string { return quote(f.Name) + " " + inner(f) }) + ")"
	}
	return kinds[t.Kind].name
}

const notNull = " NOT NULL"

func quoteSQL(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// MarshalBinary lets a type cross to another process.
func (t Type) MarshalBinary() ([]byte, error) { return []byte(t.Exact()), nil }

// UnmarshalBinary is the inverse of MarshalBinary.
func (t *Type) UnmarshalBinary(spelled []byte) error {
	parsed, ok := ParseType(string(spelled))
	if !ok {
		return fmt.Errorf("unknown type %q", spelled)
	}
	*t = parsed
	return nil
}

// ParseType is the inverse of Type.String, and of Type.Exact.
func ParseType(s string) (Type, bool) {
	p := &typeParser{rest: s}
	f := p.field(0)
	return f.Type, !p.failed && p.rest == "" && f.Nullable
}

type typeParser struct {
	rest   string
	failed bool
}

var (
	decimalName = regexp.MustCompile(`^DECIMAL\(([1-9]\d?),(0|[1-9]\d?)\)`)
	listSuffix  = regexp.MustCompile(`^\[([1-9]\d{0,8})?\]`)
	fieldName   = regexp.MustCompile(`^(?:(\w+)|"((?:[^"]|"")+)") `)
)

func (p *typeParser) accept(text string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, text)
	return found
}

func (p *typeParser) expect(text string) { p.failed = !p.accept(text) || p.failed }

// match takes what a pattern matches, and returns its groups or nil. Testing for its start first is far quicker.
func (p *typeParser) match(start string, pattern *regexp.Regexp) []string {
	if !strings.HasPrefix(p.rest, start) {
		return nil
	}
	groups := pattern.FindStringSubmatch(p.rest)
	if groups != nil {
		p.rest = p.rest[len(groups[0]):]
	}
	return groups
}

// field reads a type, and whether it can be NULL.
func (p *typeParser) field(depth int) Field {
	f := Field{Type: p.withoutSuffix(depth)}
	for !p.failed {
		f.Nullable = !p.accept(notNull)
		p.failed = f.Type.Depth() > MaxDepth
		suffix := p.match("[", listSuffix)
		if suffix == nil {
			break
		}
		if length, err := strconv.Atoi(suffix[1]); err == nil {
			f.Type = ArrayType(f.Type, f.Nullable, length)
		} else {
			f.Type = ListType(f.Type, f.Nullable)
		}
	}
	return f
}

func (p *typeParser) withoutSuffix(depth int) Type {
	switch {
	case depth > MaxDepth:
		p.failed = true
		return Type{}
	case p.accept("STRUCT("):
		return StructType(p.fields(depth, true)...)
	case p.accept("TUPLE("):
		return StructType(p.fields(depth, false)...)
	case p.accept("MAP("):
		if entry := p.fields(depth, false); len(entry) == 2 {
			return MapType(entry[0].Type, entry[1].Type, entry[1].Nullable)
		}
		p.failed = true
		return Type{}
	}
	return p.scalar()
}

func (p *typeParser) fields(depth int, named bool) (fields []Field) {
	for !p.failed && !p.accept(")") {
		if len(fields) > 0 {
			p.expect(", ")
		}
		name := ""
		if named {
			spelled := p.match("", fieldName)
			if spelled == nil {
				p.failed = true
				break
			}
			name = spelled[1] + strings.ReplaceAll(spelled[2], `""`, `"`)
		}
		f := p.field(depth + 1)
		f.Name = name
		fields = append(fields, f)
	}
	return fields
}

// scalar takes the longest name, since one may start another.
func (p *typeParser) scalar() Type {
	if digits := p.match("DECIMAL(", decimalName); digits != nil {
		precision, _ := strconv.Atoi(digits[1]) // the pattern has checked them
		scale, _ := strconv.Atoi(digits[2])
		p.failed = p.failed || !ValidDecimal(precision, scale)
		return DecimalType(precision, scale)
	}
	longest := Null
	for k := range List {
		isLonger := longest == Null || len(kinds[k].name) > len(kinds[longest].name)
		if k != Decimal && isLonger && strings.HasPrefix(p.rest, kinds[k].name) {
			longest = k
		}
	}
	p.expect(kinds[longest].name)
	return longest.Type()
}
