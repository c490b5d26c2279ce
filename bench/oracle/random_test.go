package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	goruntime "runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/random"
	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// A query's seed also picks its tables and its engine's setting, so any one can be run again alone.
const queriesPerDataSet = 125

// All the kernels that the engines would keep are more libraries than Linux lets the simulator map.
const queriesPerGPUEngines = 500

// What can come of a query, other than a failure.
const (
	agreed         = "agree"
	joined         = "of those join and return rows"
	bothFail       = "fail on both sides"
	rejected       = "are rejected by DuckDB"
	pastALimit     = "are refused for a limit that the docs state"
	optimiserFault = "agree only once DuckDB's optimiser is off"
)

// TestRandomQueries runs GQC_RANDOM_COUNT queries from the seed GQC_RANDOM_SEED on, on all cores.
// To shard it, give each process a range of its own. GQC_RANDOM_SHRINK=1 reduces those that fail.
func TestRandomQueries(t *testing.T) {
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		count := map[runtime.Device]uint64{runtime.CPU: 500, runtime.GPU: 4}[options.Device]
		if testenv.Long() {
			count *= 30
		}
		first, count := setting(t, "GQC_RANDOM_SEED", 0), setting(t, "GQC_RANDOM_COUNT", count)
		c := &comparison{counts: map[string]uint64{}}
		round := map[runtime.Device]uint64{runtime.CPU: count, runtime.GPU: queriesPerGPUEngines}[options.Device]
		for from, end := first, first+count; from < end; from += round {
			t.Run(fmt.Sprint("from-", from), func(t *testing.T) {
				c.T, c.engines = t, openEngines(t, options)
				must(t, c.runOnAllCores(from, min(end, from+round)))
			})
		}
		t.Logf("of %d queries from seed %d:", count, first)
		for _, outcome := range slices.Sorted(maps.Keys(c.counts)) {
			t.Logf("%7d %s", c.counts[outcome], outcome)
		}
		if count >= 500 && (2*c.counts[joined] < count || 100*c.counts[agreed] < 97*count) {
			t.Error("at least half should join and return rows, and at most 3% be counted apart")
		}
	})
}

func setting(t *testing.T, variable string, otherwise uint64) uint64 {
	n, err := strconv.ParseUint(cmp.Or(os.Getenv(variable), fmt.Sprint(otherwise)), 10, 63)
	must(t, err)
	return n
}

type engine struct {
	*runtime.Engine
	setting string
	options compiler.Options
}

// openEngines gives each setting an engine for each executor.
func openEngines(t *testing.T, base runtime.Options) (engines []engine) {
	for _, s := range testenv.Settings {
		options := base
		s.Apply(&options)
		e := engine{Engine: openGQC(t, options).Engine(), setting: s.Name}
		e.options.Plain, e.options.WrongStatistics = testhook.Of(&options).PlainPlans, testhook.Of(&options).WrongStatistics
		engines = append(engines, e)
	}
	return engines
}

type comparison struct {
	*testing.T
	engines []engine

	mu     sync.Mutex
	counts map[string]uint64
}

func (c *comparison) count(outcome string) uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[outcome]++
	return c.counts[outcome]
}

func (c *comparison) runOnAllCores(first, end uint64) error {
	var workers errgroup.Group
	cores := goruntime.GOMAXPROCS(0)
	workers.SetLimit(cores)
	for next := first; next < end; {
		start := next
		stop := min(end, start+(end-first)/uint64(cores)+1, (start/queriesPerDataSet+1)*queriesPerDataSet)
		workers.Go(func() error { return c.run(start, stop) })
		next = stop
	}
	return workers.Wait()
}

// run compares the queries of some seeds, which share a data set.
func (c *comparison) run(first, end uint64) error {
	if first == end {
		return nil
	}
	folder, err := os.MkdirTemp("", "random")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	data := random.NewDataSet(first/queriesPerDataSet, folder)
	oracle, err := duck.Open()
	if err != nil {
		return err
	}
	defer oracle.Close()
	trial := trial{T: c.T, oracle: oracle, sources: compiler.Sources{}}
	if err := trial.load(data); err != nil {
		return fmt.Errorf("seed %d: %w\n%s", first, err, data.Schema)
	}
	for seed := first; seed < end; seed++ {
		query := data.Query(seed)
		trial.engine = c.engines[seed%uint64(len(c.engines))]
		trial.executor = []runtime.Executor{runtime.Streaming, runtime.Streaming, runtime.InMemory}[seed/uint64(len(c.engines))%3]
		outcome, rows, err := trial.compare(query)
		if err != nil {
			c.Errorf("seed %d (%s, %s): %s: %.600v\n%s", seed, trial.setting, trial.executor, outcome, err, trial.describe(query, outcome))
		}
		if c.count(outcome); outcome == agreed && query.Joins && rows > 0 {
			c.count(joined)
		}
		if outcome != agreed && oracle.Execf("SELECT 1") != nil { // after an error within it, DuckDB must be started again
			return c.run(seed+1, end)
		}
	}
	return nil
}

// trial is a data set in DuckDB, and how gqc is to query it.
type trial struct {
	*testing.T
	engine
	executor runtime.Executor
	oracle   *duck.DB
	sources  compiler.Sources
	schema   *frontend.Schema // nil to plan from the files
}

