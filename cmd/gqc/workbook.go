package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/gqc-dev/gqc/internal/connect"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

func isWorkbook(path string) bool { return strings.EqualFold(filepath.Ext(path), ".xlsx") }

// workbook is how a result becomes one sheet.
type workbook struct {
	// mostRows counts the header.
	mostRows int
	// temporaryFolder takes the sheet while it grows.
	temporaryFolder string
}

func (w workbook) write(out io.Writer, result textResult) (err error) {
	columns := result.columns
	if len(columns) > excelize.MaxColumns {
		return fmt.Errorf("the result has %d columns, and a sheet holds %d", len(columns), excelize.MaxColumns)
	}
	book := excelize.NewFile(excelize.Options{TmpDir: w.temporaryFolder})
	defer func() { err = errors.Join(err, book.Close()) }()
	s, err := newSheet(book, columns)
	if err != nil {
		return err
	}
	for row, err := range result.rows {
		if err != nil {
			return err
		}
		if s.rows == w.mostRows {
			return fmt.Errorf("the result has more than the %d rows that a sheet holds below its header: add a LIMIT, or write .csv or .parquet", w.mostRows-1)
		}
		if err := s.add(row); err != nil {
			return err
		}
	}
	if err := s.stream.Flush(); err != nil {
		return err
	}
	return book.Write(out)
}

// sheet takes each value as SQL spells it, which is also its cell's text if the cell cannot hold the value itself.
type sheet struct {
	stream  *excelize.StreamWriter
	columns []sheetColumn
	cells   []any
	rows    int
}

type sheetColumn struct {
	name    string
	sqlType ir.Type
	style   int // of a cell that is not text
}

// newSheet writes the header.
func newSheet(book *excelize.File, columns []runtime.Column) (_ *sheet, err error) {
	s := &sheet{columns: make([]sheetColumn, len(columns)), cells: make([]any, len(columns))}
	width := 16 // a cell that is too narrow for a number or a date shows none of it
	for i, c := range columns {
		t, _ := ir.ParseType(c.Type) // the runtime has just spelled it
		s.columns[i] = sheetColumn{name: c.Name, sqlType: t}
		s.cells[i] = c.Name
		if err := checkCellText(c.Name); err != nil {
			return nil, fmt.Errorf("the name of column %d: %w", i+1, err)
		}
		format := numberFormat(t)
		if format == "" {
			continue
		}
		width = max(width, len(format)+2)
		s.columns[i].style, err = book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		if err != nil {
			return nil, err
		}
	}
	s.stream, err = book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return nil, err
	}
	if err := s.stream.SetColWidth(1, len(columns), float64(width)); err != nil {
		return nil, err
	}
	return s, s.writeCells()
}

func (s *sheet) add(row connect.TextRow) error {
	for i, c := range s.columns {
		value := row[i]
		if !value.Valid {
			s.cells[i] = nil
			continue
		}
		typed, isExact := cellValue(c.sqlType, value.V)
		if isExact {
			s.cells[i] = excelize.Cell{StyleID: c.style, Value: typed}
			continue
		}
		if err := checkCellText(value.V); err != nil {
			return fmt.Errorf("column %q, row %d: %w", c.name, s.rows, err)
		}
		s.cells[i] = value.V
	}
	return s.writeCells()
}

func (s *sheet) writeCells() error {
	s.rows++
	return s.stream.SetRow(fmt.Sprint("A", s.rows), s.cells)
}
