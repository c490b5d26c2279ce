// Command service answers questions about taxi trips over HTTP, from columns that stay in memory.
//
//	go run ./examples/taxi/service
//	curl 'localhost:8080/zones?day=2019-01-15&top=3' localhost:8080/income/10001
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"net/http"
	"path/filepath"
	"strconv"

	"github.com/gqc-dev/gqc/examples/taxi/reports"
	"github.com/gqc-dev/gqc/examples/taxi/sample"
	"github.com/gqc-dev/gqc/runtime"
)

func main() {
	data := flag.String("data", "taxi-data", "a folder with trips.parquet and zips.parquet; sample data is made if it is absent")
	address := flag.String("listen", "localhost:8080", "where to serve")
	flag.Parse()
	engine, err := runtime.Open(runtime.Options{Executor: runtime.InMemory})
	if err = errors.Join(err, sample.Ensure(*data)); err != nil {
		log.Fatal(err)
	}
	q := reports.New(engine, reports.Tables{
		Trips: runtime.Parquet(filepath.Join(*data, "trips.parquet")),
		Zips:  runtime.Parquet(filepath.Join(*data, "zips.parquet")),
	})
	if err := q.Prepare(context.Background()); err != nil {
		log.Fatal(err)
	}
	log.Print("serving on ", *address)
	log.Fatal(http.ListenAndServe(*address, routes(q)))
}

// A query stops when its client goes away, since it has the request's context.
func routes(q *reports.Queries) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /zones", func(w http.ResponseWriter, r *http.Request) {
		day, badDay := runtime.ParseDate(r.FormValue("day"))
		top, badTop := strconv.ParseUint(r.FormValue("top"), 10, 16)
		if err := errors.Join(badDay, badTop); err != nil {
			http.Error(w, "give a day and a number of zones: "+err.Error(), http.StatusBadRequest)
			return
		}
		zones, err := q.BusiestZones(r.Context(), reports.BusiestZonesParams{Day: day, Top: int64(top)})
		respond(w, zones, err)
	})
	mux.HandleFunc("GET /income/{zip}", func(w http.ResponseWriter, r *http.Request) {
		income, err := q.Income(r.Context(), reports.IncomeParams{Zip: r.PathValue("zip")})
		respond(w, income, err)
	})
	return mux
}

func respond(w http.ResponseWriter, result any, err error) {
	switch {
	case errors.Is(err, runtime.ErrNoRows):
		http.Error(w, "not found", http.StatusNotFound)
	case err != nil:
		log.Print(err)
		http.Error(w, "the query failed", http.StatusInternalServerError)
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result) // fails only if the client has gone
	}
}
