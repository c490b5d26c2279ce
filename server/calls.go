package server

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime"
)

func (s *Server) interceptUnary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (response any, err error) {
	if info.FullMethod == grpc_health_v1.Health_Check_FullMethodName {
		return handle(ctx, request)
	}
	err = s.call(ctx, info.FullMethod, func(ctx context.Context) (err error) {
		response, err = handle(ctx, request)
		return err
	})
	return response, err
}

func (s *Server) interceptStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	return s.call(stream.Context(), info.FullMethod, func(ctx context.Context) error { return handle(service, streamIn{stream, ctx}) })
}

// streamIn is a stream with another context.
type streamIn struct {
	grpc.ServerStream
	ctx context.Context
}

func (s streamIn) Context() context.Context { return s.ctx }

type sessionKey struct{}

func sessionOf(ctx context.Context) *session { return ctx.Value(sessionKey{}).(*session) }

// call handles one in its session, and returns its status.
func (s *Server) call(ctx context.Context, method string, handle func(context.Context) error) error {
	err := guard.Run(func() error {
		shown, isLetIn := ctx.Value(admissionKey{}).(admission)
		if !isLetIn {
			return errNoToken
		}
		if strings.HasSuffix(method, "/Handshake") { // which starts a session of its own
			return handle(ctx)
		}
		joined, err := s.sessions.enter(connectionOf(ctx), shown.key)
		if err != nil {
			return err
		}
		defer s.sessions.leave(joined)
		return handle(context.WithValue(ctx, sessionKey{}, joined))
	})
	outcome := s.statusOf(err)
	s.metrics.countRequest(outcome.Code())
	return outcome.Err()
}

var codesOfErrors = []struct {
	err  error
	code codes.Code
}{
	{context.Canceled, codes.Canceled},
	{context.DeadlineExceeded, codes.DeadlineExceeded},
	{fs.ErrPermission, codes.PermissionDenied},
	{runtime.ErrParameter, codes.InvalidArgument},
	{runtime.ErrMemoryLimit, codes.ResourceExhausted},
	{runtime.ErrDamagedFile, codes.DataLoss},
	{runtime.ErrDeviceFault, codes.Unavailable},
	{runtime.ErrClosed, codes.Unavailable},
}

// longestMessage leaves room, when it is escaped, in the 8 KiB of headers that gRPC's C library takes.
const longestMessage = 2000

// statusOf is all that a client learns of an error. A stack goes only to the log.
func (s *Server) statusOf(err error) *status.Status {
	if err == nil {
		return nil
	}
	message, code := localpath.Mask(err.Error()), codeOf(err)
	if known, isStatus := status.FromError(err); isStatus {
		message, code = known.Message(), known.Code()
	}
	if strings.Contains(message, guard.Prefix) && strings.Contains(message, "\ngoroutine ") {
		s.log.Error(message)
		message, code = "internal error; the server's log has more", codes.Internal
	}
	if len(message) > longestMessage {
		message = message[:longestMessage] + "…"
	}
	return status.New(code, strings.ToValidUTF8(message, "?"))
}

func codeOf(err error) codes.Code {
	for _, known := range codesOfErrors {
		if errors.Is(err, known.err) {
			return known.code
		}
	}
	if _, isInSQL := errors.AsType[frontend.Diagnostic](err); isInSQL {
		return codes.InvalidArgument
	}
	return codes.Unknown
}
