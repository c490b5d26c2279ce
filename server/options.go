package server

import (
	"cmp"
	"crypto/tls"
	"errors"
	"math"
	"time"

	"github.com/gqc-dev/gqc/internal/connect"
)

// Options configure a Server. Only Token must be set.
type Options struct {
	// Token is what clients must show. It is ASCII with no spaces.
	Token string
	// TLS, and a token of 16 characters or more, are needed on any address but a loopback one.
	TLS *tls.Config

	// MaxSessions is 256 by default.
	MaxSessions int
	// MaxRequestBytes bounds a statement, and the values of its parameters. It is 4 MiB by default.
	MaxRequestBytes int64
	// QueryTimeout bounds the planning of a statement, and its run with the sending of its rows. It is 10 minutes by default.
	QueryTimeout time.Duration
	// ClientTimeout cancels a query whose client takes no rows for so long, and closes a connection that answers no ping
	// or shows no token. It is a minute by default.
	ClientTimeout time.Duration
	// SessionTimeout is how long a session outlasts its connections, if its client has shown its key. It is 10 minutes by default.
	SessionTimeout time.Duration
	// DrainTimeout is how long running queries may go on once the server is to stop. It is 25 seconds by default.
	DrainTimeout time.Duration
}

func (o *Options) resolve() error {
	o.MaxSessions = cmp.Or(o.MaxSessions, 256)
	o.MaxRequestBytes = min(cmp.Or(o.MaxRequestBytes, 4<<20), math.MaxInt32)
	o.QueryTimeout = cmp.Or(o.QueryTimeout, 10*time.Minute)
	o.ClientTimeout = cmp.Or(o.ClientTimeout, time.Minute)
	o.SessionTimeout = cmp.Or(o.SessionTimeout, 10*time.Minute)
	o.DrainTimeout = cmp.Or(o.DrainTimeout, 25*time.Second) // Kubernetes kills after 30
	if o.MaxSessions < 0 || o.MaxRequestBytes < 0 || min(o.QueryTimeout, o.ClientTimeout, o.SessionTimeout, o.DrainTimeout) < 0 {
		return errors.New("the server's limits cannot be negative")
	}
	return connect.CheckToken(o.Token)
}

// shortestRemoteToken is too long to be found by trying, if it is random.
const shortestRemoteToken = 16

// checkAddress refuses to be reached from other machines in a way that would give the token or the data away.
func (o *Options) checkAddress(address string) error {
	switch {
	case connect.IsLoopback(address):
		return nil
	case o.TLS == nil:
		return errors.New(address + " is not a loopback address, so it needs TLS (--tls-cert and --tls-key)")
	case len(o.Token) < shortestRemoteToken:
		return errors.New(address + " is not a loopback address, so it needs a token of 16 characters or more")
	}
	return nil
}
