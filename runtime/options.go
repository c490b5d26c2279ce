package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/runtime/internal/detect"
)

// Device says where queries run.
type Device string

// Auto prefers a GPU, and says in the statistics why it used none. GPU fails rather than fall back.
const (
	Auto Device = "auto"
	GPU  Device = "gpu"
	CPU  Device = "cpu"
)

// Executor says how a query gets its columns.
type Executor string

// Streaming works in bounded memory. InMemory loads whole columns, and keeps them for later queries.
const (
	Streaming Executor = "streaming"
	InMemory  Executor = "in-memory"
)

// Options configure an Engine. A field left zero is taken from the environment, as GQC_DEVICE or
// GQC_PASS_READ_LIMIT, and else follows from the machine. Sizes are in bytes.
type Options struct {
	Device Device
	// GPUs picks among the visible GPUs, by index or UUID. The first is used.
	GPUs     []string
	Executor Executor

	// MaxRowsPerPartition is the most rows in one streamed piece.
	MaxRowsPerPartition int64
	// Chunked set to false reads each file whole, and the next two limits have no effect.
	Chunked Null[bool]
	// ChunkReadLimit bounds the decoded bytes of one piece.
	ChunkReadLimit int64
	// PassReadLimit bounds the bytes that a query holds for decompression, down to a page of each column.
	PassReadLimit int64
	// VerifyChecksums checks each page that is read against its checksum, if its writer gave it one.
	VerifyChecksums Null[bool]

	// A query that needs more than MemoryLimit or DeviceMemoryLimit allows fails with ErrMemoryLimit.
	MemoryLimit       int64
	DeviceMemoryLimit int64
	// PoolSize is the device pool's first size, and PinnedPoolSize the cap on the pinned ring.
	PoolSize       int64
	PinnedPoolSize int64
	// GPUFraction is the share of the GPU that one query counts as. Those that do not fit wait.
	GPUFraction float64

	// CacheDir holds compiled kernels. Processes may share it.
	CacheDir string
	// Timeout cancels a query that runs longer.
	Timeout time.Duration
	// Warn is told of trouble that does not fail a query. By default it logs.
	Warn func(message string)

	// Testing is for gqc's own tests, and is not supported.
	Testing testhook.Settings
}

// setting is one field of Options, as text sets it.
type setting struct {
	name  string
	isSet bool
	parse func(text string) error
}

func field[T comparable](name string, to *T, parse func(string) (T, error)) setting {
	var zero T
	return setting{name, *to != zero, func(text string) (err error) {
		*to, err = parse(text)
		return err
	}}
}

func (o *Options) settings() []setting {
	return []setting{
		field("device", &o.Device, oneOf(Auto, GPU, CPU)),
		{"gpus", len(o.GPUs) > 0, func(text string) error {
			o.GPUs = strings.Split(strings.ReplaceAll(text, " ", ""), ",")
			return nil
		}},
		field("executor", &o.Executor, oneOf(Streaming, InMemory)),
		field("max-rows-per-partition", &o.MaxRowsPerPartition, parseCount),
		field("chunked", &o.Chunked, parseBool),
		field("chunk-read-limit", &o.ChunkReadLimit, parseSize),
		field("pass-read-limit", &o.PassReadLimit, parseSize),
		field("verify-checksums", &o.VerifyChecksums, parseBool),
		field("memory-limit", &o.MemoryLimit, parseSize),
		field("device-memory-limit", &o.DeviceMemoryLimit, parseSize),
		field("pool-size", &o.PoolSize, parseSize),
		field("pinned-pool-size", &o.PinnedPoolSize, parseSize),
		field("gpu-fraction", &o.GPUFraction, parseFraction),
		field("cache-dir", &o.CacheDir, func(text string) (string, error) { return text, nil }),
		field("timeout", &o.Timeout, parseDuration),
	}
}

// Set sets an option by the name of its command-line flag, as Set("pass-read-limit", "2GiB").
func (o *Options) Set(name, value string) error {
	for _, s := range o.settings() {
		if s.name == name {
			return s.parse(value)
		}
	}
	return fmt.Errorf("no option is named %q", name)
}

