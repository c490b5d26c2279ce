package compiler

import (
	"fmt"
	"strconv"
	"time"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// scanLogged returns the source of delta_scan or iceberg_scan.
func scanLogged(files frontend.Files) (runtime.Source, error) {
	if len(files.Paths) != 1 {
		return nil, fmt.Errorf("%s takes one path", files.Reader)
	}
	if files.Reader == "delta_scan" {
		return scanDelta(files.Paths[0], files.Options)
	}
	var chosen runtime.IcebergOptions
	for _, option := range files.Options {
		if err := setIcebergOption(&chosen, option); err != nil {
			return nil, err
		}
	}
	return runtime.IcebergAt(files.Paths[0], chosen), nil
}

func scanDelta(path string, options []frontend.FileOption) (runtime.Source, error) {
	source := runtime.Delta(path)
	for _, option := range options {
		if option.Name != "version" {
			return nil, fmt.Errorf("the option %s of delta_scan is not supported: it takes version", option.Name)
		}
		version, err := wholeOption(option)
		if err != nil {
			return nil, err
		}
		source = runtime.DeltaAt(path, version)
	}
	return source, nil
}

func setIcebergOption(chosen *runtime.IcebergOptions, option frontend.FileOption) (err error) {
	switch option.Name {
	case "snapshot_from_id":
		chosen.SnapshotID.Valid = true
		chosen.SnapshotID.V, err = wholeOption(option)
	case "snapshot_from_timestamp":
		chosen.AsOf, err = momentOption(option)
	case "version":
		chosen.MetadataVersion, err = textOption(option)
	case "allow_moved_paths":
		chosen.AllowMovedPaths, err = boolOption(option)
	case "metadata_compression_codec": // either is found without being asked for
		if codec, _ := textOption(option); codec != "gzip" && codec != "none" {
			err = fmt.Errorf("the option %s takes 'gzip' or 'none'", option.Name)
		}
	default:
		err = fmt.Errorf("the option %s of iceberg_scan is not supported: it takes snapshot_from_id, snapshot_from_timestamp, "+
			"version, allow_moved_paths and metadata_compression_codec", option.Name)
	}
	return err
}

func wholeOption(option frontend.FileOption) (int64, error) {
	text, _ := textOption(option)
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("the option %s takes a whole number", option.Name)
	}
	return value, nil
}

// momentOption takes a timestamp, which is in UTC unless it has an offset.
func momentOption(option frontend.FileOption) (time.Time, error) {
	text, _ := textOption(option)
	value, _, err := ir.TimestampTZ.Type().ParseText(text)
	moment := time.UnixMicro(value.Int())
	if err != nil || moment.IsZero() {
		return time.Time{}, fmt.Errorf("the option %s takes a timestamp", option.Name)
	}
	return moment, nil
}
