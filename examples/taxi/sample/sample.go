// Package sample makes data for the taxi examples.
package sample

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/parquet-go/parquet-go"
)

type trip struct {
	Pickup  time.Time `parquet:"pickup_datetime,timestamp(microsecond:local)"`
	Dropoff time.Time `parquet:"dropoff_datetime,timestamp(microsecond:local)"`
	Zone    int64     `parquet:"pickup_location_id"`
	Fare    float64   `parquet:"fare_amount"`
	Tip     float64   `parquet:"tip_amount"`
}

type area struct {
	ZIP    string `parquet:"zip"`
	Income int32  `parquet:"income"`
}

// Ensure makes a folder with trips.parquet and zips.parquet, unless the folder is there. A trip starts
// each minute of January 2019.
func Ensure(folder string) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	trips, areas := make([]trip, 31*24*60), make([]area, 1001)
	for i := range trips {
		pickup, minutes := time.Date(2019, time.January, 1, 0, i, 0, 0, time.UTC), 5+i%20
		trips[i] = trip{pickup, pickup.Add(time.Duration(minutes) * time.Minute), int64(1 + i*i%12), 2.5 + float64(minutes), float64(i%4) / 2}
	}
	for i := range areas {
		areas[i] = area{fmt.Sprintf("%05d", 10000+i), int32(20000 + 50*i)}
	}
	return errors.Join(os.MkdirAll(folder, 0o777),
		parquet.WriteFile(filepath.Join(folder, "trips.parquet"), trips), parquet.WriteFile(filepath.Join(folder, "zips.parquet"), areas))
}
