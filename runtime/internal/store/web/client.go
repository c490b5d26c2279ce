package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Patience is how long a request may move no byte before it counts as cut. Tests shorten it.
var Patience = 30 * time.Second

// NewTransport returns one that keeps a connection for each request in flight, and changes no byte of a body.
// It speaks HTTP/1.1, since HTTP/2 would put all the requests on one connection.
func NewTransport(security *tls.Config) http.RoundTripper {
	const connecting = 10 * time.Second
	return watchdog{&http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connecting}).DialContext,
		TLSClientConfig:     security,
		TLSHandshakeTimeout: connecting,
		MaxIdleConns:        2 * store.MostInFlight,
		MaxIdleConnsPerHost: store.MostInFlight,
		IdleConnTimeout:     time.Minute,
		DisableCompression:  true,
	}}
}

var errSilent = errors.New("the server has stopped answering")

// watchdog ends a request once nothing has been sent or received for too long.
type watchdog struct{ next http.RoundTripper }

func (w watchdog) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	timer := time.AfterFunc(Patience, func() { cancel(errSilent) })
	end := func() {
		timer.Stop()
		cancel(nil)
	}
	request = request.WithContext(ctx)
	if request.Body != nil && request.Body != http.NoBody {
		request.Body = &watchedBody{ReadCloser: request.Body, timer: timer, end: func() {}}
	}
	response, err := w.next.RoundTrip(request)
	if err != nil {
		end()
		return nil, err
	}
	response.Body = &watchedBody{ReadCloser: response.Body, timer: timer, end: end}
	return response, nil
}

type watchedBody struct {
	io.ReadCloser
	timer *time.Timer
	end   func()
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(Patience)
	return b.ReadCloser.Read(p)
}

func (b *watchedBody) Close() error {
	defer b.end()
	return b.ReadCloser.Close()
}

// TransportError takes the URL out of the error of a request that got no answer, and says whether to try again.
func TransportError(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, isNotTLS := errors.AsType[tls.RecordHeaderError](err)
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	if isUntrusted || isNotTLS || errors.Is(err, http.ErrSchemeMismatch) || isLookup && lookup.IsNotFound {
		return err
	}
	operation, isNetwork := errors.AsType[*net.OpError](err)
	if !isNetwork && !errors.Is(err, errSilent) { // its text may quote the response, which may quote the request
		err = errors.New("the connection was cut, or the answer was no HTTP")
	}
	return &store.TransientError{Err: err, Unreachable: isNetwork && operation.Op == "dial" || errors.Is(err, errSilent)}
}

// StatusError is the error for a response that refuses a request. code is the server's own word for why, if it has one.
// Nothing else that the server said is in it, since servers quote credentials.
func StatusError(response *http.Response, code string) error {
	status := response.StatusCode
	answer := strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
	if code != "" {
		answer = fmt.Sprintf("%d %s", status, code)
	}
	switch status {
	case http.StatusNotFound, http.StatusGone:
		return fmt.Errorf("%w (%s)", fs.ErrNotExist, answer)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%w (%s)", fs.ErrPermission, answer)
	case http.StatusPreconditionFailed:
		return store.ErrReplaced
	}
	err := fmt.Errorf("the server answered %s", answer)
	mayPass := status >= 500 && status != http.StatusNotImplemented
	if !mayPass && status != http.StatusTooManyRequests && status != http.StatusRequestTimeout {
		return err
	}
	seconds, _ := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32)
	return &store.TransientError{Err: err, After: time.Duration(seconds) * time.Second}
}

// RangeHeader asks for a range.
func RangeHeader(r store.Range) string { return fmt.Sprintf("bytes=%d-%d", r.Offset, r.End()-1) }

// ParseRange reads a Content-Range.
func ParseRange(header string) (start, total int64, ok bool) {
	var last int64
	_, err := fmt.Sscanf(header, "bytes %d-%d/%d", &start, &last, &total)
	return start, total, err == nil && 0 <= start && start <= last && last < total
}

// ErrWrongRange is for a response that has other bytes than were asked for.
var ErrWrongRange = errors.New("the server sent another range than was asked for")
