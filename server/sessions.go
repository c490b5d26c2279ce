package server

import (
	"crypto/rand"
	"crypto/sha256"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/gqc-dev/gqc"
)

// session is a client's definitions, settings and prepared statements.
//
// Most Flight clients keep nothing between calls, so a connection has a session of its own, which ends with it. A client
// that shows the session's key has claimed it. It then outlasts a broken connection, and the client is told if it has ended.
type session struct {
	*gqc.Session
	key       string
	digest    digest
	isClaimed atomic.Bool
	prepared  preparedStatements

	// These are guarded by the sessions' lock.
	connections map[*connection]bool
	calls       int
	// lastUse is when its last call or connection ended.
	lastUse time.Time
	isEnded bool
	// isMissed is set if it ended with something in it.
	isMissed bool
}

// sessions has all of a server's. Any number of goroutines may use it at once.
type sessions struct {
	db      *gqc.Context
	tickets *tickets
	most    int
	timeout time.Duration

	mu    sync.Mutex
	byKey map[digest]*session
}

func newSessions(db *gqc.Context, tickets *tickets, options Options) *sessions {
	return &sessions{db: db, tickets: tickets, most: options.MaxSessions, timeout: options.SessionTimeout, byKey: map[digest]*session{}}
}

var errSessionEnded = status.Error(codes.FailedPrecondition, "the session has ended, and its definitions and settings with it: connect again")

func (all *sessions) has(key digest) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.byKey[key] != nil
}

func (all *sessions) count() int {
	all.mu.Lock()
	defer all.mu.Unlock()
	return len(all.byKey)
}

// enter returns the session of a call, which must leave it. The key may be nil.
func (all *sessions) enter(c *connection, key *digest) (s *session, err error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	switch {
	case c.isClosed:
		return nil, errSessionEnded
	case key != nil:
		s = all.byKey[*key]
		if s == nil {
			return nil, errSessionEnded
		}
		s.isClaimed.Store(true)
	case c.own != nil && !c.own.isEnded:
		s = c.own
	case c.own != nil && c.own.isMissed:
		return nil, errSessionEnded
	default:
		s, err = all.start()
		if err != nil {
			return nil, err
		}
		c.own = s
	}
	s.join(c)
	s.calls++
	return s, nil
}

func (s *session) join(c *connection) { s.connections[c], c.joined[s] = true, true }

func (all *sessions) leave(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s.calls--
	s.lastUse = time.Now()
	if s.isEnded {
		all.tickets.dropAllOf(s) // the call may have made one
	}
}

// startClaimed is for a client that is going to use the key in place of the token.
func (all *sessions) startClaimed(c *connection) (*session, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if c.isClosed {
		return nil, errSessionEnded
	}
	s, err := all.start()
	if err != nil {
		return nil, err
	}
	s.isClaimed.Store(true)
	s.join(c)
	return s, nil
}

func (all *sessions) start() (*session, error) {
	if len(all.byKey) >= all.most && !all.makeRoom() {
		return nil, status.Errorf(codes.ResourceExhausted, "the server has as many sessions as it allows, which is %d (--max-sessions)", all.most)
	}
	s := &session{Session: all.db.NewSession(), key: rand.Text(), connections: map[*connection]bool{}, lastUse: time.Now()}
	s.digest = sha256.Sum256([]byte(s.key))
	all.byKey[s.digest] = s
	return s, nil
}

// makeRoom ends the session that has been idle for longest, among those with no connection or past the timeout.
func (all *sessions) makeRoom() bool {
	var idlest *session
	for _, s := range all.byKey {
		mayEnd := s.calls == 0 && (len(s.connections) == 0 || time.Since(s.lastUse) > all.timeout)
		if mayEnd && (idlest == nil || s.lastUse.Before(idlest.lastUse)) {
			idlest = s
		}
	}
	if idlest != nil {
		all.end(idlest)
	}
	return idlest != nil
}

// end is called under the lock. The session's queries that are running can finish.
func (all *sessions) end(s *session) {
	if s.isEnded {
		return
	}
	s.isEnded, s.isMissed = true, !s.IsBlank()
	delete(all.byKey, s.digest)
	for c := range s.connections {
		delete(c.joined, s)
	}
	all.tickets.dropAllOf(s)
	s.prepared.clear()
	s.Close()
}

// close ends a session at its client's wish.
func (all *sessions) close(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.end(s)
	s.isMissed = false
}

func (all *sessions) disconnect(c *connection) {
	all.mu.Lock()
	defer all.mu.Unlock()
	c.isClosed = true
	for s := range c.joined {
		delete(s.connections, c)
		s.lastUse = time.Now()
		if !s.isClaimed.Load() {
			all.end(s)
		}
	}
}

func (all *sessions) expire(now time.Time) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, s := range all.byKey {
		if len(s.connections) == 0 && now.Sub(s.lastUse) > all.timeout {
			all.end(s)
		}
	}
}

func (all *sessions) endAll() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, s := range all.byKey {
		all.end(s)
	}
}
