package cli

import (
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/felixge/httpsnoop"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// router is a handler that sorts requests into a few kinds.
type router interface{ Route(*http.Request) string }

// observed adds the metrics and the access log to a handler, where those are switched on.
func (s *server) observed(handler http.Handler) http.Handler {
	if s.metrics == nil && !s.logRequests {
		return handler
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		route, status, start := "other", "aborted", time.Now()
		if sorter, ok := handler.(router); ok {
			route = sorter.Route(r)
		}
		sent := httpsnoop.Metrics{Code: http.StatusOK}
		// A response that breaks halfway ends in a panic.
		defer func() {
			elapsed := time.Since(start)
			s.metrics.count(route, status, sent.Written, elapsed)
			if s.logRequests {
				s.logger.Info("request", "method", r.Method, "url", r.RequestURI, "route", route, "status", status,
					"bytes", sent.Written, "seconds", elapsed.Seconds(), "client", r.RemoteAddr)
			}
		}()
		sent.CaptureMetrics(w, func(w http.ResponseWriter) { handler.ServeHTTP(w, r) })
		// The error given to a client that has left is not a failure of the server.
		if r.Context().Err() == nil || sent.Code < http.StatusInternalServerError {
			status = strconv.Itoa(sent.Code)
		}
	})
}

// metrics is the Prometheus endpoint of a server. The methods of a nil *metrics do nothing.
type metrics struct {
	url      string
	web      *http.Server
	factory  promauto.Factory
	requests *prometheus.CounterVec
	bytes    *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
}

func serveMetrics(listener net.Listener, root string, web *http.Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m := &metrics{url: root + "metrics", web: web, factory: promauto.With(prometheus.WrapRegistererWithPrefix("triplify_", registry))}
	m.factory.NewGauge(prometheus.GaugeOpts{
		Name: "build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version()},
	}).Set(1)
	m.requests = m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: "http_requests_total", Help: "Requests that have ended.",
	}, []string{"route", "status"})
	m.bytes = m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: "http_response_bytes_total", Help: "Bytes of bodies, after compression.",
	}, []string{"route"})
	m.seconds = m.factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: "http_request_duration_seconds", Help: "Time up to the last byte.", Buckets: prometheus.ExponentialBuckets(0.00025, 4, 11),
	}, []string{"route"})

	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	web.Handler = routes
	go func() { _ = web.Serve(listener) }() // until close
	return m
}

func (m *metrics) count(route, status string, bytes int64, elapsed time.Duration) {
	if m != nil {
		m.requests.WithLabelValues(route, status).Inc()
		m.bytes.WithLabelValues(route).Add(float64(bytes))
		m.seconds.WithLabelValues(route).Observe(elapsed.Seconds())
	}
}

// watch adds what only a publisher has.
func (m *metrics) watch(p *publisher) {
	if m == nil {
		return
	}
	gauge := func(name, help string, value func() int) {
		m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	gauge("database_connections_in_use", "Connections that are running a query.", func() int {
		return p.current.Load().mapping.ConnectionsInUse()
	})
	gauge("database_connections_max", "The key maxConnections.", func() int {
		return p.current.Load().mapping.Settings().MaxConnections
	})
	gauge("config_last_reload_successful", "0 while an old configuration serves because the new one has a fault.", func() int {
		if p.stale.Load() {
			return 0
		}
		return 1
	})
	m.factory.NewCounterFunc(prometheus.CounterOpts{
		Name: "skipped_values_total", Help: "Rows and values that gave no statement because they are invalid.",
	}, func() float64 { return float64(p.skipped.Load()) })
}

func (m *metrics) close() {
	if m != nil {
		_ = m.web.Close()
	}
}
