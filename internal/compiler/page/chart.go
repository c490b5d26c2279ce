package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gqc-dev/gqc/internal/base/timeline"
)

// chart is a timeline with a band for each activity, and in that a row for each span that ran at once.
type chart struct {
	Height int
	Bands  []band
	Ticks  []tick
}

type band struct {
	Name, Total string
	Y           int
	Bars        []bar
}

type bar struct {
	X, Width float64
	Y        int
}

type tick struct {
	X     float64
	Label string
}

const chartLeft, chartWidth, rowHeight = 150, 900, 8

// newChart returns nil if there are no spans, as when a cluster did the work.
func newChart(spans []timeline.Span) *chart {
	if len(spans) == 0 {
		return nil
	}
	slices.SortFunc(spans, func(a, b timeline.Span) int { return cmp.Compare(a.Start, b.Start) })
	end := max(slices.MaxFunc(spans, func(a, b timeline.Span) int { return cmp.Compare(a.End, b.End) }).End, time.Microsecond)
	place := func(d time.Duration) float64 { return chartLeft + math.Round(10*chartWidth*float64(d)/float64(end))/10 }
	c := &chart{Height: 24}
	for activity := timeline.Read; activity <= timeline.Kernels; activity++ {
		b := band{Name: activity.String(), Y: c.Height}
		var total time.Duration
		var ends []time.Duration // of each row's last span
		for _, s := range spans {
			if s.Activity != activity {
				continue
			}
			row := slices.IndexFunc(ends, func(end time.Duration) bool { return end <= s.Start })
			if row < 0 {
				row = len(ends)
				ends = append(ends, 0)
			}
			ends[row], total = s.End, total+s.End-s.Start
			b.Bars = append(b.Bars, bar{place(s.Start), max(math.Round(10*(place(s.End)-place(s.Start)))/10, 0.5), b.Y + row*rowHeight})
		}
		if len(ends) > 0 {
			b.Total = fmt.Sprintf("%.1f ms", 1000*total.Seconds())
			c.Bands = append(c.Bands, b)
			c.Height += max(len(ends), 2)*rowHeight + 10
		}
	}
	step := time.Duration(math.Pow10(int(math.Log10(float64(end) / 2))))
	if end/step > 10 {
		step *= 2
	}
	for d := time.Duration(0); d <= end; d += step {
		c.Ticks = append(c.Ticks, tick{place(d), d.String()})
	}
	return c
}
