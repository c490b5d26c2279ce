package fuse_test

import (
	"regexp"
	"strings"
	"testing"
)

const nestedSchema = `CREATE TABLE event (
  id BIGINT NOT NULL, device STRUCT(os VARCHAR, screen STRUCT(w INTEGER, h INTEGER)), items STRUCT(a INTEGER, b INTEGER, c STRUCT(x INTEGER, y INTEGER))[]
);`

var scannedColumns = regexp.MustCompile(`: scan event \[(.*?)\] (?:keep|v1|g1)`)

func TestOnlyTheLeavesThatAreUsedAreScanned(t *testing.T) {
	const (
		none     = `items "STRUCT(a NULL, b NULL, c NULL)[]"?`
		onlyA    = `items "STRUCT(a INTEGER, b NULL, c NULL)[]"?`
		aAndY    = `items "STRUCT(a INTEGER, b NULL, c STRUCT(x NULL, y INTEGER))[]"?`
		allItems = `items "STRUCT(a INTEGER, b INTEGER, c STRUCT(x INTEGER, y INTEGER))[]"?`
		os       = "device/os VARCHAR?"
	)
	for sql, want := range map[string]string{
		"SELECT d.screen.w FROM (SELECT device AS d FROM event ORDER BY d.os LIMIT 5)":                         os + ", device/screen/w INTEGER?",
		"SELECT device.os FROM (FROM event UNION ALL FROM event)":                                              os + " | " + os,
		"SELECT device.os FROM range(3) LEFT JOIN event ON range = id":                                         "id BIGINT, " + os,
		"WITH e AS MATERIALIZED (FROM event) SELECT a.device.os FROM e a JOIN e b ON a.device.os = b.id::TEXT": "id BIGINT, " + os,
		"SELECT s.x FROM (SELECT {x: device.os, y: items} AS s FROM event)":                                    os,
		"SELECT device IS NULL FROM event":                                                                     `device "STRUCT(os NULL, screen NULL)"?`,
		"SELECT len(items) FROM event":                                                                         none,
		"SELECT items[1].a FROM event":                                                                         onlyA,
		"SELECT sum(i.a) FROM event, unnest(items) u(i) WHERE i.c.y > 0":                                       aAndY,
		"SELECT [i.a FOR i IN list_filter(items, lambda j: j.c.y > 0)] FROM event":                             aAndY,
		"SELECT list_filter(items, lambda i: i.a > 0) FROM event":                                              allItems,
		"SELECT i.a FROM (SELECT DISTINCT unnest(items) AS i FROM event)":                                      allItems,
		"SELECT items[1].a FROM event ORDER BY items":                                                          allItems,
	} {
		var scans []string
		for _, match := range scannedColumns.FindAllStringSubmatch(compile(t, nestedSchema, sql), -1) {
			scans = append(scans, match[1])
		}
		if got := strings.Join(scans, " | "); got != want {
			t.Errorf("%s\n scans %s\n  want %s", sql, got, want)
		}
	}
}

func TestListsAreWalkedInTheScansOwnPipeline(t *testing.T) {
	for _, sql := range []string{
		"SELECT sum(i.a) FROM event, unnest(items) u(i) WHERE device.os = 'x'",
		"SELECT sum(i.a) FROM event LEFT JOIN unnest(items) u(i) ON true WHERE device.os = 'x'",
		"SELECT sum(list_sum(list_transform(list_filter(items, lambda i: i.a > 0), lambda i: i.b))) FROM event WHERE device.os = 'x'",
	} {
		plan := compile(t, nestedSchema, sql)
		if strings.Count(plan, "pipeline p") != 2 || strings.Contains(plan, "= collect") || !strings.Contains(plan, "max device/os") {
			t.Errorf("%s should be a scan that skips by statistics and builds no list, and a read of its sum: %s", sql, plan)
		}
	}
}
