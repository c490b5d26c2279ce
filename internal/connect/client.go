package connect

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/gqc-dev/gqc/runtime"
)

// Client is one session of a server. One goroutine at a time may use it.
type Client struct {
	address Address
	flight  flight.Client
	// authorization has the token at first, and the session's key once the server has given one.
	authorization string
	hasKey        bool
}

// Dial connects when the first statement is run. With no authorities, it trusts the system's.
func Dial(address Address, token string, authorities *x509.CertPool) (*Client, error) {
	security := insecure.NewCredentials()
	if address.HasTLS {
		security = credentials.NewTLS(&tls.Config{RootCAs: authorities})
	}
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(security), grpc.WithIdleTimeout(0), grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: time.Minute}),
	}
	if IsLoopback(address.HostAndPort) {
		options = append(options, grpc.WithNoProxy())
	}
	connection, err := flight.NewClientWithMiddleware("passthrough:///"+address.HostAndPort, nil, nil, options...)
	if err != nil {
		return nil, err
	}
	return &Client{address: address, flight: connection, authorization: "Bearer " + token}, nil
}

func (c *Client) authorized(ctx context.Context) context.Context {
	return metadata.AppendToOutgoingContext(ctx, "authorization", c.authorization)
}

// Close ends the session.
func (c *Client) Close() error {
	if c.hasKey { // so the session would outlast the connection
		ctx, cancel := context.WithTimeout(c.authorized(context.Background()), 2*time.Second)
		defer cancel()
		_, _ = c.flight.CloseSession(ctx, &flight.CloseSessionRequest{}) // the server ends it later, if it is still there
	}
	return c.flight.Close()
}

func (c *Client) explain(ctx context.Context, err error, trailer metadata.MD) error {
	failure, isStatus := status.FromError(err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !isStatus:
		return fmt.Errorf("%s: %w", c.address, err)
	case failure.Code() == codes.Unavailable || failure.Code() == codes.Unauthenticated:
		return fmt.Errorf("%s: %s", c.address, failure.Message())
	}
	return refusalOf(failure.Message(), trailer)
}

// Result is a statement's, as it arrives. It must be read once, by the method that suits the request, or its context ended.
type Result struct {
	Columns []runtime.Column
	// Stats is set once all of the result has been read.
	Stats *runtime.Stats

	next func() (reply, error)
}

// Run sends a statement, and waits for its columns.
func (c *Client) Run(ctx context.Context, request Request) (*Result, error) {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(request); err != nil {
		return nil, err
	}
	stream, err := c.flight.DoAction(c.authorized(ctx), &flight.Action{Type: Action, Body: body.Bytes()})
	if err != nil {
		return nil, c.explain(ctx, err, nil)
	}
	replies := gob.NewDecoder(&joinedResults{stream: stream})
	result := &Result{next: func() (r reply, err error) {
		if err := replies.Decode(&r); err != nil {
			return r, c.explain(ctx, err, stream.Trailer())
		}
		if r.Stats == nil {
			return r, nil
		}
		if _, err := stream.Recv(); !errors.Is(err, io.EOF) {
			return r, c.explain(ctx, cmp.Or(err, errors.New("the answer goes on past its end")), nil)
		}
		return r, nil
	}}
	first, err := result.next()
	if headers, _ := stream.Header(); len(headers["authorization"]) > 0 {
		c.authorization, c.hasKey = headers["authorization"][0], true
	}
	result.Columns = first.Columns
	return result, err
}

// joinedResults reads the bodies of an action's results as one stream.
type joinedResults struct {
	stream flight.FlightService_DoActionClient
	rest   []byte
}

func (j *joinedResults) Read(p []byte) (int, error) {
	for len(j.rest) == 0 {
		result, err := j.stream.Recv()
		if err != nil {
			return 0, err
		}
		j.rest = result.Body
	}
	n := copy(p, j.rest)
	j.rest = j.rest[n:]
	return n, nil
}

// CopyTo is for a request with a Format.
func (r *Result) CopyTo(w io.Writer) error {
	for r.Stats == nil {
		next, err := r.next()
		if err == nil && len(next.Bytes) > 0 {
			_, err = w.Write(next.Bytes)
		}
		if err != nil {
			return err
		}
		r.Stats = next.Stats
	}
	return nil
}

// Rows is for a request with no Format, and gives what TextRows would.
func (r *Result) Rows() iter.Seq2[TextRow, error] {
	return func(yield func(TextRow, error) bool) {
		var count int64
		for r.Stats == nil {
			next, err := r.next()
			if err != nil {
				yield(nil, err)
				return
			}
			r.Stats = next.Stats
			if next.Row == nil {
				continue
			}
			count++
			if !yield(next.Row, nil) {
				return
			}
		}
		for count < r.Stats.Rows && yield(nil, nil) {
			count++
		}
	}
}
