package random

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
)

// DataSet is some tables, for DuckDB to fill and to write out.
type DataSet struct {
	// Schema declares the tables, and Fill inserts their rows and writes their files.
	Schema, Fill string
	// Files holds each table's Parquet files.
	Files map[string][]string
	// Declared is set if queries are to be planned from Schema, which then has views, and not from the files.
	Declared bool

	tables []relation
	nests  bool
}

// largeRows makes several row groups, vectors and blocks of threads.
const largeRows = 4500

// NewDataSet returns the data set of a seed, whose files are to lie in folder. Half of them have nested columns.
func NewDataSet(seed uint64, folder string) *DataSet {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), nests: seed%4 >= 2}
	d := &DataSet{Files: map[string][]string{}, Declared: seed%2 == 1, nests: g.nests}
	for i, rows := range []int{0, 1 + g.IntN(3), 6 + g.IntN(6), 8 + g.IntN(8), 10 + g.IntN(10), 15 + g.IntN(25), largeRows} {
		table := d.addTable(g, fmt.Sprint("t", i), rows)
		d.addFiles(g, table, folder)
		g.tables = append(g.tables, table)
	}
	for i := 0; i < 2 && d.Declared; i++ {
		name, definition := g.namedQuery()
		d.Schema += fmt.Sprintf("CREATE VIEW %s AS %s;\n", name, definition)
	}
	d.tables = g.tables
	return d
}

func (d *DataSet) addTable(g *generator, name string, rows int) relation {
	table := relation{sql: name, rows: float64(rows), columns: []value{{sql: "id", bound: largeRows, room: 1e9}}}
	declared, filled := []string{"id INTEGER NOT NULL"}, []string{"i"}
	add := func(name string, t sqlType, choices []string, facts value) {
		constraint := " NOT NULL"
		if g.percent(70) {
			constraint, choices = "", slices.Insert(choices, g.IntN(len(choices)), "NULL")
		}
		// Runs of one value give the files statistics that rule rows out.
		choice := fmt.Sprintf("(hash(i + %d) %% %d)::INTEGER", g.Uint32(), len(choices))
		if g.percent(25) {
			choice = fmt.Sprintf("i * %d // %d", len(choices), max(rows, 1))
		}
		declared, table.columns = append(declared, name+" "+t.sql+constraint), append(table.columns, facts.as("%s", name))
		filled = append(filled, fmt.Sprintf("[%s][1 + %s]", strings.Join(choices, ", "), choice))
	}
	addScalars := func(name string, t sqlType, texts []string, facts value) {
		for i, s := range texts {
			texts[i] = quoteWithNUL(s)
		}
		add(name, t, texts, facts)
	}
	stored := func(f family) sqlType {
		for {
			if t := g.typeOf(f); t.sql != "HUGEINT" { // which Parquet lacks
				return t
			}
		}
	}
	key := stored(integer)
	facts, _ := g.sample(key, 0, false)
	addScalars("k", key, []string{"0", "1", "2", "3"}, facts)
	chosen := []family{integer, decimal, float, boolean, text, date, timestamp}
	for i, f := range append(chosen, integer, pick(g, integer, decimal), pick(g, decimal, float, text), g.rareFamily(), g.rareFamily()) {
		t := stored(f)
		facts, texts := g.sample(t, 3+g.IntN(8), g.percent(50))
		addScalars(fmt.Sprintf("%s%d", strings.ToLower(t.sql[:3]), i), t, texts, facts)
	}
	if g.nests {
		facts, texts := g.sample(g.typeOf(jsonText), 10, true)
		addScalars("doc", g.typeOf(jsonText), texts, facts)
		for i := range 6 {
			t, choices := d.nestedColumn(g)
			add(fmt.Sprint("n", i), t, choices, t.value)
		}
	}
	d.Schema += fmt.Sprintf("CREATE TABLE %s (%s);\n", name, strings.Join(declared, ", "))
	d.Fill += fmt.Sprintf("INSERT INTO %s SELECT %s FROM range(%d) r(i);\n", name, strings.Join(filled, ", "), rows)
	return table
}

// nestedColumn returns a type, and the values that a column of it is to have.
func (d *DataSet) nestedColumn(g *generator) (_ sqlType, choices []string) {
	f := g.nestedFamily()
	if f.holds(vector) && !d.Declared { // Parquet has no arrays
		f = float + listed
	}
	t := g.someType(f)
	for range 3 + g.IntN(6) {
		choices = append(choices, g.literal(t, 0, 1, 1, 2, 2, 3, 4, g.IntN(longList))+"::"+t.sql)
	}
	// This equals the first, though its floats have other bits.
	twin := strings.NewReplacer("'-0.0'", "'0'", "'nan'", "'-nan'").Replace(choices[0])
	return t.sqlType, append(choices, twin)
}

func (d *DataSet) addFiles(g *generator, table relation, folder string) {
	rows := int(table.rows)
	for first, last := 0, false; !last; {
		end := first + g.IntN(rows+1)
		last = end >= rows || g.percent(40)
		if last {
			end = rows
		}
		path := filepath.Join(folder, fmt.Sprintf("%s-%d.parquet", table.sql, len(d.Files[table.sql])))
		d.Fill += fmt.Sprintf("COPY (FROM %s WHERE id >= %d AND id < %d) TO %s (ROW_GROUP_SIZE 2048, COMPRESSION %s, PARQUET_VERSION %s%s);\n",
			table.sql, first, end, quote(path), pick(g, "snappy", "snappy", "uncompressed", "zstd"), pick(g, "v1", "v1", "v2"),
			pick(g, "", ", DICTIONARY_SIZE_LIMIT 100"))
		d.Files[table.sql], first = append(d.Files[table.sql], path), end
	}
}
