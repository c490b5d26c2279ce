package duck

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/gqc-dev/gqc/internal/testkit/answer"
)

// patience is far more than a small query takes. There are some that DuckDB never ends.
const patience = 20 * time.Second

// QuickAnswer is Answer with no file between. It quotes every value, so compare its Canonical form.
func (db *DB) QuickAnswer(query string) (a answer.Answer, err error) {
	if a.Types, err = db.types(query); err != nil {
		return a, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	rows, err := db.QueryContext(ctx, "SELECT COLUMNS(*)::VARCHAR FROM ("+query+"\n)")
	if err != nil {
		return a, err
	}
	defer rows.Close()
	values, places, fields := make([]sql.NullString, len(a.Types)), make([]any, len(a.Types)), make([]string, len(a.Types))
	for i := range values {
		places[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(places...); err != nil {
			return a, err
		}
		for i, v := range values {
			fields[i] = ""
			if v.Valid {
				fields[i] = `"` + strings.ReplaceAll(v.String, `"`, `""`) + `"`
			}
		}
		a.Rows = append(a.Rows, strings.Join(fields, ","))
	}
	return a, rows.Err()
}

func (db *DB) types(query string) (types []string, err error) {
	rows, err := db.Query("DESCRIBE " + query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var name string
		var other any
		if err := rows.Scan(&other, &name, &other, &other, &other, &other); err != nil {
			return nil, err
		}
		types = append(types, answer.TypeName(name))
	}
	return types, rows.Err()
}
