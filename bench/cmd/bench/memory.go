package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/bench/duck"
)

func memoryCommand() *cobra.Command {
	m := &memoryBench{}
	cmd := &cobra.Command{
		Use: "memory GQC", Short: "Measure a gqc binary's peak memory, as the operating system and NVML count it", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			m.gqc = args[0]
			if m.db, err = duck.Open(); err != nil {
				return err
			}
			return errors.Join(m.run(), m.db.Close())
		},
	}
	m.add(cmd, 10)
	cmd.Flags().BoolVar(&m.onlyData, "only-data", false, "make the files, which takes a while and no GPU, and stop")
	cmd.Flags().Int64Var(&m.groupBytes, "row-group-bytes", 2<<30, "the size of the one huge row group")
	return cmd
}

type memoryBench struct {
	dataFlags
	gqc        string
	onlyData   bool
	groupBytes int64
	db         *duck.DB
	idle       usage
}

func (m *memoryBench) run() error {
	var makers errgroup.Group
	makers.Go(func() error { return m.makeFile(smallPages, m.writeSmallPages) })
	makers.Go(func() error { return m.makeFile(hugePages, m.writeHugePages) })
	folder, err := m.tables()
	err = errors.Join(err, makers.Wait())
	if err != nil || m.onlyData {
		return err
	}
	fmt.Println("| Case | Device | Peak resident memory, MiB | Above idle | Peak GPU memory, MiB | Above idle | In use, by gqc's count | Seconds |\n|---|---|--:|--:|--:|--:|--:|--:|")
	if err := m.measure("Idle engine", "SELECT 1"); err != nil {
		return err
	}
	const scan = "SELECT l_returnflag, count(*), sum(l_extendedprice * (1 - l_discount)), max(l_shipdate) FROM t GROUP BY ALL"
	for _, limit := range [][]string{nil, {"--pass-read-limit=512MiB"}} {
		for _, times := range []int{1, 10, 100} {
			tables := slices.Repeat([]string{"-t", "t=" + filepath.Join(folder, "lineitem")}, times)
			name := fmt.Sprintf("Group lineitem of SF%g, read %d times %s", m.scale, times, strings.Join(limit, " "))
			if err := m.measure(name, slices.Concat(limit, tables, []string{scan})...); err != nil {
				return err
			}
		}
	}
	return errors.Join(m.hugeRowGroup(smallPages), m.hugeRowGroup(hugePages))
}

const smallPages, hugePages = "1 MiB pages", "100 MiB pages"

func (m *memoryBench) path(name string) string {
	return filepath.Join(m.parent, fmt.Sprintf("%s of %d.parquet", name, m.groupBytes))
}

func (m *memoryBench) makeFile(name string, write func(path string) error) error {
	path := m.path(name)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return errors.Join(os.MkdirAll(m.parent, 0o777), write(path+".unfinished"), os.Rename(path+".unfinished", path))
}

func (m *memoryBench) measure(name string, args ...string) error {
	// This run may be cut short: it is only there so that the next compiles nothing.
	_ = exec.Command(m.gqc, append([]string{"run", "--timeout", "2s"}, args...)...).Run()
	outcomes, peak, err := runWatched(exec.Command(m.gqc, append([]string{"run", "--stats"}, args...)...))
	if err != nil {
		return err
	}
	if m.idle == (usage{}) {
		m.idle = peak
	}
	stats := outcomes[0].stats
	fmt.Printf("| %s | %s | %d | %d | %d | %d | %d | %.2f |\n", name, stats.Device,
		peak.host, peak.host-m.idle.host, peak.device, peak.device-m.idle.device, stats.PeakDeviceBytes>>20, stats.Seconds)
	return nil
}

func (m *memoryBench) hugeRowGroup(name string) error {
	input := m.path(name)
	const filter = "FROM %s WHERE id %% 2 = 0"
	output := filepath.Join(m.parent, "filtered.parquet")
	defer os.Remove(output)
	err := m.measure(fmt.Sprintf("Filter one row group of %d MiB, in %s", m.groupBytes>>20, name),
		"--chunk-read-limit", "64MiB", "--pass-read-limit", "64MiB", "-o", output, fmt.Sprintf(filter, duck.Quote(input)))
	if err != nil {
		return err
	}
	const digest = "SELECT concat_ws(' ', count(*), sum(hash(id, amount, note))) " + filter
	sums, err := m.db.Column(fmt.Sprintf(digest+" UNION ALL "+strings.TrimSuffix(digest, " WHERE id %% 2 = 0"), duck.Quote(input), duck.Quote(output)))
	if err == nil && sums[0] != sums[1] {
		err = fmt.Errorf("the filtered file is wrong: %v", sums)
	}
	return err
}

// A row of the huge row groups takes this many bytes before compression.
const hugeRowBytes = 8 + 8 + 4 + 32

func (m *memoryBench) writeHugePages(path string) error {
	rows := m.groupBytes/hugeRowBytes + 1
	return m.db.Execf("COPY (SELECT i AS id, (hash(i) %% 1000000007)::BIGINT AS amount, md5(i::VARCHAR) AS note FROM range(%d) r(i)) TO %s (FORMAT parquet, ROW_GROUP_SIZE %d)",
		rows, duck.Quote(path), 2*rows)
}

func (m *memoryBench) writeSmallPages(path string) error {
	type row struct {
		ID     int64  `parquet:"id,plain"`
		Amount int64  `parquet:"amount,plain"`
		Note   string `parquet:"note,plain"`
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := parquet.NewGenericWriter[row](file, parquet.Compression(&parquet.Snappy), parquet.PageBufferSize(1<<20))
	rows := make([]row, 1024)
	for id := int64(0); id*hugeRowBytes < m.groupBytes && err == nil; {
		for i := range rows {
			noise := uint64(id) * 0x9e3779b97f4a7c15
			rows[i] = row{id, int64(noise >> 34), fmt.Sprintf("%016x%016x", noise, id)}
			id++
		}
		_, err = w.Write(rows)
	}
	return errors.Join(err, w.Close(), file.Close())
}
