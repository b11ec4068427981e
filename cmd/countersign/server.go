package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"

	"countersign/portal"
	"countersign/portal/api"
	"countersign/portal/web"
)

// newHandler joins the pages, the API, the webhooks and the probes.
func newHandler(options web.Options) http.Handler {
	gin.SetMode(gin.ReleaseMode)
	pages := gin.New()
	pages.Use(func(c *gin.Context) { c.Request.Pattern = c.FullPath() })
	web.Register(pages, options)

	registry := newRegistry(options.Portal)
	mux := http.NewServeMux()
	mux.Handle("/", subrouter(pages))
	mux.Handle("/api/", subrouter(api.New(api.Options{Portal: options.Portal, Auth: options.Auth, Log: options.Log})))
	mux.Handle("POST /webhooks/{repository}", webhookHandler(options.Portal))
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if err := options.Portal.Ready(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return timeCalls(registry, logPanics(options.Log, mux))
}

// serve answers calls and runs the portal's jobs until the context ends, then lets both finish.
func serve(ctx context.Context, listener net.Listener, handler http.Handler, p *portal.Portal, log *slog.Logger) error {
	server := &http.Server{
		Handler: identifyCalls(handler), ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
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
			log.Warn("some calls did not finish in time, and are cut off")
			return server.Close()
		}
		return nil
	})
	return tasks.Wait()
}
