package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"

	"countersign/portal"
	"countersign/portal/api"
	"countersign/portal/web"
)

// newHandler joins the pages, the API and the probes.
func newHandler(options web.Options) *http.ServeMux {
	gin.SetMode(gin.ReleaseMode)
	pages := gin.New()
	web.Register(pages, options)

	durations := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "countersign_http_request_duration_seconds", Help: "Time taken to answer.",
	}, []string{"handler", "method", "code"})
	timed := func(name string, handler http.Handler) http.Handler {
		return promhttp.InstrumentHandlerDuration(durations.MustCurryWith(prometheus.Labels{"handler": name}), handler)
	}
	metrics := prometheus.NewRegistry()
	metrics.MustRegister(durations, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	mux := http.NewServeMux()
	mux.Handle("/", timed("pages", pages))
	mux.Handle("/api/", timed("api", api.New(api.Options{Portal: options.Portal, Auth: options.Auth, Log: options.Log})))
	mux.Handle("GET /metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if err := options.Portal.Ready(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}

// serve answers calls and runs the portal's jobs until the context ends, then lets both finish.
func serve(ctx context.Context, listener net.Listener, handler http.Handler, p *portal.Portal) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error { return p.Run(ctx) })
	tasks.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	tasks.Go(func() error {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		if server.Shutdown(grace) != nil {
			return server.Close()
		}
		return nil
	})
	return tasks.Wait()
}
