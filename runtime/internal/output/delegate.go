package output

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// Delegation lets a worker write a part of a data set. Each attempt has a folder of its own within
// the client's stage, and only those that the client hears of are used, so a retry duplicates nothing.
type Delegation struct {
	Stage       string
	Keys        []int
	MaxFileSize int64
}

// Written is the files of one attempt.
type Written struct {
	Stage   string
	Folders []string
	Rows    int64
}

// Delegate returns what a worker needs to know.
func (d *DataSet) Delegate() (*Delegation, error) {
	stage, err := filepath.Abs(d.stage.hidden)
	return &Delegation{stage, d.keys, d.maxFileSize}, err
}

// Write has rows hand over a part of the result, and writes it.
func (d *Delegation) Write(ctx context.Context, fields []ir.Field, rows func(write func([]vec.Column, int) error) error) (*Written, error) {
	folder := filepath.Join(d.Stage, rand.Text())
	if err := os.Mkdir(folder, 0o777); err != nil {
		return nil, fmt.Errorf("%w; workers must see the client's output folder at the same path", err)
	}
	set, err := NewDataSet(folder, fields, d.Keys, d.MaxFileSize)
	if err != nil {
		return nil, err
	}
	defer set.spool.close()
	w := &Written{Stage: set.stage.hidden}
	err = rows(func(columns []vec.Column, count int) error {
		w.Rows += int64(count)
		return set.Write(columns, count)
	})
	if err == nil && w.Rows > 0 {
		w.Folders, err = set.finish(ctx)
	}
	if err != nil {
		set.Discard()
		_ = os.Remove(folder)
	}
	return w, err
}

// adopt moves workers' files into the stage, numbered in order, and returns their partitions.
func (s *stage) adopt(written []Written) ([]string, error) {
	counts := map[string]int{}
	for _, w := range written {
		for _, folder := range w.Folders {
			from := (&stage{hidden: w.Stage}).staged(folder)
			files, err := os.ReadDir(from)
			if err == nil {
				err = os.MkdirAll(s.staged(folder), 0o777)
			}
			for i := 0; i < len(files) && err == nil; i++ {
				err = os.Rename(filepath.Join(from, files[i].Name()), s.file(folder, counts[folder]))
				counts[folder]++
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return slices.Sorted(maps.Keys(counts)), nil
}
