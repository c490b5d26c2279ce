package main

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// draw plots each query's times as dots on a logarithmic scale.
func (f *queryFlags) draw(title string, all []*measurement) string {
	const left, top, step, decade = 70, 70, 32, 70
	least, most := math.Inf(1), math.Inf(-1)
	for _, m := range all {
		for _, mode := range f.modes() {
			for _, d := range []time.Duration{m.duck[mode], m.warm[mode]} {
				least, most = min(least, math.Floor(math.Log10(ms(d)))), max(most, math.Ceil(math.Log10(ms(d))))
			}
		}
	}
	y := func(power float64) float64 { return top + (most-power)*decade }
	right := left + step*max(len(all), 20)
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" font-family="sans-serif" font-size="12">`+"\n", right+20, y(least)+35)
	fmt.Fprintf(&svg, `<rect width="100%%" height="100%%" fill="white"/><text x="%d" y="22" font-size="14">%s</text>`+"\n", left, title)
	for power := least; power <= most; power++ {
		fmt.Fprintf(&svg, `<path d="M%d %.0fH%d" stroke="#ddd"/><text x="%d" y="%.0f" text-anchor="end">%g ms</text>`+"\n", left, y(power), right, left-6, y(power)+4, math.Pow(10, power))
	}
	for i, m := range all {
		fmt.Fprintf(&svg, `<text x="%d" y="%.0f" text-anchor="middle">%s</text>`+"\n", left+step*i+step/2, y(least)+20, m.name)
	}
	for _, mode := range f.modes() {
		for engine, name := range [2][2]string{{"DuckDB, Parquet", "gqc, streaming"}, {"DuckDB, tables", "gqc, resident"}}[mode] {
			colour, x := []string{"#b8860b", "#1b6ca8"}[engine], left+150*(2*mode+engine)
			dot := func(x int, y float64) {
				fmt.Fprintf(&svg, `<circle cx="%d" cy="%.1f" r="4" stroke="%s" stroke-width="2" fill="%s"/>`+"\n", x, y, colour, []string{"white", colour}[mode])
			}
			dot(x+5, 44)
			fmt.Fprintf(&svg, `<text x="%d" y="48">%s</text>`+"\n", x+15, name)
			for i, m := range all {
				dot(left+step*i+step/2, y(math.Log10(ms([]time.Duration{m.duck[mode], m.warm[mode]}[engine]))))
			}
		}
	}
	return svg.String() + "</svg>\n"
}
