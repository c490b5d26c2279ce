package answer

import (
	"fmt"
	"os"
	"strings"
)

// Case is a query and its recorded answer. In a file it reads:
//
//	$day = 2020-01-01 as DATE '2020-01-01'     a parameter for gqc, and its spelling for DuckDB
//	zone Europe/Paris                          the session's, if it is not UTC
//	SELECT ...
//	----
//	INTEGER VARCHAR                            or "error: " and a part of gqc's message
//	| 1,a
//
// Cases are separated by an empty line, and may start with comments.
type Case struct {
	Line  int
	Text  string // down to the dashes
	Want  Answer
	Error string
}

// ReadCases reads a file of cases. Those with no answer yet have none.
func ReadCases(path string) (cases []Case, err error) {
	text, err := os.ReadFile(path)
	line := 1
	for block := range strings.SplitSeq(strings.TrimRight(string(text), "\n"), "\n\n") {
		c := Case{Line: line}
		var recorded string
		c.Text, recorded, _ = strings.Cut(block, "\n----\n")
		lines := strings.Split(recorded, "\n|")
		if message, ok := strings.CutPrefix(recorded, "error: "); ok {
			c.Error = message
		} else {
			c.Want.Types = splitTypes(lines[0])
		}
		for _, row := range lines[1:] {
			c.Want.Rows = append(c.Want.Rows, strings.TrimPrefix(row, " "))
		}
		cases, line = append(cases, c), line+strings.Count(block, "\n")+2
	}
	return cases, err
}

func (c Case) String() string {
	if c.Error != "" {
		return fmt.Sprintf("%s\n----\nerror: %s\n", c.Text, c.Error)
	}
	text := fmt.Sprintf("%s\n----\n%s\n", c.Text, strings.Join(c.Want.Types, " "))
	for _, row := range c.Want.Rows {
		text += "|" + " "[:min(len(row), 1)] + row + "\n"
	}
	return text
}

// Query returns the SQL with its parameters, and the SQL for DuckDB with their values in place.
func (c Case) Query() (sql string, params map[string]any, substituted string) {
	params = map[string]any{}
	var replacements []string
	for line := range strings.Lines(c.Text) {
		name, rest, isParam := strings.Cut(strings.TrimSpace(line), " = ")
		if value, spelled, ok := strings.Cut(rest, " as "); ok && isParam && name[0] == '$' {
			params[name[1:]] = value
			if value == "NULL" {
				params[name[1:]] = nil
			}
			replacements = append(replacements, name, spelled)
		} else if !strings.HasPrefix(line, "--") && !strings.HasPrefix(line, zonePrefix) {
			sql += line
		}
	}
	return sql, params, strings.NewReplacer(replacements...).Replace(sql)
}

const zonePrefix = "zone "

// SetZone returns the statement that gives a session the case's time zone.
func (c Case) SetZone() string {
	zone := "UTC"
	for line := range strings.Lines(c.Text) {
		if name, ok := strings.CutPrefix(line, zonePrefix); ok {
			zone = strings.TrimSpace(name)
		}
	}
	return fmt.Sprintf("SET TimeZone = '%s'", zone)
}
