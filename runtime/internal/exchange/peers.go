package exchange

import (
	"context"
	"sync"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
)

// Peers is one task's way to the others. Messages from one worker to another keep their order.
type Peers interface {
	// Send takes over the message's rows.
	Send(ctx context.Context, to []int, m Message) error
	Receive(ctx context.Context, from int) (Message, error)
}

// Message is what one worker gives another in an exchange.
type Message struct {
	Numbers []int64
	Rows    spill.RowSet
}

// Inbox holds the messages that a task has yet to receive. Goroutines may share it.
type Inbox struct {
	mu      sync.Mutex
	waiting map[int][]Message // by their senders
	arrived signal
}

// NewInbox returns an empty one.
func NewInbox() *Inbox { return &Inbox{waiting: map[int][]Message{}, arrived: newSignal()} }

// Put never waits.
func (in *Inbox) Put(from int, m Message) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.waiting[from] = append(in.waiting[from], m)
	in.arrived.raise()
}

// Receive waits for the next message from a worker. It is for one goroutine.
func (in *Inbox) Receive(ctx context.Context, from int) (Message, error) {
	for {
		if m, ok := in.take(from); ok {
			return m, context.Cause(ctx)
		}
		if err := in.arrived.await(ctx); err != nil {
			return Message{}, err
		}
	}
}

func (in *Inbox) take(from int) (m Message, ok bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	waiting := in.waiting[from]
	if len(waiting) == 0 {
		return m, false
	}
	m, waiting[0] = waiting[0], Message{}
	in.waiting[from] = waiting[1:]
	return m, true
}

// signal wakes one goroutine, which then looks for what has changed.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func (s signal) await(ctx context.Context) error {
	select {
	case <-s:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// others lists the workers from the next one round, so that they do not all send to the same at once.
func (t *Task) others() (others []int) {
	for i := 1; i < t.Workers; i++ {
		others = append(others, (t.Worker+i)%t.Workers)
	}
	return others
}

func (w *worker) send(to []int, m Message) error {
	w.report.SentBytes += int64(len(to)) * (m.Rows.Size().Bytes + 8*int64(len(m.Numbers)))
	return w.peers.Send(w.runner.ctx, to, m)
}

// receiveAll calls send, and then returns a message from each worker, with this one's own among them.
// Tasks may share a device, so none keeps its turn on that while it waits for another.
func (w *worker) receiveAll(own Message, send func() error) ([]Message, error) {
	all := make([]Message, w.task.Workers)
	all[w.task.Worker] = own
	return all, w.runner.machine.Idle(func() error {
		err := send()
		for _, from := range w.task.others() {
			if err == nil {
				all[from], err = w.peers.Receive(w.runner.ctx, from)
			}
		}
		if hook := w.runner.job.Testing.AfterExchange; hook != nil && err == nil {
			hook()
		}
		return err
	})
}

// broadcast gives every worker each one's message.
func (w *worker) broadcast(m Message) ([]Message, error) {
	shares := m.Rows.Share(2)
	return w.receiveAll(Message{m.Numbers, shares[0]}, func() error {
		return w.send(w.task.others(), Message{m.Numbers, shares[1]})
	})
}

// sum adds up a number of each worker's.
func (w *worker) sum(own int64) (total int64, err error) {
	all, err := w.broadcast(Message{Numbers: []int64{own}})
	if err != nil {
		return 0, err
	}
	for _, m := range all {
		total += m.Numbers[0]
	}
	return total, nil
}

// broadcastWords gives every worker each one's bitmap.
func (w *worker) broadcastWords(own []uint64, visit func(from int, words []uint64)) error {
	var rows spill.RowSet
	if len(own) > 0 {
		rows = spill.RowSet{spill.Held(&column.Batch{Rows: len(own), Columns: []column.Column{{Values: column.Array[uint64](own)}}})}
	}
	all, err := w.broadcast(Message{Rows: rows})
	for from := 0; from < len(all) && err == nil; from++ {
		err = all[from].Rows.Each(func(batch *column.Batch) error {
			visit(from, batch.Columns[0].Values.(column.Array[uint64]))
			return nil
		})
		all[from].Rows.Free()
	}
	return err
}

// shuffle sends each worker one of some partitions, which may be fewer than the workers. It returns the rows
// that this one gets, and how many each gets.
func (w *worker) shuffle(parts []spill.RowSet) (received spill.RowSet, counts []int64, err error) {
	parts = append(parts, make([]spill.RowSet, w.task.Workers-len(parts))...)
	sent := make([]int64, len(parts))
	for i, rows := range parts {
		sent[i] = rows.Size().Rows
	}
	all, err := w.receiveAll(Message{sent, parts[w.task.Worker]}, func() error {
		for _, to := range w.task.others() {
			if err := w.send([]int{to}, Message{sent, parts[to]}); err != nil {
				return err
			}
		}
		return nil
	})
	counts = make([]int64, len(parts))
	for _, m := range all {
		for i, rows := range m.Numbers {
			counts[i] += rows
		}
	}
	return rowsOf(all), counts, err
}

// gather sends some rows to the first worker, which gets everyone's. The others do not wait.
func (w *worker) gather(rows spill.RowSet) (spill.RowSet, error) {
	if w.task.Worker > 0 {
		return nil, w.runner.machine.Idle(func() error { return w.send([]int{0}, Message{Rows: rows}) })
	}
	all, err := w.receiveAll(Message{Rows: rows}, func() error { return nil })
	return rowsOf(all), err
}

func rowsOf(messages []Message) (rows spill.RowSet) {
	for _, m := range messages {
		rows = append(rows, m.Rows...)
	}
	return rows
}
