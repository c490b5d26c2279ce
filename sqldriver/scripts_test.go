package sqldriver_test

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"testing"
)

func TestEachConnectionIsASession(t *testing.T) {
	db, err := sql.Open("gqc", tables)
	must(t, err)
	defer db.Close()
	own, err := db.Conn(t.Context())
	must(t, err)
	defer own.Close()
	result, err := own.ExecContext(t.Context(), "CREATE MACRO twice(x) AS 2 * x; CREATE TEMP TABLE few AS FROM big WHERE id < ?", 10)
	must(t, err)
	if rows, err := result.RowsAffected(); rows != 10 || err != nil {
		t.Errorf("%d rows were kept, %v", rows, err)
	}
	prepared, err := own.PrepareContext(t.Context(), "CREATE OR REPLACE TEMP TABLE few AS FROM few WHERE id < ?")
	must(t, err)
	defer prepared.Close()
	_, err = prepared.Exec(5)
	must(t, err)
	var kept, sum int
	must(t, prepared.QueryRow(4).Scan(&kept))
	must(t, own.QueryRowContext(t.Context(), "SELECT twice(sum(id)) FROM few").Scan(&sum))
	if kept != 4 || sum != 12 {
		t.Errorf("%d rows give %d", kept, sum)
	}
	if err := db.QueryRow("FROM few").Err(); err == nil {
		t.Error("another connection has the table")
	}
}

func TestADataSourceSaysWhereSQLMayWrite(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.Mkdir("in", 0o777), os.Mkdir("out", 0o777)))
	db, err := sql.Open("gqc", "device=cpu&allow=in&allow=out&allow-writing=out")
	must(t, err)
	defer db.Close()
	const write = "COPY (FROM range(3)) TO ?"
	if _, err := db.Exec(write, "in/x.parquet"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("to write where it may read gives %v", err)
	}
	_, err = db.Exec(write, "out/x.parquet")
	must(t, err)
	var rows int
	must(t, db.QueryRow("SELECT count(*) FROM 'out/x.parquet'").Scan(&rows))
	if rows != 3 {
		t.Errorf("the file has %d rows", rows)
	}
	if _, err := sql.Open("gqc", "device=cpu&allow-writing=missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("to allow a folder that is missing gives %v", err)
	}
}
