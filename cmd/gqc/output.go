package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/atomicfile"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime"
)

// This file decides where run sends a result: to a data set, a file, a workbook, the screen or a pipe.

func (f *runFlags) writesDataSet() bool {
	if len(f.dataSet.PartitionBy) > 0 || f.dataSet.MaxFileSize > 0 {
		return true
	}
	if f.mode.value == "" {
		return false
	}
	// A mode alone leaves a file's name a file's, unless it is that of a folder, as Spark's x.parquet is.
	_, notFileName := f.outputFormat()
	info, err := os.Stat(f.output)
	return notFileName != nil || err == nil && info.IsDir()
}

// outputFormat names the format of the file that --output names, in the words of --format.
func (f *runFlags) outputFormat() (runtime.Format, error) {
	if isWorkbook(f.output) {
		return "xlsx", nil
	}
	format, err := runtime.FormatOf(f.output)
	if format == runtime.FormatArrowStream {
		return runtime.FormatArrow, nil
	}
	return format, err
}

// checkParquetFlags leaves a file of the runtime's formats to the runtime.
func (f *runFlags) checkParquetFlags() error {
	isGiven := f.compression.value != "" || f.rowGroupRows > 0
	if isGiven && (f.output == "" || isWorkbook(f.output)) {
		return usagef("--compression and --row-group-size are for Parquet: name a file or a folder with --output")
	}
	return nil
}

func (f *runFlags) checkOutput(cmd *cobra.Command) error {
	format, err := f.outputFormat()
	switch {
	case f.output == "" && f.format.value == "arrow" && terminalWidth(os.Stdout) > 0:
		return usagef("an Arrow stream is not text: send it to a pipe or a file")
	case f.writesDataSet() && (f.output == "" || err == nil && format != runtime.FormatParquet):
		return usagef("--partition-by, --max-file-size and --mode write Parquet files to a folder: name it with --output")
	case f.writesDataSet():
		format = runtime.FormatParquet
	case f.output == "":
		return nil
	case err != nil:
		return usagef("%w or .xlsx, or give --partition-by, --max-file-size or --mode for a folder", err)
	case f.mode.value == string(runtime.Append):
		return usagef("--mode append adds files to a folder, and %s names one file", f.output)
	}
	if cmd.Flags().Changed("format") && string(format) != f.format.value {
		return usagef("%s would be %s, and --format says %s", f.output, format, f.format.value)
	}
	return nil
}

// checkResults refuses more results than the output can hold.
func (f *runFlags) checkResults(statements []*frontend.Statement) error {
	results := 0
	for _, s := range statements {
		command, _ := s.Command() // parse has checked it
		switch command.(type) {
		case *frontend.Select, *frontend.Explain:
			results++
		}
	}
	switch {
	case f.output != "" && results == 0:
		return usagef("--output takes the result of a query, and there is none")
	case f.output != "" && results > 1:
		return usagef("--output takes one statement with a result, and there are %d: pick one with --name", results)
	case f.format.value == "arrow" && results > 1:
		return usagef("an Arrow stream holds one result, and there are %d statements with one: pick one with --name", results)
	}
	return nil
}

// printsLast reports whether nothing is printed until a query has ended.
func (f *runFlags) printsLast() bool {
	return f.output != "" || f.format.value == "table" && f.maxRows > 0 && terminalWidth(os.Stdout) > 0
}

func (f *runFlags) screenRows() int { return int(min(f.maxRows, math.MaxInt32)) }

func (f *runFlags) printedFormat() runtime.Format {
	if f.format.value == "arrow" {
		return runtime.FormatArrowStream
	}
	return runtime.Format(f.format.value)
}

func (f *runFlags) write(ctx context.Context, out io.Writer, query *runtime.Query, options ...runtime.CallOption) error {
	bar := newProgressBar()
	if f.printsLast() {
		options = append(options, bar.options()...)
	}
	options = append(options, runtime.WithCompression(runtime.Compression(f.compression.value)), runtime.WithRowGroupSize(f.rowGroupRows))
	var table string
	var err error
	switch {
	case f.writesDataSet():
		f.dataSet.Mode = runtime.WriteMode(f.mode.value)
		err = query.WriteDataSet(ctx, f.output, f.dataSet, options...)
	case isWorkbook(f.output):
		err = writeWhole(ctx, f.output, func(file io.Writer) error {
			return f.workbook.write(file, textResultOf(ctx, query, f.workbook.mostRows, options))
		})
	case f.output != "":
		err = query.WriteFile(ctx, f.output, options...)
	case f.printsLast():
		table, err = screenful(textResultOf(ctx, query, f.screenRows(), options), terminalWidth(os.Stdout))
	default:
		err = query.Write(ctx, out, f.printedFormat(), options...)
	}
	bar.erase()
	if table != "" {
		_, err = io.WriteString(out, table)
	}
	return err
}

// writeWhole puts a local file in place only when it is whole.
func writeWhole(ctx context.Context, path string, write func(io.Writer) error) error {
	if err := localpath.CheckOutput(path); err != nil {
		return err
	}
	format, root := localpath.ManagedTable(path)
	if format != "" {
		return fmt.Errorf("cannot write %s: %s is a table in the %s format, which gqc does not write", path, root, format)
	}
	file, err := atomicfile.Create(path, 0o666)
	if err != nil {
		return err
	}
	defer file.Discard()
	err = write(file)
	if err := cmp.Or(err, context.Cause(ctx)); err != nil {
		return err
	}
	return file.Commit()
}
