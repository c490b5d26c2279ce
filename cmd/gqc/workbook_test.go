package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/runtime"
)

// writeWorkbook gives a sheet room for a header and two rows.
func writeWorkbook(t *testing.T, sql, path string) error {
	t.Helper()
	db, err := gqc.Open(runtime.Options{Device: runtime.CPU})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	query, err := db.Query(t.Context(), sql, nil)
	if err != nil {
		t.Fatal(err)
	}
	book := workbook{mostRows: 3, temporaryFolder: t.TempDir()}
	return writeWhole(t.Context(), path, func(file io.Writer) error {
		return book.write(file, textResultOf(t.Context(), query, book.mostRows, nil))
	})
}

func TestACellIsTypedOnlyIfItHoldsItsValueExactly(t *testing.T) {
	const text, number, boolean = excelize.CellTypeInlineString, excelize.CellTypeUnset, excelize.CellTypeBool
	cases := []struct {
		sql, stored string
		kind        excelize.CellType
	}{
		{"'=1+1'", "=1+1", text}, {"'007'", "007", text}, {"'true'", "true", text}, {"'2024-01-02'", "2024-01-02", text},
		{"' <a> & _x0041_ '", " <a> & _x0041_ ", text}, {"'a\r\nb'", "a\r\nb", text}, {"''", "", text}, {`'\x00'::BLOB`, `\x00`, text},
		{"NULL::INTEGER", "", number}, {"true", "1", boolean}, {"INTERVAL 1 DAY", "1 day", text},
		{"-999999999999999", "-999999999999999", number}, {"1000000000000001", "1000000000000001", text},
		{"1.25::DECIMAL(38,20)", "1.25", number}, {"0.1234567890123456", "0.1234567890123456", text},
		{"0.1::FLOAT", "0.1", number}, {"1 / 3", "0.3333333333333333", text}, {"round(1 / 3, 15)", "0.333333333333333", number},
		{"'nan'::DOUBLE", "nan", text}, {"'-inf'::DOUBLE", "-inf", text}, {"1e-310::DOUBLE", "1e-310", text},
		{"DATE '1900-03-01'", "61", number}, {"DATE '1899-12-31'", "1899-12-31", text}, {"DATE '10000-01-01'", "10000-01-01", text},
		{"DATE 'infinity'", "infinity", text}, {"TIMESTAMP '2024-01-02 06:00:00'", "45293.25", number},
		{"TIMESTAMPTZ '2024-01-02 07:00:00+01'", "45293.25", number},
		{"TIMESTAMP '2024-01-02 06:00:00.000001'", "2024-01-02 06:00:00.000001", text},
		{"TIME '18:00:00'", "0.75", number}, {"TIME '24:00:00'", "24:00:00", text},
	}
	var values []string
	for _, c := range cases {
		values = append(values, c.sql+` AS "=name"`)
	}
	path := filepath.Join(t.TempDir(), "x.xlsx")
	if err := writeWorkbook(t, "SELECT "+strings.Join(values, ", "), path); err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenFile(path, excelize.Options{RawCellValue: true})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = book.Close() }()
	expect := func(what string, column, row int, stored string, kind excelize.CellType) {
		cell, _ := excelize.CoordinatesToCellName(column, row)
		gotStored, _ := book.GetCellValue("Sheet1", cell)
		gotKind, _ := book.GetCellType("Sheet1", cell)
		formula, _ := book.GetCellFormula("Sheet1", cell)
		if gotStored != stored || gotKind != kind || formula != "" {
			t.Errorf("%s is stored as %q, of the kind %d, with the formula %q", what, gotStored, gotKind, formula)
		}
	}
	expect("the header", 1, 1, "=name", text)
	for i, c := range cases {
		expect(c.sql, i+1, 2, c.stored, c.kind)
	}
}

func TestWhatASheetCannotHoldLeavesTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "x.xlsx")
	if err := writeWorkbook(t, "SELECT repeat('x', 32767) FROM range(2)", path); err != nil {
		t.Fatal(err)
	}
	old, _ := os.ReadFile(path)
	for sql, problem := range map[string]string{
		"FROM range(3)":                             "more than the 2 rows",
		"SELECT repeat('x', 32768) AS s":            `column "s", row 1: the text has 32768 characters`,
		"SELECT repeat('😀', 16384)":                 "32768 characters",
		"SELECT 'a\x01b' AS s":                      "U+0001",
		"SELECT '_x0041_x0042_'":                    "escaped character",
		"SELECT 1 // (1 - i) FROM range(2) AS t(i)": "zero",
	} {
		err := writeWorkbook(t, sql, path)
		if err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("%.40s gives %v", sql, err)
		}
	}
	now, _ := os.ReadFile(path)
	left, _ := os.ReadDir(folder)
	if string(now) != string(old) || len(left) != 1 {
		t.Errorf("the old file has changed, or the folder holds %v", left)
	}
}
