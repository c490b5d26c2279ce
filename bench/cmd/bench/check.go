package main

import (
	"errors"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/runtime"
)

// checker compares answers with DuckDB's.
type checker struct {
	folder string
	// allowsTies is for a benchmark whose queries leave the order of some rows open.
	allowsTies bool
	// mutex guards each measurement's alsoRight.
	mutex sync.Mutex
}

func (c *checker) check(m *measurement, answers []answer.Answer) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var different []answer.Answer
	for _, got := range answers {
		isSame := func(other answer.Answer) bool { return got.Check(other) == nil }
		if !isSame(m.want) && !slices.ContainsFunc(m.alsoRight, isSame) && !slices.ContainsFunc(different, isSame) {
			different = append(different, got)
		}
	}
	if len(different) == 0 {
		return nil
	}
	if !c.allowsTies {
		return different[0].Check(m.want)
	}
	db, err := duck.Open()
	if err != nil {
		return err
	}
	defer db.Close()
	if err := workload.Attach(db, c.folder, "VIEW"); err != nil {
		return err
	}
	if err := workload.CheckTies(db, m.sql, m.want, different); err != nil {
		return err
	}
	m.alsoRight = append(m.alsoRight, different...)
	return nil
}

// checkOutcomes also wants a program to have used the kernels that it came with, and a GPU to have decoded its own pages.
func (c *checker) checkOutcomes(m *measurement, outcomes []outcome) error {
	var answers []answer.Answer
	for _, o := range outcomes {
		// A run that is short of memory, or on several workers, derives pipelines of its own.
		isShortOfMemory := o.stats.SpilledBytes > 0 || o.stats.HostCacheBytes > 0
		if o.stats.KernelsReemitted > 0 && !isShortOfMemory && o.stats.Shares == nil {
			return errors.New("kernels were emitted again")
		}
		if o.stats.Device == runtime.GPU && o.stats.HostDecodedBytes > 0 {
			return errors.New("pages were decoded on the host")
		}
		answers = append(answers, answer.Answer{Types: m.want.Types, Rows: o.rows})
	}
	return c.check(m, answers)
}
