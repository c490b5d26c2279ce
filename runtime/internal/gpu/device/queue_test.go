package device

import (
	"context"
	"errors"
	"testing"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

func expectError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheFirstErrorSticksAndNoLaterWorkIsQueued(t *testing.T) {
	b := newBench(t, mib)
	q := b.queue(t, Urgent)
	first := errors.New("first")
	b.device.zeroErr = first
	buffer := q.AllocZeroed(8)
	b.device.zeroErr = nil

	q.Fail(errors.New("second"))
	q.Zero(buffer, 8)
	q.UploadTo(buffer, []byte("small"))
	q.WriteBytes(buffer, []byte("ring"))
	q.Launch(&Kernel{}, 1, []uint64{0})
	expect(t, "a buffer after the error", q.Alloc(8), 0)
	expectError(t, q.Download(make([]byte, 8), buffer), first)
	expectError(t, q.Wait(), first)
	expectError(t, q.Wait(), first)
	expect(t, "work that was queued", len(b.device.streams[0].work)+b.device.launches, 0)
	expect(t, "launches counted", b.client.Launches.Load(), 0)
}

func TestAFailedQueueStillWaitsForItsEarlierWork(t *testing.T) {
	for _, priority := range []Priority{Background, Urgent} {
		b := newBench(t, mib)
		q := b.queue(t, priority)
		q.AllocZeroed(8)
		failure := errors.New("failure")
		q.Fail(failure)
		expectError(t, q.Wait(), failure)
		expect(t, "work done", b.device.streams[0].done, 1)
	}
}

func TestAKernelThatCannotBeFoundFailsTheQueue(t *testing.T) {
	b := newBench(t, mib)
	missing := errors.New("missing")
	b.client.Builtin = func(string, string) (*Kernel, error) { return nil, missing }
	q := b.queue(t, Urgent)
	q.LaunchOver("a.cu", "a", 1, nil)
	q.Launch(q.Builtin("a.cu", "a"), 1, nil)
	expectError(t, q.Wait(), missing)
}

func TestAFreedBufferComesBackOnlyAfterAWait(t *testing.T) {
	b := newBench(t, mib)
	q := b.queue(t, Urgent)
	const charged = 100 + overread
	first := q.Alloc(100)
	q.Free(first, first, 0)
	expect(t, "retired bytes", q.RetiredBytes(), charged)
	if q.Alloc(100) == first {
		t.Error("a buffer was used again while work could still be using it")
	}
	expect(t, "charged before the wait", b.client.Account.Used(), 2*charged)
	must(t, q.Wait())
	expect(t, "charged after it", b.client.Account.Used(), charged)
	expect(t, "the next buffer", q.Alloc(100), first)
}

func TestAQueueAtItsLimitWaitsForItsFreedBuffersBeforeItFails(t *testing.T) {
	b := newBench(t, 1000)
	q := b.queue(t, Urgent)
	q.Free(q.AllocZeroed(600))
	expect(t, "waits while there is room", b.device.waits, 0)
	q.Alloc(600)
	must(t, q.Err())
	expect(t, "waits", b.device.waits, 1)
	q.Alloc(600)
	expectError(t, q.Wait(), memory.ErrLimit)
}

func TestAnUrgentQueueWaitsOnlyIfItHasWork(t *testing.T) {
	b := newBench(t, mib)
	q := b.queue(t, Urgent)
	buffer := q.Alloc(8)
	for i, work := range []func(){
		func() { q.Zero(buffer, 8) },
		func() { q.UploadTo(buffer, []byte("small")) },
		func() { q.WriteBytes(buffer, []byte("ring")) },
		func() { q.Launch(&Kernel{}, 1, []uint64{0}) },
	} {
		work()
		must(t, q.Wait())
		must(t, q.Wait())
		expect(t, "waits", b.device.waits, i+1)
	}
}

func TestAFullDeviceIsAMemoryLimitAndChargesNothing(t *testing.T) {
	b := newBench(t, 1<<30)
	q := b.queue(t, Urgent)
	q.Alloc(100 * mib)
	expectError(t, q.Wait(), memory.ErrLimit)
	expect(t, "charged", b.client.Account.Used(), 0)
}

func TestClosingAQueueReturnsItsBuffersAndItsStream(t *testing.T) {
	b := newBench(t, mib)
	for range 3 {
		q, err := b.client.NewQueue(Background)
		must(t, err)
		must(t, q.Err())
		q.Alloc(1000)
		write(q, 10) // which leaves it holding a block
		q.Fail(errors.New("failure"))
		q.Close()
		expect(t, "charged", b.client.Account.Used(), 0)
	}
	expect(t, "streams made", len(b.device.streams), 1)
}

func TestADetachedBufferOutlivesItsQueue(t *testing.T) {
	b := newBench(t, mib)
	q, err := b.client.NewQueue(Urgent)
	must(t, err)
	keeper := b.memory.Open()
	kept := q.Detach(keeper, q.Alloc(100), 0)
	q.Close()
	if len(kept) != 1 {
		t.Fatalf("detached %v", kept)
	}
	expect(t, "charged to the keeper", keeper.Used(), kept[0].Size)
	if b.queue(t, Urgent).Alloc(100) == kept[0].Start {
		t.Error("the buffer was handed out again")
	}
	b.client.Pool.Free(kept[0])
}

func TestAReservationPaysUntilItRunsOut(t *testing.T) {
	b := newBench(t, mib)
	q := b.queue(t, Background)
	reservation, err := b.client.Reserve(1000)
	must(t, err)
	q.SpendFrom(reservation)
	q.Alloc(600 - overread)
	expect(t, "charged within the reservation", b.client.Account.Used(), 1000)
	q.Alloc(600 - overread)
	expect(t, "charged beyond it", b.client.Account.Used(), 1200)
	reservation.Release()
	expect(t, "charged after its release", b.client.Account.Used(), 1200)
	_, err = b.client.Reserve(mib)
	expectError(t, err, memory.ErrLimit)
}

func TestSmallUploadsKeepTheirBytesUntilTheyAreCopied(t *testing.T) {
	b := newBench(t, mib)
	q := b.queue(t, Urgent)
	const each = 1000
	data := randomBytes(50 * each) // more than a stream's own pinned memory
	buffer := Extent{q.Alloc(int64(len(data))), int64(len(data))}
	for at := 0; at < len(data); at += each {
		q.UploadTo(At(buffer.Start, int64(at)), data[at:at+each])
	}
	expectOnDevice(t, q, buffer, data)
}

func TestACancelledQueryDoesNotCancelTheNextOnItsStream(t *testing.T) {
	q := newBench(t, mib).queue(t, Urgent)
	ctx, cancel := context.WithCancel(t.Context())
	release := q.CancelWith(ctx)
	cancel()
	release()
	expect(t, "the flag of the cancelled query", q.stream.cancelled.Load(), 1)
	defer q.CancelWith(t.Context())()
	expect(t, "the flag of the next", q.stream.cancelled.Load(), 0)
}
