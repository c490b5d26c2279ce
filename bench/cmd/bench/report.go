package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gqc-dev/gqc/runtime"
)

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }

func (f *queryFlags) report(machine runtime.Devices, all []*measurement) error {
	title := fmt.Sprintf("%s, SF%g, %s, %d cores, gqc on the %s (%s)", f.benchmark, f.scale, f.style, machine.Cores, machine.Device, machine.Reason)
	fmt.Printf("%s. Milliseconds; every answer is DuckDB's.\n\n| Query |", title)
	headings := [2]string{" DuckDB, Parquet | gqc, streaming | Speed-up | First run | Floor |", " DuckDB, tables | gqc, resident | Speed-up | First run |"}
	rule := "|---|"
	for _, mode := range f.modes() {
		fmt.Print(headings[mode])
		rule += strings.Repeat("--:|", strings.Count(headings[mode], "|"))
	}
	fmt.Println("\n" + rule)
	total := &measurement{name: "Total"}
	for i, m := range all {
		f.printRow(m, machine.Device)
		for mode := range executors {
			total.duck[mode] += m.duck[mode]
			total.warm[mode] += m.warm[mode]
			total.first[mode] += m.first[mode]
			total.stats[mode].BytesRead += m.stats[mode].BytesRead
		}
		if i == len(all)-1 || all[i+1].name[0] != m.name[0] {
			f.printRow(total, machine.Device)
			total = &measurement{name: "Total"}
		}
	}
	if f.pipelines {
		f.printPipelines(all)
	}
	if f.chart == "" {
		return nil
	}
	return os.WriteFile(f.chart, []byte(f.draw(title, all)), 0o666)
}

// title is the query's name, and the comment on its first line if it has one.
func (m *measurement) title() string {
	first, _, _ := strings.Cut(m.sql, "\n")
	if comment, has := strings.CutPrefix(first, "-- "); has && m.name[0] == 'Q' {
		return m.name + ", " + comment
	}
	return m.name
}

func (f *queryFlags) printRow(m *measurement, device runtime.Device) {
	fmt.Printf("| %s |", m.title())
	for _, mode := range f.modes() {
		if duck, warm := ms(m.duck[mode]), ms(m.warm[mode]); duck > 0 {
			fmt.Printf(" %.0f | %.*f | %.1f |", duck, 1+mode, warm, duck/warm)
		} else {
			fmt.Printf(" - | %.*f | - |", 1+mode, warm)
		}
		fmt.Printf(" %.0f |", ms(m.first[mode]))
		if mode == 0 && device == runtime.GPU {
			fmt.Printf(" %.1f |", float64(m.stats[0].BytesRead)/f.link/1e6)
		} else if mode == 0 {
			fmt.Print(" - |")
		}
	}
	fmt.Println()
}

func (f *queryFlags) printPipelines(all []*measurement) {
	for _, mode := range f.modes() {
		fmt.Println()
		for _, m := range all {
			fmt.Printf("%s, %s, %d launches:", m.name, executors[mode], m.stats[mode].KernelLaunches)
			for _, p := range m.stats[mode].Pipelines {
				fmt.Printf(" %.2f", 1000*p.Seconds)
			}
			fmt.Println()
		}
	}
}
