package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// shutdownGrace is how long answers under way may take once the server is told to stop.
const shutdownGrace = 10 * time.Second

// listenFlag is --listen and the flags about watching a server, which every server has.
type listenFlag struct {
	address, metrics, logFormat string
	logRequests                 bool
}

func (f *listenFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.address, "listen", "127.0.0.1:8080", "listen on `ADDR`, a host and port; :8080 is every interface")
	cmd.Flags().StringVar(&f.metrics, "metrics", "", "serve Prometheus metrics at /metrics on `ADDR`, such as 127.0.0.1:9090")
	cmd.Flags().StringVar(&f.logFormat, "log-format", "text", "write the log in `FORMAT`: text or json")
	cmd.Flags().BoolVar(&f.logRequests, "log-requests", false, "log every request, not only those that fail")
	_ = cmd.RegisterFlagCompletionFunc("log-format", cobra.FixedCompletions([]string{"text", "json"}, cobra.ShellCompDirectiveNoFileComp))
}

// server is an HTTP server that has its port.
type server struct {
	listener    net.Listener
	logger      *slog.Logger
	url         string   // of its root
	metrics     *metrics // nil without --metrics
	logRequests bool
	strangers   strangerFlags
}

func (f *listenFlag) listen(cmd *cobra.Command) (_ *server, err error) {
	s := &server{logRequests: f.logRequests}
	switch f.logFormat {
	case "text":
		s.logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	case "json":
		s.logger = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil))
	default:
		return nil, usagef("--log-format takes text or json, not %q", f.logFormat)
	}
	if s.listener, s.url, err = openPort(cmd.Context(), "--listen", f.address); err != nil {
		return nil, err
	}
	if f.metrics != "" {
		listener, url, err := openPort(cmd.Context(), "--metrics", f.metrics)
		if err != nil {
			s.close()
			return nil, err
		}
		s.metrics = serveMetrics(listener, url, s.httpServer(nil))
	}
	return s, nil
}

// openPort listens on the address that a flag gives, and returns the URL of its root.
func openPort(ctx context.Context, flag, address string) (_ net.Listener, url string, err error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, "", usagef("%s takes a host and port, such as 127.0.0.1:8080 or :8080, not %q", flag, address)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, "", fmt.Errorf("%s is in use (choose another address with %s)", address, flag)
	} else if err != nil {
		return nil, "", err
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return listener, "http://" + net.JoinHostPort(host, port) + "/", nil
}

func (s *server) close() {
	_ = s.listener.Close()
	s.metrics.close()
}

func (s *server) httpServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(s.logger.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
}

// serve answers requests until ctx ends, and then lets those under way finish.
func (s *server) serve(ctx context.Context, handler http.Handler) error {
	defer roomyHeap()()
	if s.metrics != nil {
		s.logger.Info("serving metrics", "url", s.metrics.url)
	}
	web := s.httpServer(s.observed(handler))
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.logger.Info("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if web.Shutdown(grace) != nil {
		return web.Close()
	}
	return nil
}
