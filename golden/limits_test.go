package golden

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gqc-dev/gqc/internal/answer"
	"github.com/gqc-dev/gqc/runtime"
)

// series joins the format's text for each of 1 to n. %[1]d is the number, and %[2]d the one before.
func series(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("@", strconv.Itoa(i+1), "#", strconv.Itoa(i)).Replace(format)
	}
	return strings.Join(parts, separator)
}

func nested(n int, before, core, after string) string {
	return series(n, before, "") + core + strings.Repeat(after, n)
}

var shapes = map[string]func(n int) string{
	"or": func(n int) string { return "SELECT count(*) FROM big WHERE " + series(n, "id = @ AND few < 9", " OR ") },
	"and": func(n int) string { return "SELECT count(*) FROM big WHERE " + series(n, "id <> @", " AND ") },
	"like": func(n int) string { return "SELECT count(*) FROM big WHERE " + series(n, "name LIKE '%r#@x%'", " OR ") },
	"in": func(n int) string { return "SELECT count(*) FROM big WHERE id IN (" + series(n, "@", ", ") + ")" },
	"instr": func(n int) string { return "SELECT count(*) FROM big WHERE name IN (" + series(n, "'customer@'", ", ") + ")" },
	"indate": func(n int) string { return "SELECT count(*) FROM big WHERE spread IN (" + series(n, "@ + 1", ", ") + ")" },
	"sum": func(n int) string { return "SELECT sum(" + series(n, "id", " + ") + ") FROM l" },
	"when": func(n int) string { return "SELECT sum(CASE id " + series(n, "WHEN @ THEN #", " ") + " END) FROM big" },
	"values": func(n int) string { return "SELECT count(*), max(b) FROM (VALUES " + series(n, "(@, 'a long row number @')", ", ") + ") v(a, b)" },
	"columns": func(n int) string { return "SELECT " + series(n, "id + @ AS c@", ", ") + " FROM l WHERE id = 1" },
	"aggs": func(n int) string { return "SELECT " + series(n, "sum(id + @) AS c@", ", ") + " FROM l" },
	"distincts": func(n int) string { return "SELECT " + series(n, "count(DISTINCT id + @) AS c@", ", ") + " FROM l" },
	"union": func(n int) string { return "SELECT count(*) FROM (" + series(n, "SELECT id + @ FROM l", " UNION ALL ") + ")" },
	"joins": func(n int) string { return "SELECT count(*) FROM l a0 " + series(n, "JOIN l a@ ON a@.id = a#.id", " ") },
	"left": func(n int) string { return "SELECT count(*) FROM l a0 " + series(n, "LEFT JOIN l a@ ON a@.id = a#.id", " ") },
	"full": func(n int) string { return "SELECT count(*) FROM l a0 " + series(n, "FULL JOIN l a@ ON a@.id = a#.id", " ") },
	"scalars": func(n int) string { return "SELECT count(*) FROM l WHERE " + series(n, "x < (SELECT max(y) + @ FROM r WHERE r.k < l.k)", " AND ") },
	"ctes": func(n int) string { return "WITH c0 AS (SELECT id FROM l), " + series(n, "c@ AS (SELECT id + 1 AS id FROM c# WHERE id > 0)", ", ") + fmt.Sprintf(" SELECT sum(id) FROM c%d", n) },
	"ctedouble": func(n int) string { return "WITH c0 AS (SELECT id FROM l), " + series(n, "c@ AS (SELECT (id + id) % 9 AS id FROM c#)", ", ") + fmt.Sprintf(" SELECT sum(id) FROM c%d WHERE id > 0", n) },
	"ctecase": func(n int) string { return "WITH c0 AS (SELECT id, k FROM l), " + series(n, "c@ AS (SELECT k, CASE WHEN k = @ THEN id + 1 ELSE id - 1 END AS id FROM c#)", ", ") + fmt.Sprintf(" SELECT sum(id) FROM c%d", n) },
	"cteunion": func(n int) string { return "WITH c0 AS (SELECT id FROM l), " + series(n, "c@ AS (FROM c# UNION FROM c#)", ", ") + fmt.Sprintf(" SELECT sum(id) FROM c%d", n) },
	"alias": func(n int) string { return "SELECT id AS c0, " + series(n, "(c# + c#) % 9 AS c@", ", ") + " FROM l WHERE id = 1" },
	"aliaschain": func(n int) string { return "SELECT id AS c0, " + series(n, "c# + 1 AS c@", ", ") + " FROM l WHERE id = 1" },
	"between": func(n int) string { return "SELECT count(*) FROM t WHERE " + nested(n, "(", "b", " BETWEEN false AND true)") },
	"case": func(n int) string { return "SELECT sum(" + nested(n, "CASE WHEN id = @ THEN 1 ELSE ", "0", " END") + ") FROM big" },
	"caseof": func(n int) string { return "SELECT sum(" + nested(n, "CASE ", "id", " WHEN 1 THEN 2 WHEN 2 THEN 1 END") + ") FROM l" },
	"parens": func(n int) string { return "SELECT " + nested(n, "(", "1", ")") },
	"minus": func(n int) string { return "SELECT " + nested(n, "- ", "1", "") },
	"not": func(n int) string { return "SELECT " + nested(n, "NOT ", "true", "") },
	"casts": func(n int) string { return "SELECT " + nested(n, "", "1", "::INT") },
	"joinnest": func(n int) string { return "SELECT count(*) FROM l " + nested(n, "JOIN l a@ ", "", " ON false ") },
	"from": func(n int) string { return "SELECT count(*) FROM " + nested(n, "(FROM ", "l", ")") },
	"subq": func(n int) string { return "SELECT " + nested(n, "(SELECT max(id) + ", "1", " FROM l)") },
	"insub": func(n int) string { return "SELECT count(*) FROM l WHERE " + nested(n, "k NOT IN (SELECT k FROM l WHERE ", "true", ")") },
	"exists": func(n int) string { return "SELECT count(*) FROM l a0 WHERE " + nested(n, "EXISTS (FROM l a@ WHERE a@.id = a#.id AND ", "true", ")") },
	"correl": func(n int) string { return "SELECT count(*) FROM l a0 WHERE " + nested(n, "0 < (SELECT count(*) FROM l a@ WHERE a@.id <= a0.id AND ", "true", ")") },
	"errors": func(n int) string { return "SELECT " + series(n, "nope@", ", ") + " FROM l" },
}

func TestShape(t *testing.T) {
	n, _ := strconv.Atoi(os.Getenv("N"))
	db := openTables(t, runtime.Options{Device: runtime.CPU})
	start := time.Now()
	q, err := db.Query(t.Context(), shapes[os.Getenv("S")](n), nil)
	compiled := time.Since(start)
	var a answer.Answer
	if err == nil {
		a, err = answer.Of(t.Context(), q)
	}
	fmt.Printf("%.2f %.2f %.40v %.90q", compiled.Seconds(), (time.Since(start) - compiled).Seconds(), a.Rows, fmt.Sprint(err))
	os.WriteFile("/tmp/ans-shape.sql", []byte(shapes[os.Getenv("S")](n)), 0o666)
}
