package fuse_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

var testOfStatistics = regexp.MustCompile(`keep \{.*?\} v1 = `)

func TestPathsIntoOneDocumentShareAScan(t *testing.T) {
	const events = "CREATE TABLE event (id BIGINT, j JSON, s VARCHAR);"
	var many []string
	for i := range 20 {
		many = append(many, fmt.Sprintf("j->>'k%d'", i))
	}
	for sql, want := range map[string]int{
		"SELECT j->>'$.a.b', sum((j->>'c')::DOUBLE) FROM event WHERE j->>'d' = 'x' AND json_exists(j, '/e') GROUP BY ALL": 1,
		"SELECT j->'a'->'b'->>'c', json_type(j.a, 'd'), j->['x', 'y'], j->'$.z[*]', json_keys(j['w']) FROM event":         1,
		"SELECT CASE WHEN id > 1 THEN j->>'a' END, j->>'b' FROM event":                                                    1,
		"SELECT CASE WHEN json_valid(s) THEN s::JSON->>'a' END FROM event":                                                1,
		`SELECT from_json(s, '{"a": "INTEGER", "b": {"c": "VARCHAR"}}'), s->>'d' FROM event`:                              1,
		"SELECT (j->'a')::INTEGER, (j->'b')::DOUBLE FROM event":                                                           1,
		"SELECT j->>'a', s->>'a' FROM event":                                                                              2,
		"SELECT " + strings.Join(many, ", ") + " FROM event":                                                              2,
		// Rows that take neither branch are not scanned.
		"SELECT CASE id WHEN 1 THEN j->>'a' WHEN 2 THEN j->>'b' END FROM event": 2,
	} {
		body := testOfStatistics.ReplaceAllString(compile(t, events, sql), "")
		if strings.Count(body, "= json.scan") != want {
			t.Errorf("%s: want %d scans in %s", sql, want, body)
		}
	}
}
