package s3test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

// Fault is what a proxy does to a request. The zero Fault passes it on.
type Fault struct {
	Delay time.Duration
	// Status, if set, is the answer, and the server hears nothing. Code is S3's word for it.
	Status int
	Code   string
	// Drop closes the connection before the server hears the request, and Lose once it has done the work.
	Drop, Lose bool
	// Cut closes it halfway through the response's body.
	Cut bool
}

// Unreliable returns a rule that spoils one request in so many, in each of five ways in turn.
func Unreliable(every int64) func(*http.Request) Fault {
	faults := []Fault{{Status: 503, Code: "SlowDown"}, {Cut: true}, {Status: 500, Code: "InternalError"}, {Drop: true}, {Lose: true}}
	var count atomic.Int64
	return func(*http.Request) Fault {
		n := count.Add(1)
		if n%every != 0 {
			return Fault{}
		}
		return faults[n/every%int64(len(faults))]
	}
}

// Traffic is what has passed a proxy.
type Traffic struct {
	// Requests has the method and the URL of each.
	Requests []string
	// Bytes counts those of the responses' bodies.
	Bytes                int64
	MostInFlight, Faults int
}

// Proxy is a server on loopback that passes requests on to another.
type Proxy struct {
	*httptest.Server
	target    *url.URL
	transport *http.Transport

	mu       sync.Mutex
	rule     func(*http.Request) Fault
	traffic  Traffic
	inFlight int
}

// NewProxy starts one.
func NewProxy(target string) *Proxy {
	p := &Proxy{transport: &http.Transport{MaxIdleConnsPerHost: 256, DisableCompression: true}}
	p.target, _ = url.Parse(target) // a server's own
	p.Server = httptest.NewServer(p)
	return p
}

// SetRule decides the fault of each later request. The rule is called side by side, and may wait or be nil.
func (p *Proxy) SetRule(rule func(*http.Request) Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rule = rule
}

// Take returns the traffic since it was last called.
func (p *Proxy) Take() (traffic Traffic) {
	p.update(func() { traffic, p.traffic = p.traffic, Traffic{} })
	return traffic
}

func (p *Proxy) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var rule func(*http.Request) Fault
	p.update(func() {
		rule = p.rule
		p.inFlight++
		p.traffic.MostInFlight = max(p.traffic.MostInFlight, p.inFlight)
		p.traffic.Requests = append(p.traffic.Requests, r.Method+" "+r.URL.RequestURI())
	})
	defer p.update(func() { p.inFlight-- })
	var fault Fault
	if rule != nil {
		fault = rule(r)
	}
	time.Sleep(fault.Delay)
	if fault != (Fault{Delay: fault.Delay}) {
		p.update(func() { p.traffic.Faults++ })
	}
	switch {
	case fault.Drop:
		panic(http.ErrAbortHandler)
	case fault.Status != 0:
		_, _ = io.Copy(io.Discard, r.Body)
		w.WriteHeader(fault.Status)
		// As servers do, it quotes what it was sent.
		_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message></Error>", fault.Code, r.Header.Get("Authorization"))
	default:
		p.forward(w, r, fault)
	}
}

// forward keeps the request's Host, which its signature covers.
func (p *Proxy) forward(w http.ResponseWriter, r *http.Request, fault Fault) {
	out := r.Clone(r.Context())
	out.URL.Scheme, out.URL.Host, out.RequestURI = p.target.Scheme, p.target.Host, ""
	response, err := p.transport.RoundTrip(out)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer func() { _ = response.Body.Close() }()
	if fault.Lose {
		_, _ = io.Copy(io.Discard, response.Body)
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.StatusCode)
	body := io.Reader(response.Body)
	if fault.Cut {
		body = io.LimitReader(body, max(response.ContentLength, 0)/2)
	}
	_, err = io.Copy(countingWriter{w, p}, body)
	if fault.Cut || err != nil {
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
}

type countingWriter struct {
	w     io.Writer
	proxy *Proxy
}

func (c countingWriter) Write(p []byte) (int, error) {
	c.proxy.update(func() { c.proxy.traffic.Bytes += int64(len(p)) })
	return c.w.Write(p)
}
