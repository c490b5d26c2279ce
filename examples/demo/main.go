// Command demo runs a generated package over the files that makedata writes.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/gqc-dev/gqc/examples/demo/reports"
	"github.com/gqc-dev/gqc/runtime"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: demo FOLDER")
	}
	if err := report(context.Background(), os.Stdout, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func report(ctx context.Context, out io.Writer, folder string) (err error) {
	engine, err := runtime.Open(runtime.Options{}) // finds a GPU, or uses the CPU
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	q := reports.New(engine, reports.Tables{
		Orders:    runtime.Parquet(filepath.Join(folder, "orders.parquet")),
		Customers: runtime.Parquet(filepath.Join(folder, "customers.parquet")),
	})

	var stats runtime.Stats
	since := runtime.Date{Year: 2024, Month: time.July, Day: 1}
	regions, err := q.RevenueByRegion(ctx,
		reports.RevenueByRegionParams{Since: since, Regions: []string{"north", "east", "west"}, Top: 10}, runtime.WithStats(&stats))
	if err != nil {
		return err
	}
	for _, r := range regions {
		fmt.Fprintf(out, "%-6s %7d orders %13s\n", r.Region, r.Orders, r.Revenue)
	}
	best, err := q.BestCustomer(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s spent the most: %s.\n", best.Name, best.Spent)
	fmt.Fprintf(out, "The first query ran on the %s (%s) in %.3f s, and skipped %d of %d row groups.\n", stats.Device, stats.DeviceReason,
		stats.Seconds, stats.RowGroupsSkipped, stats.RowGroupsSkipped+stats.RowGroupsRead)
	return nil
}
