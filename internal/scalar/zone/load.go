package zone

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"sync"
	"time"
	_ "time/tzdata" // for a system that has no rules of its own
)

// All stands for a name where a table is to have every zone.
const All = "*"

// lifetime is how long a table is used before the system's rules are read again.
const lifetime = 10 * time.Minute

type loadedTable struct {
	table string
	since time.Time
}

// loaded has an entry for at most each of the names.
var loaded sync.Map

// Load returns the table of a zone, by its Canonical name, or of All. That of UTC is empty.
func Load(name string) (table string, err error) {
	if name == UTC {
		return "", nil
	}
	if known, ok := loaded.Load(name); ok && time.Since(known.(loadedTable).since) < lifetime {
		return known.(loadedTable).table, nil
	}
	names := map[string]string{"": name}
	if name == All {
		names = spellings()
	}
	table, err = newTable(names)
	if err == nil {
		loaded.Store(name, loadedTable{table, time.Now()})
	}
	return table, err
}

// newTable takes the IANA name for each spelling. Zones with equal rules share them.
func newTable(names map[string]string) (string, error) {
	table := make([]byte, 8)
	zones := map[string]int{} // by their rules
	slots := make([]int, 2<<bits.Len(uint(len(names))))
	var spelled []byte
	for _, spelling := range slices.Sorted(maps.Keys(names)) {
		location, err := time.LoadLocation(names[spelling])
		if err != nil {
			return "", fmt.Errorf("cannot read the rules of a time zone: %w", err)
		}
		rules := rulesOf(location)
		if zones[rules] == Unknown {
			zones[rules] = len(table) / 8
			table = append(table, rules...)
		}
		slot := int(hash(spelling))
		for slots[slot%len(slots)] != 0 {
			slot++
		}
		slots[slot%len(slots)] = (len(spelled)<<sizeBits|len(spelling))<<zoneBits | zones[rules]
		spelled = append(spelled, spelling...)
	}
	binary.LittleEndian.PutUint64(table, uint64(len(table)/8<<32|len(slots)))
	namesStart := len(table) + 8*len(slots)
	for _, slot := range slots {
		if slot != 0 {
			slot += namesStart << (sizeBits + zoneBits)
		}
		table = binary.LittleEndian.AppendUint64(table, uint64(slot))
	}
	return string(append(table, spelled...)), nil
}

func rulesOf(location *time.Location) string {
	rules := make([]byte, 8)
	last := 1 << offsetBits
	for t := time.Date(1, time.January, 1, 0, 0, 0, 0, time.UTC).In(location); t.Year() <= cycleEnd; {
		if _, offset := t.Zone(); offset != last {
			rules = binary.LittleEndian.AppendUint64(rules, uint64(t.Unix()<<offsetBits|int64(offset)&(1<<offsetBits-1)))
			last = offset
		}
		_, end := t.ZoneBounds()
		if end.IsZero() {
			break
		}
		if !end.After(t) { // as on the last day of a leap year, once the changes are by rule
			end = t.Add(24 * time.Hour)
		}
		t = end
	}
	binary.LittleEndian.PutUint64(rules, uint64(len(rules)/8-1))
	return string(rules)
}
