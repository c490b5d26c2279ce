package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"
)

// digest stands for a secret wherever one is compared or looked up, so that the time taken tells nothing of it.
type digest [sha256.Size]byte

// sessionCookie is the name that other Flight SQL servers use.
const sessionCookie = "arrow_flight_session_id"

var errNoToken = status.Error(codes.Unauthenticated,
	"the token is missing or wrong, or is the key of a session that has ended: connect with the header 'authorization: Bearer TOKEN'")

// admission is what a call that was let in has shown.
type admission struct {
	// key is nil unless it named a session.
	key *digest
}

type admissionKey struct{}

// authenticate sees only a call's headers. It runs on the connection's own goroutine.
func (s *Server) authenticate(ctx context.Context, info *tap.Info) (context.Context, error) {
	if info.FullMethodName == grpc_health_v1.Health_Check_FullMethodName {
		return ctx, nil
	}
	key, isKnown := keyInCookies(info.Header["cookie"]), false
	for _, header := range info.Header["authorization"] {
		shown := secretIn(header)
		if s.isToken(shown) {
			isKnown = true
		} else if s.sessions.has(shown) {
			isKnown, key = true, &shown
		}
	}
	if !isKnown {
		s.metrics.countRequest(codes.Unauthenticated)
		return ctx, errNoToken
	}
	connectionOf(ctx).probation.Stop()
	// A statement has an earlier limit. This one ends a call whose request never comes.
	ctx, cancel := context.WithDeadline(ctx, time.Now().Add(s.options.QueryTimeout).Add(s.options.ClientTimeout))
	_ = cancel // gRPC ends the context's parent with the call
	return context.WithValue(ctx, admissionKey{}, admission{key}), nil
}

func (s *Server) isToken(shown digest) bool {
	return subtle.ConstantTimeCompare(shown[:], s.token[:]) == 1
}

// secretIn takes a bearer token, or the password of any user, since some tools can ask for nothing else.
func secretIn(authorization string) digest {
	scheme, value, _ := strings.Cut(authorization, " ")
	var secret string
	switch strings.ToLower(scheme) {
	case "bearer":
		secret = strings.TrimSpace(value)
	case "basic":
		pair, err := base64.RawStdEncoding.DecodeString(strings.Trim(value, " =")) // Go's client does not pad
		if err == nil {
			_, secret, _ = strings.Cut(string(pair), ":")
		}
	}
	return sha256.Sum256([]byte(secret))
}

func keyInCookies(headers []string) *digest {
	if len(headers) == 0 {
		return nil
	}
	request := http.Request{Header: http.Header{"Cookie": headers}}
	cookie, err := request.Cookie(sessionCookie)
	if err != nil || cookie.Value == "" {
		return nil
	}
	return new(digest(sha256.Sum256([]byte(cookie.Value))))
}

// keyHeaders gives a client its session's key in both the ways that drivers keep one: JDBC's takes the cookie, and ADBC's the token.
func keyHeaders(s *session) metadata.MD {
	return metadata.Pairs("authorization", "Bearer "+s.key, "set-cookie", sessionCookie+"="+s.key)
}

// offerKey lets a client find its session again on another connection, once there is something in it to lose.
func offerKey(ctx context.Context) {
	if s := sessionOf(ctx); !s.isClaimed.Load() && !s.IsBlank() {
		_ = grpc.SetHeader(ctx, keyHeaders(s)) // fails only if the call has ended
	}
}

// Handshake starts a session, and answers with its key.
func (v *service) Handshake(stream flight.FlightService_HandshakeServer) error {
	s, err := v.server.sessions.startClaimed(connectionOf(stream.Context()))
	if err != nil {
		return err
	}
	return stream.SendHeader(keyHeaders(s))
}
