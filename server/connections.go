package server

import (
	"context"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc/peer"
)

// connections is a listener that tells the server when each of its connections ends.
type connections struct {
	net.Listener
	server *Server
}

func (l *connections) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := &connection{Conn: accepted, server: l.server, joined: map[*session]bool{}}
	c.probation = time.AfterFunc(l.server.options.ClientTimeout, func() { accepted.Close() })
	l.server.metrics.connections.Add(1)
	return c, nil
}

type connection struct {
	net.Conn
	server *Server
	// probation closes a connection on which no call has shown the token.
	probation *time.Timer
	closing   sync.Once

	// These are guarded by the sessions' lock. own is the session of the calls that name none.
	own      *session
	joined   map[*session]bool
	isClosed bool
}

func (c *connection) Close() error {
	c.closing.Do(func() {
		c.probation.Stop()
		c.server.sessions.disconnect(c)
		c.server.metrics.connections.Add(-1)
	})
	return c.Conn.Close()
}

// RemoteAddr is all that gRPC passes on to a call, so it leads back to the connection.
func (c *connection) RemoteAddr() net.Addr { return remoteAddress{c.Conn.RemoteAddr(), c} }

type remoteAddress struct {
	net.Addr
	connection *connection
}

func connectionOf(ctx context.Context) *connection {
	from, _ := peer.FromContext(ctx)
	return from.Addr.(remoteAddress).connection
}
