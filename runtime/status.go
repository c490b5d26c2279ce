package runtime

import "cmp"

// Status is what an engine holds at one moment, as its limits count it.
type Status struct {
	HostBytes, HostLimit int64
	// These are sums over the GPUs that have been started.
	DeviceBytes, DeviceLimit int64
	// Fault is an ErrDeviceFault once a GPU has had one. Only a new process gets that GPU back.
	Fault error
}

// Status starts no GPU, but waits for one that is starting.
func (e *Engine) Status() (s Status) {
	s.HostBytes, s.HostLimit = e.core.Tables.Ledger().Held()
	for _, g := range e.core.GPUs.Started() {
		used, limit := g.Memory.Held()
		s.DeviceBytes += used
		s.DeviceLimit += limit
		s.Fault = cmp.Or(s.Fault, g.Executor.Fault())
	}
	return s
}
