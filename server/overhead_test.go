//go:build unix

package server

import (
	"syscall"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/gqc-dev/gqc/runtime/arrowio"
)

func processTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// The difference from the query alone is the cost of the server and of its client together.
func BenchmarkOverhead(b *testing.B) {
	const sql = "SELECT count(*) FROM people WHERE id > 1"
	f := start(b, Options{})
	c := f.connect()
	plain := &flight.FlightInfo{Endpoint: []*flight.FlightEndpoint{{Ticket: &flight.Ticket{Ticket: []byte(sql)}}}}
	time.Sleep(2 * time.Second) // until the folder's time can be trusted
	for _, way := range []struct {
		name string
		run  func() (string, error)
	}{
		{"alone", func() (rows string, err error) {
			query, err := f.db.Query(b.Context(), sql, nil)
			must(b, err)
			for batch, err := range arrowio.Batches(b.Context(), query) {
				must(b, err)
				rows = rowsOf(batch)[0]
			}
			return rows, nil
		}},
		{"plain-ticket", func() (string, error) { return c.fetch(plain, nil) }},
		{"flight-sql", func() (string, error) { return c.query(sql) }},
	} {
		b.Run(way.name, func(b *testing.B) {
			b.ReportAllocs()
			before := processTime(b)
			for b.Loop() {
				if rows, err := way.run(); rows != "2" {
					b.Fatal(rows, err)
				}
			}
			b.ReportMetric(float64((processTime(b)-before).Microseconds())/float64(b.N), "cpu-µs/op")
		})
	}
}
