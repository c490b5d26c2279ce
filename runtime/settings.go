package runtime

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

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
		field("local-directory", &o.LocalDirectory, parseText),
		field("managed-memory", &o.ManagedMemory, parseBool),
		field("pool-size", &o.PoolSize, parseSize),
		field("pinned-pool-size", &o.PinnedPoolSize, parseSize),
		field("gpu-fraction", &o.GPUFraction, parseFraction),
		field("scheduler", &o.Scheduler, oneOf(Synchronous, Distributed)),
		field("scheduler-file", &o.SchedulerFile, parseText),
		field("scheduler-address", &o.SchedulerAddress, parseText),
		field("wait-for-workers", &o.WaitForWorkers, parseCount),
		field("connect-timeout", &o.ConnectTimeout, parseDuration),
		field("broadcast-limit", &o.BroadcastLimit, parseSize),
		field("cache-dir", &o.CacheDir, parseText),
		field("timeout", &o.Timeout, parseDuration),
		field("time-zone", &o.TimeZone, parseText),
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

func parseText(text string) (string, error) { return text, nil }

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

// readEnvironment sets the options that are still zero.
func (o *Options) readEnvironment() error {
	hasCluster := o.hasCluster() // which then beats the variables that choose a scheduler
	for _, s := range o.settings() {
		variable := "GQC_" + strings.ToUpper(strings.ReplaceAll(s.name, "-", "_"))
		text := os.Getenv(variable)
		if text == "" || s.isSet || hasCluster && strings.HasPrefix(s.name, "scheduler") {
			continue
		}
		if err := s.parse(text); err != nil {
			return fmt.Errorf("%s: %w", variable, err)
		}
	}
	return nil
}
