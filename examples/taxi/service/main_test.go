package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/examples/taxi/reports"
	"github.com/gqc-dev/gqc/examples/taxi/sample"
	"github.com/gqc-dev/gqc/runtime"
)

func TestRoutes(t *testing.T) {
	data := filepath.Join(t.TempDir(), "data")
	engine, err := runtime.Open(runtime.Options{Executor: runtime.InMemory})
	if err == nil {
		defer engine.Close()
		err = sample.Ensure(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	handler := routes(reports.New(engine, reports.Tables{Trips: runtime.Parquet(data + "/trips.parquet"), Zips: runtime.Parquet(data + "/zips.parquet")}))
	for target, want := range map[string]string{
		"/zones?day=2019-01-15&top=1": `200 [{"zone":2,"trips":480,"mean_fare":17.5}]`,
		"/zones?day=2020-01-15&top=1": `200 []`,
		"/zones?day=soon&top=1":       `400 give a day`,
		"/income/10250":               `200 {"income":32500,"percentile":0.25}`,
		"/income/nowhere":             `404`,
	} {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, target, nil))
		if got := fmt.Sprint(w.Code, " ", w.Body); !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %s, want %s", target, got, want)
		}
	}
}
