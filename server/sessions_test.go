package server

import (
	"maps"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc/codes"
)

func (f *fixture) disconnect(c *client) {
	before := f.metrics.connections.Load()
	must(f.t, c.Close())
	eventually(func() bool { return f.metrics.connections.Load() < before })
}

func TestEachConnectionHasASessionThatEndsWithIt(t *testing.T) {
	f := start(t, Options{})
	a, b := f.connect(), f.connect()
	b.expect("CREATE VIEW mine AS SELECT 'b'", "")
	before := f.db.Engine().Status().HostBytes
	a.expect("CREATE TEMP TABLE mine AS SELECT i::VARCHAR FROM range(100000) t(i)", "100000")
	a.expect("SET max_execution_time = 1", "")
	a.refuses(never, codes.DeadlineExceeded, "1ms")
	a.expect("RESET max_execution_time", "")
	a.expect("SELECT count(*) FROM mine", "100000")
	b.expect("FROM mine", "b")
	_, err := a.Execute(a.ctx, "FROM mine") // a ticket that is never used
	must(t, err)

	held := f.db.Engine().Status().HostBytes
	f.disconnect(a)
	f.awaitIdle()
	if after := f.db.Engine().Status().HostBytes; after-before > (held-before)/10 || f.sessions.count() != 1 || f.tickets.anySince(time.Time{}) {
		t.Errorf("%d sessions, and %d bytes of %d, are left", f.sessions.count(), after-before, held-before)
	}
	_, err = b.CloseSession(b.ctx, &flight.CloseSessionRequest{})
	must(t, err)
	b.refuses("FROM mine", codes.InvalidArgument, "mine")
}

func TestASessionWhoseKeyIsShownOutlastsItsConnection(t *testing.T) {
	f := start(t, Options{})
	cookies := flight.CreateClientMiddleware(flight.NewCookieMiddleware())
	first := f.connect(cookies)
	first.expect("CREATE VIEW kept AS SELECT 42", "")
	f.disconnect(first)
	f.sessions.expire(time.Now())
	second := f.connect(cookies)
	second.expect("FROM kept", "42")
	f.disconnect(second)
	f.sessions.expire(time.Now().Add(time.Hour))
	f.connect(cookies).refuses("SELECT 1", codes.FailedPrecondition, "the session has ended")
}

func TestAPasswordIsExchangedForASessionsKey(t *testing.T) {
	f := start(t, Options{})
	a, b := f.connect(), f.connect()
	_, err := a.Client.Client.AuthenticateBasicToken(t.Context(), testToken, "wrong")
	wantStatus(t, err, codes.Unauthenticated, "token")
	a.ctx, err = a.Client.Client.AuthenticateBasicToken(t.Context(), "anyone", testToken)
	must(t, err)
	a.expect("CREATE VIEW shared AS SELECT 42", "")
	b.refuses("FROM shared", codes.InvalidArgument, "shared")
	b.ctx = a.ctx
	b.expect("FROM shared", "42")
	_, err = b.CloseSession(b.ctx, &flight.CloseSessionRequest{})
	must(t, err)
	a.refuses("SELECT 1", codes.Unauthenticated, "a session that has ended")
}

func TestSessionsHaveALimit(t *testing.T) {
	f := start(t, Options{MaxSessions: 2})
	a, b, c := f.connect(flight.CreateClientMiddleware(flight.NewCookieMiddleware())), f.connect(), f.connect()
	a.expect("CREATE VIEW v AS SELECT 1", "")
	b.expect("CREATE VIEW v AS SELECT 2", "")
	c.refuses("SELECT 3", codes.ResourceExhausted, "--max-sessions")
	f.disconnect(a) // its session would have been kept
	c.expect("SELECT 3", "3")
	b.expect("FROM v", "2")
}

func TestWhatASessionKeepsIsBounded(t *testing.T) {
	f := start(t, Options{})
	c := f.connect()
	oldest, err := c.Execute(c.ctx, "SELECT 1")
	must(t, err)
	for range mostWaitingTickets {
		_, err := c.Execute(c.ctx, "SELECT 1")
		must(t, err)
	}
	_, err = c.fetch(oldest, nil)
	wantStatus(t, err, codes.NotFound, "dropped")
	first := c.prepare("SELECT 1")
	for range mostPrepared - 1 {
		c.prepare("SELECT 1")
	}
	_, err = c.Prepare(c.ctx, "SELECT 1")
	wantStatus(t, err, codes.ResourceExhausted, "close some")
	must(t, first.Close(c.ctx))
	c.prepare("SELECT 1")
}

func TestSessionOptionsAreSettings(t *testing.T) {
	c := start(t, Options{}).connect()
	c.expect("SET executor = streaming", "")
	options, err := flight.NewSessionOptionValues(map[string]any{
		"Max_Execution_Time": int64(60000), "executor": nil, "catalog": "x", "device": "cpu'; CREATE VIEW v AS SELECT '1",
	})
	must(t, err)
	set, err := c.SetSessionOptions(c.ctx, &flight.SetSessionOptionsRequest{SessionOptions: options})
	must(t, err)
	if refused := set.Errors; len(refused) != 2 || refused["catalog"].Value != flight.SetSessionOptionsResultErrorInvalidName || refused["device"].Value != flight.SetSessionOptionsResultErrorInvalidValue {
		t.Errorf("it refused %v", refused)
	}
	now, err := c.GetSessionOptions(c.ctx, &flight.GetSessionOptionsRequest{})
	must(t, err)
	got := map[string]string{}
	for name, value := range now.SessionOptions {
		got[name] = value.GetStringValue()
	}
	if !maps.Equal(got, map[string]string{"max_execution_time": "60000"}) {
		t.Errorf("the settings are %v", got)
	}
	c.expect("SHOW TABLES", "people")
}

func TestSessionsShareNoPlanAcrossTimeZones(t *testing.T) {
	f := start(t, Options{})
	const sql = "SELECT (TIMESTAMPTZ '2024-01-01 20:00:00+00')::DATE"
	cookies := flight.CreateClientMiddleware(flight.NewCookieMiddleware())
	tokyo := f.connect(cookies)
	tokyo.expect("SET TimeZone = 'Asia/Tokyo'", "")
	tokyo.expect(sql, "2024-01-02")
	f.disconnect(tokyo)
	f.connect().expect(sql, "2024-01-01")
	f.connect(cookies).expect(sql, "2024-01-02")
}
