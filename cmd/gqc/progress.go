package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/gqc-dev/gqc/internal/base/grid"
	"github.com/gqc-dev/gqc/runtime"
)

// progressBar keeps to one line of a terminal.
type progressBar struct {
	out   io.Writer
	width int
	drawn bool
}

func newProgressBar() *progressBar {
	return &progressBar{out: os.Stderr, width: terminalWidth(os.Stderr)}
}

// options has a run draw the bar, if that is on a terminal.
func (b *progressBar) options() []runtime.CallOption {
	if b.width == 0 {
		return nil
	}
	return []runtime.CallOption{runtime.WithProgress(b.draw)}
}

const eraseLine = "\r\x1b[K"

func (b *progressBar) draw(p runtime.Progress) {
	const cells, patience = 20, time.Second
	if p.Elapsed < patience {
		return
	}
	filled := cells
	if p.TotalBytes > 0 {
		filled = int(cells * p.Bytes / p.TotalBytes)
	}
	line := fmt.Sprintf("[%-*s] %s of %s read, ", cells, strings.Repeat("#", filled), humanize.Bytes(uint64(p.Bytes)), humanize.Bytes(uint64(p.TotalBytes)))
	if left := p.Remaining().Round(time.Second); left > 0 {
		line += fmt.Sprintf("about %s left", left)
	} else {
		line += fmt.Sprintf("%s so far", p.Elapsed.Round(time.Second))
	}
	b.drawn = true
	fmt.Fprint(b.out, eraseLine+grid.Cut(line, b.width-1))
}

func (b *progressBar) erase() {
	if b.drawn {
		fmt.Fprint(b.out, eraseLine)
	}
}
