package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/internal/testkit/answer"
)

// tally counts the crowd's queries. Some that are interrupted have ended first, and are answered too.
type tally struct{ answered, interrupted, cutShort atomic.Int64 }

// crowd has the clients send mixed queries, and shows the server's memory meanwhile.
func (b *serveBench) crowd(ctx context.Context, _ *flightClient) error {
	fmt.Printf("\n| %d clients, after | Answered | Cancelled or dropped | Of those, in time | Sessions | Running | Resident set, MiB | Go's heap | Host ledger | Device ledger |\n", b.clients)
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
	var counts tally
	start := time.Now()
	clients, ctx := errgroup.WithContext(ctx)
	for seed := range b.clients {
		m := &member{serveBench: b, random: rand.New(rand.NewPCG(uint64(seed), 0)), counts: &counts}
		clients.Go(func() error { return m.askUntil(ctx, start.Add(b.duration)) })
	}
	report := func() error {
		m, err := b.metrics()
		const mib = 1 << 20
		fmt.Printf("| %.0f s | %d | %d | %d | %.0f | %.0f | %.0f | %.0f | %.0f | %.0f |\n", time.Since(start).Seconds(),
			counts.answered.Load(), counts.interrupted.Load(), counts.cutShort.Load(), m["gqc_sessions"], m["gqc_queries_running"],
			m["process_resident_memory_bytes"]/mib, m["go_gc_heap_live_bytes"]/mib, m[`gqc_memory_bytes{kind="host"}`]/mib, m[`gqc_memory_bytes{kind="device"}`]/mib)
		return err
	}
	const reports = 9
	for i := 0; i < reports && ctx.Err() == nil; i++ {
		clients.Go(report)
		select {
		case <-time.After(b.duration / reports):
		case <-ctx.Done():
		}
	}
	if err := clients.Wait(); err != nil {
		return err
	}
	time.Sleep(time.Second) // for the server to see the connections end
	return report()
}

// member is one client of the crowd.
type member struct {
	*serveBench
	random *rand.Rand
	counts *tally
	client *flightClient
}

func (m *member) askUntil(ctx context.Context, end time.Time) (err error) {
	defer func() {
		if m.client != nil {
			m.client.Close()
		}
	}()
	for err == nil && time.Now().Before(end) {
		if m.client == nil {
			m.client, err = m.connect()
		}
		switch {
		case err != nil:
		case m.random.IntN(10) == 0:
			err = m.interrupt(ctx)
		default:
			err = m.askAny(ctx)
			m.counts.answered.Add(1)
		}
	}
	return err
}

func counting(sql string, count int) knownQuery {
	return knownQuery{sql, answer.Answer{Types: []string{"BIGINT"}, Rows: []string{fmt.Sprint(count)}}}
}

// askAny sends one of TPC-H's queries half of the time. The others are a result of 20 MB, SQL that is never
// the same, a prepared statement and a temporary table. The nations' keys are 0 to 24.
func (m *member) askAny(ctx context.Context) error {
	c, n := m.client, m.random.IntN(26)
	switch m.random.IntN(8) {
	case 0:
		_, err := c.checkSums(ctx, m.medium, c.byFlightSQL)
		return err
	case 1:
		shift := m.random.IntN(1 << 30)
		return c.check(ctx, counting(fmt.Sprintf("SELECT count(*) FROM nation WHERE n_nationkey + %d < %d", shift, shift+n), n), c.byPlainTicket)
	case 2:
		return c.checkPrepared(ctx, counting("SELECT count(*) FROM nation WHERE n_nationkey < ?", n), int64(n))
	case 3:
		if _, err := c.ExecuteUpdate(ctx, fmt.Sprint("CREATE OR REPLACE TEMP TABLE mine AS FROM nation WHERE n_nationkey < ", n)); err != nil {
			return err
		}
		return c.check(ctx, counting("SELECT count(*) FROM mine", n), c.byFlightSQL)
	}
	return c.check(ctx, m.queries[m.random.IntN(len(m.queries))], c.byFlightSQL)
}

func (c *flightClient) checkPrepared(ctx context.Context, q knownQuery, value int64) error {
	statement, err := c.Prepare(ctx, q.sql)
	if err != nil {
		return err
	}
	values := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema([]arrow.Field{{Name: "1", Type: arrow.PrimitiveTypes.Int64}}, nil))
	values.Field(0).(*array.Int64Builder).Append(value)
	statement.SetParameters(values.NewRecordBatch())
	err = c.check(ctx, q, func(ctx context.Context, _ string) (*flight.Reader, error) {
		info, err := statement.Execute(ctx)
		if err != nil {
			return nil, err
		}
		return c.DoGet(ctx, info.Endpoint[0].Ticket)
	})
	return errors.Join(err, statement.Close(ctx))
}

// interrupt starts a query, and a moment later ends its call, cancels its ticket, or drops the connection.
func (m *member) interrupt(ctx context.Context) error {
	c, q, isMedium := m.client, m.queries[m.random.IntN(len(m.queries))], m.random.IntN(3) == 0
	if isMedium {
		q = m.medium
	}
	info, err := c.Execute(ctx, q.sql)
	if err != nil {
		return err
	}
	call, endCall := context.WithCancel(ctx)
	defer endCall()
	ended := make(chan error, 1)
	go func() {
		fetch := func(ctx context.Context, _ string) (*flight.Reader, error) {
			return c.DoGet(ctx, info.Endpoint[0].Ticket)
		}
		if isMedium {
			_, err := c.checkSums(call, q, fetch)
			ended <- err
		} else {
			ended <- c.check(call, q, fetch)
		}
	}()
	time.Sleep(time.Duration(m.random.ExpFloat64() * float64(5*time.Millisecond)))
	switch m.random.IntN(3) {
	case 0:
		endCall()
	case 1:
		_, err = c.CancelFlightInfo(ctx, &flight.CancelFlightInfoRequest{Info: info})
	default:
		m.client = nil
		err = c.Close()
	}
	outcome := <-ended
	m.counts.interrupted.Add(1)
	if wrong, isWrong := errors.AsType[wrongAnswer](outcome); isWrong {
		return wrong
	}
	if outcome != nil {
		m.counts.cutShort.Add(1)
	}
	return err
}