func (t *trial) load(data *random.DataSet) (err error) {
	for table, files := range data.Files {
		t.sources[table] = runtime.Parquet(files...)
	}
	if data.Declared {
		t.schema, err = frontend.ParseSchema(frontend.File{Name: "schema", Text: data.Schema})
	}
	return errors.Join(err, t.oracle.Execf("SET threads = 1; SET TimeZone = 'UTC'; %s%s", data.Schema, data.Fill))
}

func (t *trial) prepare(q random.Query) (*runtime.Query, error) {
	statements, err := frontend.Parse(frontend.File{Name: "query", Text: q.SQL})
	if err != nil {
		return nil, err
	}
	var catalog frontend.Catalog = compiler.NewFileCatalog(t.Context(), t.Engine, t.sources)
	if t.schema != nil {
		catalog = t.schema
	}
	options := t.options
	options.TimeZone = q.Zone
	for name, value := range q.Params {
		if value == nil {
			options.NullParams = append(options.NullParams, name)
		}
	}
	unit, err := compiler.Compile(context.Background(), statements[0], catalog, options)
	if err != nil {
		return nil, err
	}
	params := maps.Clone(q.Params)
	maps.DeleteFunc(params, func(name string, _ any) bool { return unit.Query.ParamIndex(name) < 0 })
	return t.Query(unit.Program(), unit.Query.Name, t.sources, params), nil
}

// compare returns an error if the outcome is a failure.
func (t *trial) compare(q random.Query) (outcome string, rows int, err error) {
	if err := t.oracle.Execf("SET TimeZone = '%s'", cmp.Or(q.Zone, "UTC")); err != nil {
		return "find DuckDB unready", 0, err
	}
	want, oracleErr := t.oracle.QuickAnswer(q.WithConstants())
	if oracleErr != nil && !isArithmetic(oracleErr) {
		return rejected, 0, nil
	}
	query, err := t.prepare(q)
	if isPastALimit(err) {
		return pastALimit, 0, nil
	}
	if err != nil {
		return "are refused", 0, err
	}
	got, err := answer.Of(t.Context(), query, runtime.WithExecutor(t.executor))
	if isPastALimit(err) {
		return pastALimit, 0, nil
	}
	got = got.Canonical(q.Ordered)
	judge := func(want answer.Answer, oracleErr error) (string, error) {
		switch {
		case err != nil && oracleErr != nil && isArithmetic(err):
			return bothFail, nil
		case err != nil:
			return "fail only in gqc", err
		case oracleErr != nil:
			return "fail only in DuckDB", oracleErr
		}
		want = want.Canonical(q.Ordered)
		if !slices.Equal(got.Types, want.Types) { // apart, so that wrong rows are not shrunk to the type of a bare NULL
			return "differ in type", got.Check(want)
		}
		if wrong := got.Check(want); wrong != nil || !slices.Equal(got.Rows, want.Rows) {
			return "differ", cmp.Or(wrong, errors.New("a DOUBLE differs in its last digits"))
		}
		return agreed, nil
	}
	outcome, failure := judge(want, oracleErr)
	if failure != nil {
		if _, again := judge(t.unoptimised(q)); again == nil {
			return optimiserFault, 0, nil
		}
	}
	return outcome, len(got.Rows), failure
}

// unoptimised asks DuckDB again. Where its two answers differ, the one without rewrites is the judge.
func (t *trial) unoptimised(q random.Query) (answer.Answer, error) {
	err := t.oracle.Execf("PRAGMA disable_optimizer")
	a, asked := t.oracle.QuickAnswer(q.WithConstants())
	return a, errors.Join(err, asked, t.oracle.Execf("PRAGMA enable_optimizer"))
}

// isPastALimit reports whether an error is one of the two documented limits that random queries can reach.
func isPastALimit(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "more than 500 pipelines") || strings.Contains(err.Error(), "where the session's time zone is not UTC"))
}

// isArithmetic reports whether an error of either side is about a value.
func isArithmetic(err error) bool {
	message, _, _ := strings.Cut(strings.ToLower(err.Error()), "\n")
	// No query casts a list to an array that it does not fit, but DuckDB's outer joins can garble an array.
	isNotAboutAValue := strings.Contains(message, "unimplemented") || strings.Contains(message, "cannot cast list with length")
	return !isNotAboutAValue && slices.ContainsFunc([]string{"overflow", "out of range", "by zero", "conversion error"}, func(s string) bool { return strings.Contains(message, s) })
}

// refusal returns the first reason why a query does not compile, without its place, or else nothing.
func (t *trial) refusal(q random.Query) string {
	_, err := t.prepare(q)
	if err == nil {
		return ""
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line[strings.Index(line, " ")+1:]
}

func (t *trial) describe(q random.Query, outcome string) string {
	if os.Getenv("GQC_RANDOM_SHRINK") == "" {
		return q.WithConstants()
	}
	var last error
	refusal := t.refusal(q)
	q.SQL = random.Shrink(q.SQL, func(sql string) bool {
		shorter := q
		shorter.SQL, shorter.Ordered = sql, q.Ordered && !strings.HasSuffix(sql, ")") && strings.Contains(sql[strings.LastIndex(sql, ")")+1:], "ORDER BY")
		if t.refusal(shorter) != refusal {
			return false
		}
		again, _, err := t.compare(shorter)
		if again == outcome {
			last = err
		}
		return again == outcome
	})
	return fmt.Sprintf("%s\n%.300v", q.WithConstants(), last)
}
