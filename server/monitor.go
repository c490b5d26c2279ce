package server

import (
	"context"
	"crypto/tls"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"google.golang.org/grpc/health/grpc_health_v1"
)

// health is gRPC's check, which needs no token and says only whether the server takes statements.
type health struct {
	grpc_health_v1.UnimplementedHealthServer
	server *Server
}

func (h health) Check(context.Context, *grpc_health_v1.HealthCheckRequest) (*grpc_health_v1.HealthCheckResponse, error) {
	if h.server.draining.Load() {
		return &grpc_health_v1.HealthCheckResponse{Status: grpc_health_v1.HealthCheckResponse_NOT_SERVING}, nil
	}
	return &grpc_health_v1.HealthCheckResponse{Status: grpc_health_v1.HealthCheckResponse_SERVING}, nil
}

// ServeMetrics answers HTTP until the context ends: /healthz for anyone, and Prometheus's /metrics for those who show the token.
// It has the same need of TLS as Serve, and closes the listener.
func (s *Server) ServeMetrics(ctx context.Context, listener net.Listener) error {
	defer listener.Close()
	if err := s.checkListener(listener); err != nil {
		return err
	}
	if s.options.TLS != nil {
		listener = tls.NewListener(listener, s.options.TLS)
	}
	paths := http.NewServeMux()
	paths.HandleFunc("GET /healthz", s.answerHealth)
	paths.HandleFunc("GET /metrics", s.answerMetrics)
	const patience = 30 * time.Second
	web := &http.Server{
		Handler: paths, ReadTimeout: patience, WriteTimeout: patience, IdleTimeout: 4 * patience, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
	defer context.AfterFunc(ctx, func() { web.Close() })()
	err := web.Serve(listener)
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *Server) answerHealth(w http.ResponseWriter, _ *http.Request) {
	if s.draining.Load() {
		http.Error(w, "stopping", http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n") // the client may have gone
}

func (s *Server) answerMetrics(w http.ResponseWriter, r *http.Request) {
	if !s.isToken(secretIn(r.Header.Get("Authorization"))) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "the token is missing or wrong", http.StatusUnauthorized)
		return
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = io.WriteString(w, s.metricsText()) // the client may have gone
}
