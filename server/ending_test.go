package server

import (
	"context"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func (c *client) cancel(info *flight.FlightInfo) flight.CancelStatus {
	c.t.Helper()
	result, err := c.CancelFlightInfo(c.ctx, &flight.CancelFlightInfoRequest{Info: info})
	must(c.t, err)
	return result.Status
}

func TestCancelling(t *testing.T) {
	f := start(t, Options{})
	c, other := f.connect(), f.connect()

	waiting, err := c.Execute(c.ctx, never)
	must(t, err)
	if first, second := c.cancel(waiting), c.cancel(waiting); first != flight.CancelStatusCancelled || second != flight.CancelStatusNotCancellable {
		t.Errorf("%s, and then %s", first, second)
	}
	_, err = c.fetch(waiting, nil)
	wantStatus(t, err, codes.NotFound, "cancelled")

	running, reader := c.begin(endless)
	other.cancel(running)
	_, err = drain(reader)
	wantStatus(t, err, codes.Canceled, "")
	f.awaitIdle()

	ctx, giveUp := context.WithCancel(c.ctx)
	go func() {
		eventually(func() bool { return f.metrics.running.Load() > 0 })
		giveUp()
	}()
	(&client{c.Client, t, ctx}).refuses(never, codes.Canceled, "")
	f.awaitIdle()
	c.expect("SELECT 1", "1")
}

func TestAQueryHasATimeLimit(t *testing.T) {
	f := start(t, Options{QueryTimeout: 50 * time.Millisecond})
	c := f.connect()
	c.refuses(never, codes.DeadlineExceeded, "the server's limit of 50ms")
	_, err := c.ExecuteUpdate(c.ctx, "CREATE TEMP TABLE t AS "+never)
	wantStatus(t, err, codes.DeadlineExceeded, "the server's limit of 50ms")
	f.awaitIdle()
}

// sorted holds memory for as long as its rows are being sent.
const sorted = "SELECT i, repeat('x', 1000) || i FROM (FROM range(200000) t(i) ORDER BY i % 1000, i)"

func TestAClientThatHasGoneFreesItsQuery(t *testing.T) {
	f := start(t, Options{})
	gone := f.connect()
	gone.begin(sorted)
	f.connect().expect("SELECT count(*) FROM range(1000)", "1000") // which does not wait for it
	if f.db.Engine().Status().HostBytes == 0 {
		t.Fatal("the query holds nothing")
	}
	f.disconnect(gone)
	f.awaitIdle()
	if held := f.db.Engine().Status().HostBytes; held != 0 {
		t.Errorf("%d bytes are still held", held)
	}
}

func TestAClientThatTakesNoRowsLosesItsQuery(t *testing.T) {
	f := start(t, Options{ClientTimeout: 300 * time.Millisecond})
	var slow *client
	var stream flight.FlightService_DoGetClient
	eventually(func() bool { // a busy machine may take longer than that to connect
		var err error
		slow = f.connect()
		stream, err = slow.Client.Client.DoGet(slow.ctx, &flight.Ticket{Ticket: []byte(endless)})
		if err == nil {
			_, err = stream.Recv()
		}
		return err == nil
	})
	f.awaitIdle()
	if held := f.db.Engine().Status().HostBytes; held != 0 {
		t.Errorf("%d bytes are still held", held)
	}
	var err error
	for err == nil {
		_, err = stream.Recv()
	}
	wantStatus(t, err, codes.DeadlineExceeded, "took no rows")
}

func TestStoppingLetsQueriesFinish(t *testing.T) {
	f := start(t, Options{DrainTimeout: time.Hour})
	c := f.connect()
	_, reader := c.begin(sorted)
	first := reader.RecordBatch().NumRows()
	ticket, err := c.Execute(c.ctx, "SELECT 42")
	must(t, err)
	f.stop()
	eventually(f.draining.Load)
	c.refuses("SELECT 1", codes.Unavailable, "stopping")
	if got, err := c.fetch(ticket, nil); got != "42" {
		t.Errorf("the ticket gives %q, %v", got, err)
	}
	if rest, err := drain(reader); first+rest != 200000 || err != nil {
		t.Errorf("%d rows, %v", first+rest, err)
	}
	must(t, f.wait())
}

func TestStoppingDoesNotWaitForEver(t *testing.T) {
	f := start(t, Options{DrainTimeout: time.Millisecond})
	_, reader := f.connect().begin(endless)
	f.stop()
	must(t, f.wait())
	if _, err := drain(reader); err == nil || f.sessions.count() > 0 {
		t.Errorf("a result that was cut short ends with %v, and %d sessions are left", err, f.sessions.count())
	}
}

func TestACallWhoseRequestNeverComesIsEnded(t *testing.T) {
	f := start(t, Options{QueryTimeout: time.Millisecond, ClientTimeout: 200 * time.Millisecond})
	eventually(func() bool { // a busy machine may take longer than that to connect
		c := f.connect()
		stream, err := c.Client.Client.DoPut(c.ctx)
		if err == nil {
			_, err = stream.Recv()
		}
		return status.Code(err) == codes.DeadlineExceeded
	})
}