func oneOf[T ~string](choices ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		if choice := T(strings.ToLower(text)); slices.Contains(choices, choice) {
			return choice, nil
		}
		return "", fmt.Errorf("%q is not one of %q", text, choices)
	}
}

func parseCount(text string) (int64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || n < 1 || n >= math.MaxInt64 || n != math.Trunc(n) {
		return 0, fmt.Errorf("%q is not a positive whole number", text)
	}
	return int64(n), nil
}

func parseSize(text string) (int64, error) {
	if n, err := parseCount(text); err == nil {
		return n, nil
	}
	n, err := humanize.ParseBytes(text)
	if err != nil || n < 1 || n > math.MaxInt64 {
		return 0, fmt.Errorf("%q is not a positive size, such as 16GB, 2GiB or 1e9", text)
	}
	return int64(n), nil
}

func parseBool(text string) (Null[bool], error) {
	value, err := strconv.ParseBool(text)
	if err != nil {
		return Null[bool]{}, fmt.Errorf("%q is not true or false", text)
	}
	return NotNull(value), nil
}

func parseFraction(text string) (float64, error) {
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || !(0 < f && f <= 1) {
		return 0, fmt.Errorf("%q is not a number above 0 and at most 1", text)
	}
	return f, nil
}

func parseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a positive duration, such as 30s or 5m", text)
	}
	return d, nil
}

// resolve fills in what the user left unset, but for what depends on the GPU.
func (o *Options) resolve() error {
	for _, s := range o.settings() {
		variable := "GQC_" + strings.ToUpper(strings.ReplaceAll(s.name, "-", "_"))
		if text := os.Getenv(variable); text != "" && !s.isSet {
			if err := s.parse(text); err != nil {
				return fmt.Errorf("%s: %w", variable, err)
			}
		}
	}
	o.Device, o.Executor = cmp.Or(o.Device, Auto), cmp.Or(o.Executor, Streaming)
	o.Chunked = cmp.Or(o.Chunked, NotNull(true))
	o.MemoryLimit = cmp.Or(o.MemoryLimit, detect.HostMemory()/5*4)
	o.PassReadLimit = cmp.Or(o.PassReadLimit, max(min(16<<30, o.MemoryLimit/4), 1))
	o.PinnedPoolSize = cmp.Or(o.PinnedPoolSize, max(min(2<<30, o.MemoryLimit/4), 1))
	o.GPUFraction = cmp.Or(o.GPUFraction, 0.1)
	if o.CacheDir == "" {
		base, err := os.UserCacheDir()
		if err == nil {
			o.CacheDir = filepath.Join(base, "gqc")
		}
	}
	if o.Warn == nil {
		o.Warn = func(message string) { log.Print("gqc: warning: ", message) }
	}
	least := min(o.MaxRowsPerPartition, o.ChunkReadLimit, o.PassReadLimit, o.MemoryLimit, o.DeviceMemoryLimit, o.PoolSize, o.PinnedPoolSize, int64(o.Timeout))
	if least < 0 || !(0 < o.GPUFraction && o.GPUFraction <= 1) {
		return errors.New("sizes, counts and the timeout cannot be negative, and GPUFraction is at most 1")
	}
	return checkPlacement(o.Device, o.Executor)
}

func checkPlacement(device Device, executor Executor) error {
	if !slices.Contains([]Device{Auto, GPU, CPU}, device) || executor != Streaming && executor != InMemory {
		return fmt.Errorf("there is no device %q with an executor %q", device, executor)
	}
	return nil
}

// resolveForGPU fills in the rest, from the GPU's free memory.
func (o *Options) resolveForGPU(free int64) {
	o.DeviceMemoryLimit = cmp.Or(o.DeviceMemoryLimit, max(free/10*9, 1))
	o.PoolSize = cmp.Or(o.PoolSize, max(min(64<<20, o.DeviceMemoryLimit/16), 1))
	o.MaxRowsPerPartition = cmp.Or(o.MaxRowsPerPartition, min(max(o.DeviceMemoryLimit>>13, 1<<14), 1<<21))
}
