package cluster

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/engine"
	"github.com/gqc-dev/gqc/runtime/internal/exchange"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/output"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// protocol must change with the types here and in exchange.Task, with the exchanges that workers make, and with how rows are hashed or encoded.
const protocol = "gqc protocol 4"

// request is what a cluster's worker is sent for a task.
type request struct {
	IR       string
	Params   []ir.Datum
	Lists    [][]ir.Const
	Device   placement.Choice
	InMemory bool
	// Limits are those that the client was given, and Folder its working directory.
	Limits engine.Limits
	Folder string

	Task *exchange.Task
	// Write, if set, has its rows of the result written as files.
	Write *output.Delegation
	// ReportsExchanges is for the client's testhook.Settings.AfterExchange.
	ReportsExchanges bool
}

// A task's answer is a packet with these numbers. Between them and its rows, the last has a reply.
const (
	answerEvent = iota
	answerBytesRead
	answerReplyBytes
	answerNumbers
)

// What an answer's event can be, other than 0.
const (
	endedTurn = iota + 1
	madeExchange
)

type reply struct {
	Report  exchange.Report
	Usage   engine.Usage
	Failure *remoteError
}

// remoteError is a worker's error, which is still any of the sentinels that it was.
type remoteError struct {
	Text     string
	Sentinel int
}

var sentinels = []error{placement.ErrNoGPU, memory.ErrLimit, store.ErrDamaged, cuda.ErrFault, exchange.ErrLost}

// asLost makes a loss that Dask has noticed an exchange.ErrLost.
func asLost(err error) error {
	if _, isLoss := errors.AsType[*dask.Loss](err); isLoss {
		return fmt.Errorf("%w (%w)", exchange.ErrLost, err)
	}
	return err
}

func newRemoteError(err error) *remoteError {
	err = asLost(err)
	return &remoteError{err.Error(), slices.IndexFunc(sentinels, func(sentinel error) bool { return errors.Is(err, sentinel) })}
}

func (e *remoteError) Error() string { return e.Text }

func (e *remoteError) Is(target error) bool {
	return e.Sentinel >= 0 && sentinels[e.Sentinel] == target
}

func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(value)
	return out.Bytes(), err
}

func decode(encoded []byte, into any) error {
	return gob.NewDecoder(bytes.NewReader(encoded)).Decode(into)
}
