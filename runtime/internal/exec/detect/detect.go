// Package detect finds the machine's GPUs and memory.
package detect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gqc-dev/gqc/internal/cuda"
)

// GPU describes a device.
type GPU = cuda.DeviceInfo

// Found is the visible GPUs, by their ordinals.
type Found struct {
	GPUs []GPU
	By   string
	// Driver is nil if they cannot be used, and Problem then says why.
	Driver  cuda.Driver
	Problem error
}

const visibleDevices = "CUDA_VISIBLE_DEVICES"

// HidesAll reports whether the environment leaves no GPU visible.
func HidesAll() bool {
	setting, isSet := os.LookupEnv(visibleDevices)
	return isSet && len(visibleEntries(setting)) == 0
}

// GPUs asks the driver. If that fails it asks NVML, then the environment, then nvidia-smi, so that
// the user hears of a GPU that is there but unusable.
func GPUs(loadDriver func() (cuda.Driver, error)) Found {
	setting, isSet := os.LookupEnv(visibleDevices)
	wanted := visibleEntries(setting)
	if HidesAll() {
		return Found{Problem: fmt.Errorf("%s=%q hides every GPU", visibleDevices, setting)}
	}
	found, err := fromDriver(loadDriver)
	if err == nil {
		return found
	}
	if isSet {
		err = fmt.Errorf("%w, with %s=%q", err, visibleDevices, setting)
	}
	if all, nvmlErr := cuda.AskNVML(); nvmlErr == nil {
		found = Found{GPUs: visible(all, wanted), By: "NVML"}
	} else if isSet {
		found = Found{By: visibleDevices}
		for _, entry := range wanted {
			found.GPUs = append(found.GPUs, GPU{Name: "GPU " + entry})
		}
	} else if all := fromSMI(); len(all) > 0 {
		found = Found{GPUs: all, By: "nvidia-smi"}
	}
	found.Problem = err
	if len(found.GPUs) > 0 {
		found.Problem = fmt.Errorf("%s lists %s, but %w", found.By, found.GPUs[0].Name, err)
	}
	return found
}

func fromDriver(load func() (cuda.Driver, error)) (Found, error) {
	driver, err := load()
	if err != nil {
		return Found{}, err
	}
	infos, err := driver.Devices()
	if err == nil && len(infos) == 0 {
		err = errors.New("the driver sees no GPU")
	}
	if err != nil {
		return Found{}, err
	}
	return Found{GPUs: infos, By: "driver", Driver: driver}, nil
}

// WithFreeMemory adds what NVML knows. It is slow to start, so a query does not wait for it.
func (f Found) WithFreeMemory() Found {
	all, err := cuda.AskNVML()
	if err != nil || f.Driver == nil {
		return f
	}
	f.GPUs, f.By = slices.Clone(f.GPUs), "driver and NVML"
	for i, gpu := range f.GPUs {
		if j := slices.IndexFunc(all, func(other GPU) bool { return other.UUID == gpu.UUID }); j >= 0 {
			f.GPUs[i].FreeMemory = all[j].FreeMemory
		}
	}
	return f
}

// visibleEntries reads the variable as CUDA does: up to the first entry that is not an index or a UUID.
func visibleEntries(setting string) (entries []string) {
	for entry := range strings.SplitSeq(setting, ",") {
		entry = strings.TrimSpace(entry)
		if _, err := strconv.ParseUint(entry, 10, 31); err != nil && !strings.HasPrefix(entry, "GPU-") && !strings.HasPrefix(entry, "MIG-") {
			break
		}
		entries = append(entries, entry)
	}
	return entries
}

// visible picks from what NVML lists. A MIG instance has no index, and is picked only by its UUID.
func visible(all []GPU, entries []string) (chosen []GPU) {
	whole := slices.DeleteFunc(slices.Clone(all), func(gpu GPU) bool { return strings.HasPrefix(gpu.UUID, "MIG-") })
	if len(entries) == 0 {
		return whole
	}
	for _, entry := range entries {
		among := whole
		if strings.HasPrefix(entry, "MIG-") {
			among = all
		}
		i := Index(among, entry)
		if i < 0 {
			break
		}
		chosen = append(chosen, among[i])
	}
	return chosen
}

// Index finds a GPU by its ordinal or by the start of its UUID. It returns -1 if there is none.
func Index(gpus []GPU, entry string) int {
	if i, err := strconv.Atoi(entry); err == nil && 0 <= i && i < len(gpus) {
		return i
	}
	return slices.IndexFunc(gpus, func(gpu GPU) bool { return entry != "" && strings.HasPrefix(gpu.UUID, entry) })
}

func fromSMI() (gpus []GPU) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=uuid,memory.total,memory.free,name", "--format=csv,noheader,nounits").Output()
	for line := range strings.Lines(string(out)) {
		if fields := strings.SplitN(strings.TrimSpace(line), ", ", 4); len(fields) == 4 {
			total, _ := strconv.ParseInt(fields[1], 10, 64) // "[N/A]" counts as 0
			free, _ := strconv.ParseInt(fields[2], 10, 64)
			gpus = append(gpus, GPU{UUID: fields[0], Name: fields[3], Memory: total << 20, FreeMemory: free << 20})
		}
	}
	return gpus
}
