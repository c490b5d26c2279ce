package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/engine"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
	"github.com/gqc-dev/gqc/runtime/internal/output"
)

// Run runs a query that has been started, on the workers' devices. Given a data set, they write their own
// files of it where they can, and Run returns those.
func (s *Scheduler) Run(ctx context.Context, x *engine.Execution, device placement.Choice, set *output.DataSet) ([]output.Written, error) {
	j := x.Job
	folder, noFolder := os.Getwd()
	if err := errors.Join(noFolder, refuseSecrets(j)); err != nil {
		return nil, err
	}
	w := &remoteWorkers{scheduler: s, client: x, template: request{
		IR: (&ir.Program{Queries: []*ir.Query{j.Query}}).String(), Params: j.Params, Lists: j.Lists,
		Device: device, InMemory: j.InMemory, Limits: s.limits, Folder: folder, ReportsExchanges: j.Testing.AfterExchange != nil,
	}}
	carried, err := x.Carry(ctx)
	if err == nil && set != nil && j.ResultState().Window == nil { // else only the client knows which rows are wanted
		w.template.Write, err = set.Delegate()
	}
	if err != nil {
		return nil, err
	}
	outcome, err := x.Spread(ctx, w, carried)
	for _, table := range j.Tables {
		if err == nil && table.IsLocal() && !table.IsRemote() { // whose workers see each version's tag
			err = table.CheckUnseenChanges(ctx)
		}
	}
	return outcome.Written, err
}

// Check refuses a query that any worker could not take part in.
func (s *Scheduler) Check(ctx context.Context, x *engine.Execution) error {
	if err := refuseSecrets(x.Job); err != nil {
		return err
	}
	var paths []string
	for _, table := range x.Job.Tables {
		if len(table.Files) == 0 || !table.IsLocal() || table.IsRemote() {
			continue
		}
		path, err := filepath.Abs(table.Files[0].Path())
		if err != nil {
			return err
		}
		paths = append(paths, path)
	}
	_, workers, err := s.connect(ctx, 1, paths...)
	if err != nil {
		return err
	}
	return checkWorkers(workers)
}

func refuseSecrets(j *exec.Job) error {
	for name, table := range j.Tables {
		if table.HasSecrets() {
			return fmt.Errorf("table %s: a URL with a user or a query may hold credentials, which gqc sends to no worker; "+
				"use an s3:// URL, for which each worker has its own, or run without a cluster", name)
		}
	}
	return nil
}

func checkWorkers(workers []dask.Worker) error {
	if len(workers) == 0 {
		return errors.New("the cluster has no workers")
	}
	for _, worker := range workers {
		if worker.Problem != "" {
			return fmt.Errorf("worker %s: %s", worker.Name, worker.Problem)
		}
	}
	return nil
}
