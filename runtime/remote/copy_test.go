package remote_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
)

func TestCopyWritesOnlyBelowAPrefixThatIsAllowed(t *testing.T) {
	b := newBucket(t)
	db := openWriter(t)
	must(t, errors.Join(db.AllowFolder(b.URL), db.AllowWriting(b.URL+"/out")))
	copyTo := func(path, options string) error {
		_, err := db.Exec(t.Context(), "COPY (SELECT 1 AS k, 2 AS n) TO $url "+options, map[string]any{"url": b.URL + path})
		return err
	}
	for _, path := range []string{"/x.csv", "/outer/x.csv", "/out/../x.csv", "/out", "/out/_delta_log/0.json"} {
		if err := copyTo(path, ""); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("to write %s gives %v", path, err)
		}
	}
	if keys := b.keys(""); len(keys) > 0 {
		t.Fatalf("there are %q", keys)
	}
	must(t, copyTo("/out/x.txt", "(HEADER false, DELIMITER '|')"))
	if content, err := b.Server.Get(t.Context(), b.URL+"/out/x.txt"); err != nil || string(content) != "1|2\n" {
		t.Errorf("it has %q, %v", content, err)
	}
	const set = "(FORMAT parquet, PARTITION_BY k"
	must(t, copyTo("/out/set", set+")"))
	if err := copyTo("/out/set", set+")"); err == nil || !strings.Contains(err.Error(), "is not empty") {
		t.Errorf("to write it again gives %v", err)
	}
	must(t, copyTo("/out/set", set+", APPEND)"))
	expect(t, db, "SELECT sum(n) FROM '"+b.URL+"/out/set'", "4")
}
