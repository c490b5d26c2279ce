package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/runtime"
)

//go:embed distance.go.txt
var distanceInGo []byte

const (
	distanceInSQL = `12742 * asin(sqrt(sin((c - a) * radians / 2) * sin((c - a) * radians / 2) +
		cos(a * radians) * cos(c * radians) * sin((d - b) * radians / 2) * sin((d - b) * radians / 2)))`
	distances = `SELECT sum(km) FROM (SELECT %s AS km FROM (SELECT pi() / 180 AS radians,
		f0::DOUBLE * 80 AS a, f1::DOUBLE * 170 AS b, f2::DOUBLE * 80 AS c, f3::DOUBLE * 170 AS d FROM points)) WHERE km < 5000`

	featureCount, treeCount, treeDepth = 32, 256, 8
	trainingRows                       = 100_000
)

type functionsFlags struct {
	millions float64
	runs     int
}

func functionsCommand() *cobra.Command {
	var f functionsFlags
	cmd := &cobra.Command{
		Use: "functions", Short: "Time a Go function beside its formula in SQL, and a model beside XGBoost, on resident rows", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context()) },
	}
	cmd.Flags().Float64Var(&f.millions, "sf", 1, "millions of rows")
	cmd.Flags().IntVar(&f.runs, "runs", 3, "how often each is timed, after a first run that is not")
	return cmd
}

func (f *functionsFlags) rows() int { return int(f.millions * 1e6) }

func (f *functionsFlags) run(ctx context.Context) (err error) {
	if f.runs < 1 || f.rows() < trainingRows {
		return errors.New("--runs must be at least 1, and --sf at least 0.1")
	}
	folder, err := os.MkdirTemp("", "gqc-functions")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	db, err := gqc.Open(runtime.Options{Executor: runtime.InMemory})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := f.makePoints(ctx, db, filepath.Join(folder, "points.parquet")); err != nil {
		return err
	}
	fmt.Printf("%g million resident rows, the median of %d runs.\n| Case | Device | ms | Million rows a second |\n|---|---|--:|--:|\n", f.millions, f.runs)
	if err := f.timeDistances(ctx, db, filepath.Join(folder, "distance.go")); err != nil {
		return err
	}
	return f.timeModel(ctx, db, filepath.Join(folder, "model.ubj"))
}

func features(format string) string {
	var all []string
	for i := range featureCount {
		all = append(all, fmt.Sprintf(format, i))
	}
	return strings.Join(all, ", ")
}

// makePoints scatters each feature between -1 and 1, so that neighbouring rows take different ways through a tree.
func (f *functionsFlags) makePoints(ctx context.Context, db *gqc.Context, path string) error {
	scattered := features("(1 - 2 * (abs(sin(range + %[1]d / 33) * 43758.5453) %% 1))::FLOAT AS f%[1]d")
	query, err := db.Query(ctx, fmt.Sprintf("SELECT %s FROM range(%d)", scattered, f.rows()), nil)
	if err != nil {
		return err
	}
	db.CreateTable("points", runtime.Parquet(path))
	return query.WriteFile(ctx, path)
}

func (f *functionsFlags) timeDistances(ctx context.Context, db *gqc.Context, path string) error {
	if err := errors.Join(os.WriteFile(path, distanceInGo, 0o666), db.AddFunctions(path)); err != nil {
		return err
	}
	sums, err := f.timeSums(ctx, db, nil,
		titled{"A distance in SQL, filtered and summed", fmt.Sprintf(distances, distanceInSQL)},
		titled{"The same in Go", fmt.Sprintf(distances, "distance_km(a, b, c, d)")})
	if err == nil && !(math.Abs(sums[1]-sums[0]) <= 1e-7*sums[0]) {
		return fmt.Errorf("the distances sum to %v in Go, and to %v in SQL", sums[1], sums[0])
	}
	return err
}

// timeModel gives XGBoost at most the first 4 million rows, and checks gqc's score of each of those.
func (f *functionsFlags) timeModel(ctx context.Context, db *gqc.Context, path string) error {
	library, err := loadXGBoost()
	if err != nil {
		return err
	}
	sampled := min(f.rows(), 4_000_000)
	rows, err := floats(ctx, db, fmt.Sprintf("FROM points LIMIT %d", sampled), nil)
	if err != nil {
		return err
	}
	labels, err := floats(ctx, db, fmt.Sprintf("SELECT (%s)::FLOAT FROM points LIMIT %d", strings.ReplaceAll(features("sin(3 * f%d)"), ",", " +"), trainingRows), nil)
	if err != nil {
		return err
	}
	if err := library.train(rows, labels, treeCount, treeDepth, path); err != nil {
		return err
	}
	var want []float32
	seconds, err := medianSeconds(f.runs, func() (err error) { want, err = library.score(rows); return err })
	if err != nil {
		return err
	}
	predict, params := "predict($model, "+features("f%d")+")", map[string]any{"model": runtime.ModelFile(path)}
	got, err := floats(ctx, db, fmt.Sprintf("SELECT %s::FLOAT FROM points LIMIT %d", predict, sampled), params)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-5*max(1, math.Abs(float64(b))) }) {
		return errors.New("gqc's scores differ from XGBoost's")
	}
	title := fmt.Sprintf("%d trees of depth %d over %d features", treeCount, treeDepth, featureCount)
	if _, err := f.timeSums(ctx, db, params, titled{title, "SELECT sum(" + predict + ") FROM points"}); err != nil {
		return err
	}
	printRate(fmt.Sprintf("The same in XGBoost, on %g million rows", float64(sampled)/1e6), runtime.CPU, sampled, seconds[0])
	return nil
}

type titled struct{ title, sql string }

// timeSums has some queries of one value take turns, and returns their values.
func (f *functionsFlags) timeSums(ctx context.Context, db *gqc.Context, params map[string]any, cases ...titled) ([]float64, error) {
	sums := make([]float64, len(cases))
	var stats runtime.Stats
	var steps []func() error
	for i, c := range cases {
		query, err := db.Query(ctx, c.sql, params)
		if err != nil {
			return nil, err
		}
		steps = append(steps, func() error {
			for row, err := range query.Rows(ctx, runtime.WithStats(&stats)) {
				if err != nil {
					return err
				}
				if err := row.Scan(&sums[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	seconds, err := medianSeconds(f.runs, steps...)
	for i := range seconds {
		printRate(cases[i].title, stats.Device, f.rows(), seconds[i])
	}
	return sums, err
}

func printRate(title string, device runtime.Device, rows int, seconds float64) {
	fmt.Printf("| %s | %s | %.2f | %.2f |\n", title, device, seconds*1e3, float64(rows)/seconds/1e6)
}

// floats returns a query's values, a row after another.
func floats(ctx context.Context, db *gqc.Context, sql string, params map[string]any) (all []float32, err error) {
	query, err := db.Query(ctx, sql, params)
	if err != nil {
		return nil, err
	}
	values := make([]float32, len(query.Columns()))
	var targets []any
	for i := range values {
		targets = append(targets, &values[i])
	}
	for row, err := range query.Rows(ctx) {
		if err != nil {
			return nil, err
		}
		if err := row.Scan(targets...); err != nil {
			return nil, err
		}
		all = append(all, values...)
	}
	return all, nil
}
