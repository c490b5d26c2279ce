package output

import (
	"context"
	"fmt"
	"os"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/commit"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Delegation lets a worker write a part of a data set. Each attempt has files of its own in the
// client's stage, and only those that the client hears of are used, so a retry duplicates nothing.
type Delegation struct {
	Stage  string
	Layout Layout
}

// Written is the files of one attempt.
type Written struct {
	Files []commit.File
	Rows  int64
}

// Delegate returns what a worker needs to know.
func (d *DataSet) Delegate() (*Delegation, error) {
	var err error
	if d.stage.isLocal {
		_, err = os.Stat(d.stage.folder)
	}
	return &Delegation{d.write.Stage(), d.layout}, commit.StageError(err)
}

// Producer runs a task, and hands its part of the result to write.
type Producer func(ctx context.Context, write func(*column.Batch) error) error

// Write writes what a task gives, with memory from its account.
func (d *Delegation) Write(ctx context.Context, account *memory.Account, temporary string, fields []ir.Field, produce Producer) (*Written, error) {
	in, err := d.open(ctx, temporary)
	if err != nil {
		return nil, err
	}
	defer in.remove()
	pool := format.NewPool(ctx, account)
	// Only the client knows what the data set holds, and it checks the partitions before it commits.
	s := newStager(pool, in, fields, d.Layout, func(string) error { return nil })
	defer s.close()
	defer pool.Close()
	w := &Written{}
	err = produce(pool.Context(), func(batch *column.Batch) error {
		w.Rows += int64(batch.Rows)
		return s.write(batch)
	})
	if err == nil && w.Rows > 0 {
		w.Files, err = s.finish()
	}
	return w, err
}

func (d *Delegation) open(ctx context.Context, temporary string) (stage, error) {
	if localpath.IsURL(d.Stage) {
		bucket, err := store.OpenBucket(ctx, d.Stage, nil) // a worker lists nothing
		if err != nil {
			return stage{}, err
		}
		return objectStage(ctx, bucket, d.Stage, temporary)
	}
	if _, err := os.Stat(d.Stage); err != nil {
		return stage{}, fmt.Errorf("%w; the staging folder was removed, or workers do not see the client's output folder at the same path", err)
	}
	return localStage(d.Stage), nil
}
