package server

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"

	"github.com/gqc-dev/gqc"
)

// Server answers for one Context, which stays its caller's to close.
type Server struct {
	db      *gqc.Context
	options Options
	token   digest
	log     *slog.Logger

	sessions *sessions
	tickets  *tickets
	metrics  metrics

	draining atomic.Bool
	// busy counts the statements that are being planned or run.
	busy atomic.Int64
	// senders has the goroutines that run queries, which may outlast their calls for a moment.
	senders sync.WaitGroup
}

// New logs to the engine's Logger.
func New(db *gqc.Context, options Options) (*Server, error) {
	if err := options.resolve(); err != nil {
		return nil, err
	}
	s := &Server{db: db, options: options, token: sha256.Sum256([]byte(options.Token)), log: db.Engine().Options().Logger, tickets: newTickets()}
	s.sessions = newSessions(db, s.tickets, options)
	return s, nil
}

// Listen opens a TCP address, unless the options are not safe for it.
func (s *Server) Listen(address string) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, err
	}
	if err := s.options.checkAddress(address); err != nil {
		return nil, err
	}
	return net.Listen("tcp", address)
}

func (s *Server) checkListener(listener net.Listener) error {
	address := listener.Addr()
	if address.Network() == "unix" {
		return nil
	}
	return s.options.checkAddress(address.String())
}

// Serve answers until the context ends, then lets the running queries finish, and returns nil. It closes the listener.
//
// After a fault of a GPU it drains too, and returns a runtime.ErrDeviceFault. CUDA gives a GPU back only to a new
// process, so the program should then exit. A Server serves once.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer listener.Close()
	if err := s.checkListener(listener); err != nil {
		return err
	}
	rpc := s.newGRPC()
	failed := make(chan error, 1)
	go func() { failed <- rpc.Serve(&connections{Listener: listener, server: s}) }()
	err := s.watch(ctx, failed)
	s.drain(rpc)
	s.sessions.endAll()
	return err
}

func (s *Server) newGRPC() *grpc.Server {
	const mostCallsOfAConnection, mostHeaderBytes = 128, 64 << 10
	patience := s.options.ClientTimeout
	options := []grpc.ServerOption{
		grpc.InTapHandle(s.authenticate),
		grpc.UnaryInterceptor(s.interceptUnary),
		grpc.StreamInterceptor(s.interceptStream),
		grpc.ForceServerCodecV2(newCodec()),
		grpc.MaxRecvMsgSize(int(s.options.MaxRequestBytes)),
		grpc.MaxHeaderListSize(mostHeaderBytes),
		grpc.MaxConcurrentStreams(mostCallsOfAConnection),
		grpc.ConnectionTimeout(10 * time.Second), // stopping waits for those that are being opened
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: patience / 2, Timeout: max(patience/2, 10*time.Second)}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
		grpc.WaitForHandlers(true),
		// A new goroutine would grow its stack for each call, and a window that adapts would send a ping with each.
		grpc.NumStreamWorkers(uint32(runtime.GOMAXPROCS(0))),
		grpc.StaticStreamWindowSize(1 << 20),
		grpc.StaticConnWindowSize(4 << 20),
		grpc.WriteBufferSize(256 << 10),
	}
	if s.options.TLS != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(s.options.TLS)))
	}
	rpc := grpc.NewServer(options...)
	flight.RegisterFlightServiceServer(rpc, newService(s))
	grpc_health_v1.RegisterHealthServer(rpc, health{server: s})
	return rpc
}

// watch ends the sessions whose time is up, until there is a reason to stop.
func (s *Server) watch(ctx context.Context, failed <-chan error) error {
	tick := time.NewTicker(250 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case err := <-failed:
			return err
		case now := <-tick.C:
			s.sessions.expire(now)
			if fault := s.db.Engine().Status().Fault; fault != nil {
				return fmt.Errorf("the server has stopped, since only a new process gets its GPU back: %w", fault)
			}
		}
	}
}

// drain goes on taking calls at first, since a client that has just been given a ticket needs another to get its rows.
func (s *Server) drain(rpc *grpc.Server) {
	const timeToUseATicket = 2 * time.Second
	s.draining.Store(true)
	deadline := time.Now().Add(s.options.DrainTimeout)
	for time.Now().Before(deadline) && (s.busy.Load() > 0 || s.tickets.anySince(time.Now().Add(-timeToUseATicket))) {
		time.Sleep(10 * time.Millisecond)
	}
	impatience := time.AfterFunc(time.Until(deadline), rpc.Stop)
	defer impatience.Stop()
	rpc.GracefulStop()
	s.senders.Wait()
}

var errDraining = status.Error(codes.Unavailable, "the server is stopping")

// admit is begin for a new statement, which a server that is draining refuses.
func (s *Server) admit(ctx context.Context) (_ context.Context, end func(), err error) {
	ctx, end = s.begin(ctx)
	if s.draining.Load() {
		end()
		return nil, nil, errDraining
	}
	return ctx, end, nil
}

// begin starts work that has a time limit, and that draining waits for.
func (s *Server) begin(ctx context.Context) (_ context.Context, end func()) {
	s.busy.Add(1)
	ctx, cancel := context.WithTimeoutCause(ctx, s.options.QueryTimeout, timeoutError(s.options.QueryTimeout))
	return ctx, func() {
		cancel()
		s.busy.Add(-1)
	}
}

type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("the statement took longer than the server's limit of %s", time.Duration(e))
}

func (timeoutError) Unwrap() error { return context.DeadlineExceeded }
