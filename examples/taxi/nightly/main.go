// Command nightly sums taxi trips up by the hour, into a Parquet data set with a folder for each day.
// Running it again replaces only the days that it produces.
//
//	go run ./examples/taxi/nightly -since 2019-01-30
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/gqc-dev/gqc/examples/taxi/reports"
	"github.com/gqc-dev/gqc/examples/taxi/sample"
	"github.com/gqc-dev/gqc/runtime"
)

func main() {
	data := flag.String("data", "taxi-data", "a folder with trips.parquet; sample data is made if it is absent")
	out := flag.String("out", "taxi-data/hourly", "the data set to write")
	var since runtime.Date
	flag.TextVar(&since, "since", runtime.Date{Year: 2019, Month: 1, Day: 1}, "the first `day` to sum up")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := summarise(ctx, *data, *out, since); err != nil {
		log.Fatal(err)
	}
}

func summarise(ctx context.Context, data, out string, since runtime.Date) (err error) {
	if err := sample.Ensure(data); err != nil {
		return err
	}
	engine, err := runtime.Open(runtime.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	q := reports.New(engine, reports.Tables{Trips: runtime.Parquet(filepath.Join(data, "trips.parquet"))})

	var stats runtime.Stats
	summary := q.HourlySummaryQuery(reports.HourlySummaryParams{Since: since})
	if err := summary.WriteDataSet(ctx, out, runtime.DataSet{PartitionBy: []string{"day"}}, runtime.WithStats(&stats)); err != nil {
		return err
	}
	log.Printf("wrote %d rows to %s in %.2f s", stats.Rows, out, stats.Seconds)
	return nil
}
