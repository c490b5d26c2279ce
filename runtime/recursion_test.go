package runtime_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func TestAnEndlessRecursionIsCancelled(t *testing.T) {
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		const sql = "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n FROM t) SELECT count(*) FROM t"
		_, _, err := try(t, open(t, options), sql, runtime.WithTimeout(200*time.Millisecond))
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Fatal(err)
		}
	})
}

func TestARecursionKeepsToTheMemoryLimit(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU, MemoryLimit: 16 << 20})
	const tree = "(SELECT 1::BIGINT UNION ALL SELECT 2 * n + i FROM t, range(2) r(i) WHERE n < 4194304) SELECT count(*) FROM t"
	expect(t, db, "WITH RECURSIVE t(n) AS "+tree, "8388607")

	_, _, err := try(t, db, "WITH RECURSIVE t(n) AS (FROM range(1000) UNION SELECT n + 1000 FROM t) SELECT count(*) FROM t")
	if !errors.Is(err, runtime.ErrMemoryLimit) {
		t.Fatal(err)
	}
}

func TestARecursionReadsATableOnce(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU}, writeFile(t, sales(0, 50)))
	once := expect(t, db, "SELECT sum(id) FROM t", "1225")
	turns := expect(t, db, "WITH RECURSIVE r(n) AS (SELECT 0::BIGINT UNION ALL SELECT id FROM r JOIN t ON id = n + 1) SELECT sum(n) FROM r", "1225")
	if turns.BytesRead != once.BytesRead {
		t.Errorf("%d bytes were read, and one scan reads %d", turns.BytesRead, once.BytesRead)
	}
}
