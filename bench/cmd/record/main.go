// Command record writes the tables of the SQL tests, and records DuckDB's answer to each test.
// It takes the folder golden/testdata, and then the names of the files in its rows to record, or none for all.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: record FOLDER [NAME.test ...]")
	}
	if err := record(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func record(folder string, names []string) error {
	if err := os.Chdir(filepath.Join(folder, "tables")); err != nil {
		return err
	}
	script, err := os.ReadFile("tables.sql")
	if err != nil {
		return err
	}
	db, err := duck.Open()
	if err != nil {
		return err
	}
	if _, err := db.Exec(string(script)); err != nil {
		return err
	}
	if len(names) == 0 {
		names, err = filepath.Glob("../rows/*.test")
	}
	for _, name := range names {
		err = errors.Join(err, recordFile(db, filepath.Join("../rows", filepath.Base(name))))
	}
	return err
}

func recordFile(db *duck.DB, path string) (problems error) {
	cases, err := answer.ReadCases(path)
	if err != nil {
		return err
	}
	var blocks []string
	for _, c := range cases {
		_, _, sql := c.Query()
		if _, err := db.Exec(c.SetZone()); err != nil {
			return err
		}
		got, err := db.Answer(sql)
		switch {
		case err != nil && c.Error == "":
			problems = errors.Join(problems, fmt.Errorf("%s:%d: %w", path, c.Line, err))
		case err == nil && c.Error != "":
			problems = errors.Join(problems, fmt.Errorf("%s:%d: DuckDB gives no error", path, c.Line))
		}
		c.Want = got.Normalized(sql).Abridged()
		blocks = append(blocks, c.String())
	}
	if problems != nil {
		return problems
	}
	return os.WriteFile(path, []byte(strings.Join(blocks, "\n")), 0o666)
}
