package main

import (
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/escape"
	"github.com/gqc-dev/gqc/internal/connect"
	"github.com/gqc-dev/gqc/runtime"
)

func collectRows(rows iter.Seq2[connect.TextRow, error]) (all []connect.TextRow, _ error) {
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		all = append(all, slices.Clone(row))
	}
	return all, nil
}

func tableNames(ctx context.Context, from respondent) (names []string, err error) {
	rows, err := from.textRows(ctx, "SHOW TABLES")
	for _, row := range rows {
		names = append(names, row[0].V)
	}
	return names, err
}

func describeTable(ctx context.Context, from respondent, table string) (columns []runtime.Column, err error) {
	rows, err := from.textRows(ctx, "DESCRIBE FROM "+frontend.QuoteIdentifier(table))
	for _, row := range rows {
		columns = append(columns, runtime.Column{Name: row[0].V, Type: row[1].V})
	}
	return columns, err
}

var commandNames = []string{".describe", ".exit", ".help", ".quit", ".schema", ".tables"}

var keywords = strings.Fields(`BETWEEN CREATE DESCRIBE DISTINCT EXPLAIN FROM GROUP HAVING INTERVAL JOIN LIMIT ORDER OVER PARTITION
	QUALIFY SELECT SUMMARIZE TABLE TEMP UNION USING VIEW WHERE WITH`)

func isNotInName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// completions returns what the word before the cursor may become, as SQL spells it, and where that word starts.
// earlier has the statement's other lines. Columns are those of the tables that it names anywhere.
func completions(ctx context.Context, from respondent, earlier, line string, cursor int) (start int, candidates []string) {
	before := line[:cursor]
	start = len(strings.TrimRightFunc(before, func(r rune) bool { return !isNotInName(r) }))
	word := before[start:]
	offer := func(name, spelled string) {
		if strings.HasPrefix(strings.ToLower(name), strings.ToLower(word)) && !escape.IsNeeded(name) && !slices.Contains(candidates, spelled) {
			candidates = append(candidates, spelled)
		}
	}
	if earlier == "" && before[:start] == "." {
		for _, name := range commandNames {
			offer(name[1:], name[1:])
		}
		return start, candidates
	}
	if strings.Count(earlier+before, "'")%2 == 1 {
		return start, nil
	}
	previous := strings.Fields(strings.ToLower(earlier + " " + before[:start]))
	wantsTable := len(previous) > 0 && slices.Contains([]string{"from", "join", "describe", ".describe", "summarize"}, previous[len(previous)-1])
	followsDot := strings.HasSuffix(before[:start], ".")
	text := strings.ToLower(earlier + " " + before[:start] + " " + line[cursor:])
	words := strings.FieldsFunc(text, isNotInName)
	tables, _ := tableNames(ctx, from) // what cannot be listed is not offered
	for _, table := range tables {
		spelled := frontend.QuoteIdentifier(table)
		if !followsDot {
			offer(table, spelled)
		}
		if wantsTable || !slices.Contains(words, strings.ToLower(table)) && !strings.Contains(text, `"`+strings.ToLower(table)+`"`) {
			continue
		}
		columns, _ := describeTable(ctx, from, table)
		for _, c := range columns {
			offer(c.Name, frontend.QuoteIdentifier(c.Name))
		}
	}
	if len(candidates) == 0 && word != "" && !wantsTable && !followsDot {
		for _, keyword := range keywords {
			offer(keyword, keyword)
		}
	}
	return start, candidates
}

// commonStart is in the case of the first.
func commonStart(words []string) string {
	common := []rune(words[0])
	for _, word := range words[1:] {
		letters, same := []rune(word), 0
		for same < min(len(common), len(letters)) && unicode.ToLower(common[same]) == unicode.ToLower(letters[same]) {
			same++
		}
		common = common[:same]
	}
	return string(common)
}
