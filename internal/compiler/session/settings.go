package session

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/scalar/zone"
	"github.com/gqc-dev/gqc/runtime"
)

// settings has what each value of a setting does to a run.
var settings = map[string]func(base *Base, value string) (runtime.CallOption, error){
	"device":             setDevice,
	"executor":           setExecutor,
	"max_execution_time": setTimeout,
	"memory_limit":       setMemoryLimit,
}

var synonyms = map[string]string{"max_memory": "memory_limit"}

// setting is a value that SET has given.
type setting struct {
	text   string
	option runtime.CallOption
}

// IsSetting reports whether SET takes a name.
func IsSetting(name string) bool {
	name = strings.ToLower(name)
	return name == "timezone" || settings[cmp.Or(synonyms[name], name)] != nil
}

// Settings returns the values that SET has given, as they were written.
func (s *Session) Settings() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	texts := map[string]string{}
	for name, value := range s.state.settings {
		texts[name] = value.text
	}
	if s.state.timeZone.Valid {
		texts["timezone"] = s.state.timeZone.V
	}
	return texts
}

func (x *execution) set(c *frontend.Set) (err error) {
	name := cmp.Or(synonyms[c.Name], c.Name)
	if name == "timezone" {
		return x.setTimeZone(c)
	}
	parse := settings[name]
	if parse == nil {
		return x.statement.Errorf("the setting %q is not supported; there are %s and TimeZone", c.Name, strings.Join(slices.Sorted(maps.Keys(settings)), ", "))
	}
	var option runtime.CallOption
	if !c.IsReset {
		option, err = parse(x.base, c.Value)
	}
	if err != nil {
		return x.statement.Errorf("%s: %v", c.Name, err)
	}
	return x.session.change(func() error {
		changed := map[string]setting{}
		maps.Copy(changed, x.session.state.settings)
		changed[name] = setting{c.Value, option}
		if c.IsReset {
			delete(changed, name)
		}
		x.session.state.settings = changed
		return nil
	})
}

func (x *execution) setTimeZone(c *frontend.Set) error {
	name, err := zone.Canonical(c.Value)
	if err != nil && !c.IsReset {
		return x.statement.Errorf("%v", err)
	}
	return x.session.change(func() error {
		x.session.state.timeZone = runtime.Null[string]{V: name, Valid: !c.IsReset}
		return nil
	})
}

func setDevice(base *Base, value string) (runtime.CallOption, error) {
	var wanted runtime.Options
	if err := wanted.Set("device", value); err != nil {
		return nil, err
	}
	chosen := base.Engine.Options().Device
	if base.Confinement != nil && chosen != runtime.Auto && chosen != wanted.Device {
		return nil, fmt.Errorf("the program has chosen %q", chosen)
	}
	return runtime.WithDevice(wanted.Device), nil
}

func setExecutor(_ *Base, value string) (runtime.CallOption, error) {
	var wanted runtime.Options
	err := wanted.Set("executor", value)
	return runtime.WithExecutor(wanted.Executor), err
}

// setTimeout takes milliseconds, or 0 for no limit.
func setTimeout(base *Base, value string) (runtime.CallOption, error) {
	millis, err := strconv.ParseInt(value, 10, 64)
	if err != nil || millis < 0 || millis > math.MaxInt64/int64(time.Millisecond) {
		return nil, fmt.Errorf("%q is not a number of milliseconds", value)
	}
	wanted, limit := time.Duration(millis)*time.Millisecond, base.Engine.Options().Timeout
	if limit > 0 && (wanted == 0 || wanted > limit) {
		return nil, fmt.Errorf("SET can only lower the engine's timeout of %s", limit)
	}
	return runtime.WithTimeout(wanted), nil
}

func setMemoryLimit(base *Base, value string) (runtime.CallOption, error) {
	var wanted runtime.Options
	err := wanted.Set("memory-limit", value)
	switch engine := base.Engine.Options(); {
	case err != nil:
		return nil, err
	case engine.Scheduler == runtime.Distributed:
		return nil, errors.New("SET does not reach a cluster's workers; give --memory-limit instead")
	case wanted.MemoryLimit > engine.MemoryLimit:
		return nil, fmt.Errorf("SET can only lower the engine's limit of %s (--memory-limit)", humanize.IBytes(uint64(engine.MemoryLimit)))
	}
	return runtime.WithMemoryLimit(wanted.MemoryLimit), nil
}
