// Package server serves a gqc.Context to other processes, in Arrow Flight SQL. The command gqc serve is built on it.
//
//	db, err := gqc.Open(runtime.Options{Executor: runtime.InMemory})
//	err = db.CreateTablesIn("data")
//	s, err := server.New(db, server.Options{Token: token})
//	listener, err := s.Listen("127.0.0.1:7433")
//	err = s.Serve(ctx, listener) // until ctx ends
//
// A call is let in by its headers (auth.go), and joins a session (sessions.go). A statement is planned when it is
// given, and waits as a ticket (tickets.go) until its rows are asked for and streamed (stream.go).
//
// What must hold:
//
//   - Nothing of a request's body is read before its token has been checked. Only the health check needs none.
//   - SQL reads and writes only what the Context allows.
//   - All that is kept for a client is bounded, and ends with its session.
//   - No call waits for another client, and none waits for its own for ever.
package server
