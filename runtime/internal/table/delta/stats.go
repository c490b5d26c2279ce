package delta

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// parseStats returns none for statistics that cannot be read, since they only save work.
func (s *schema) parseStats(text []byte) (rows int64, _ snapshot.PackedStats) {
	var written struct {
		NumRecords                      *int64
		MinValues, MaxValues, NullCount map[string]any
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&written) != nil || written.NumRecords == nil || *written.NumRecords < 0 {
		return 0, ""
	}
	rows = *written.NumRecords
	all := make([]format.Stats, len(s.Leaves))
	for i, leaf := range s.Leaves {
		stats := snapshot.Unknown
		least, hasLeast := textAt(written.MinValues, leaf)
		greatest, hasGreatest := textAt(written.MaxValues, leaf)
		if hasLeast && hasGreatest && (!s.widened[leaf.ID] || leaf.Type.IsInteger()) {
			stats.Min, stats.Max, stats.Bounded = bounds(leaf.Type, least, greatest)
		}
		// Writers differ on whether a field counts as NULL where its struct is.
		nulls, _ := textAt(written.NullCount, leaf)
		stats.AnyNull = nulls != "0" || len(leaf.Within) > 0
		stats.AnyFilled = nulls != strconv.FormatInt(rows, 10) || hasLeast || hasGreatest || rows == 0
		all[i] = stats
	}
	return rows, snapshot.PackStats(all)
}

// textAt returns the text or the number that some statistics have for a leaf.
func textAt(values map[string]any, leaf snapshot.Leaf) (string, bool) {
	for _, outer := range leaf.Within {
		values, _ = values[outer.StoredNames[0]].(map[string]any)
	}
	switch value := values[leaf.StoredNames[0]].(type) {
	case string:
		return value, true
	case json.Number:
		return string(value), true
	}
	return "", false
}

// bounds widens those that writers cut short or round.
func bounds(t ir.Type, leastText, greatestText string) (least, greatest ir.Const, ok bool) {
	if t.Kind == ir.Varchar {
		// A text may have been cut anywhere, even within a character, and a great one put after it.
		const marks = "?\x7f\ufffd\U0010ffff"
		return ir.StrConst(strings.TrimRight(leastText, "\ufffd")), snapshot.PastPrefix(strings.TrimRight(greatestText, marks)), true
	}
	least, leastIsExact, leastErr := parseValue(t, leastText)
	greatest, greatestIsExact, greatestErr := parseValue(t, greatestText)
	ok = leastErr == nil && greatestErr == nil && leastIsExact && greatestIsExact
	switch {
	case !ok || t.Kind == ir.Blob:
		return least, greatest, false
	case t.IsFloat():
		ok = !math.IsNaN(least.Float()) && !math.IsNaN(greatest.Float())
	case t.Kind == ir.Decimal: // which some writers give as doubles
		const exactDigits = 15
		limit := int128.Pow10(exactDigits)
		ok = limit.Neg().Less(least.Bits) && greatest.Bits.Less(limit)
	case t.IsTemporal() && t.Kind != ir.Date: // which are cut to milliseconds
		const cutMicros = 999
		ok = least.Int() > math.MinInt64/2 && greatest.Int() < math.MaxInt64/2
		greatest = ir.IntConst(greatest.Int() + cutMicros)
		if least.Int() <= 0 { // towards zero, by some
			least = ir.IntConst(least.Int() - cutMicros)
		}
	}
	return least, greatest, ok
}

// parseValue is ParseText, with a short way for the commonest case.
func parseValue(t ir.Type, text string) (value ir.Const, exact bool, err error) {
	if t.IsInteger() {
		if number, err := strconv.ParseInt(text, 10, t.Bits()); err == nil {
			return ir.IntConst(number), true, nil
		}
	}
	return t.ParseText(text)
}
