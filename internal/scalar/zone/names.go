package zone

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// UTC is the name that Canonical gives to every spelling of it.
const UTC = ""

// ianaNames lists the zones of the IANA database, which is in the public domain. Package time cannot list them.
//
//go:embed names.txt
var ianaNames string

// abbreviations are those of DuckDB's that mean one zone. It takes BST for Dhaka, and IST for Kolkata.
var abbreviations = map[string]string{"pst": "America/Los_Angeles", "jst": "Asia/Tokyo", "eat": "Africa/Nairobi", "cat": "Africa/Maputo"}

// spellings gives the IANA name for each name in lower case.
var spellings = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for _, name := range append(strings.Fields(ianaNames), systemNames()...) {
		all[strings.ToLower(name)] = name
	}
	for short, name := range abbreviations {
		all[short] = name
	}
	for hours := -12; hours <= 14; hours++ {
		name := fmt.Sprintf("Etc/GMT%+d", -hours) // these have the other sign
		for _, form := range []string{"utc%+d", "gmt%+d", "utc%+03d", "gmt%+03d", "utc%+03d:00", "gmt%+03d:00"} {
			all[fmt.Sprintf(form, hours)] = name
		}
	}
	return all
})

// systemNames finds the zones that are newer than this build, in the system's table of them.
func systemNames() (names []string) {
	text, _ := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("ZONEINFO"), "/usr/share/zoneinfo"), "zone.tab")) // a system may have none
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) >= 3 && line[0] != '#' {
			names = append(names, fields[2])
		}
	}
	return names
}

// Canonical returns the IANA name of a zone.
func Canonical(name string) (string, error) {
	known, ok := spellings()[strings.ToLower(name)]
	if !ok {
		return "", fmt.Errorf("there is no time zone %.60q; name one as in 'America/New_York' or 'UTC'", name)
	}
	switch strings.TrimPrefix(known, "Etc/") {
	case time.UTC.String(), "UCT", "Universal", "Zulu", "GMT", "GMT0", "GMT+0", "GMT-0", "Greenwich":
		return UTC, nil
	}
	return known, nil
}
