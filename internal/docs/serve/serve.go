// Package serve shows the site on this machine alone.
package serve

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"headwater/internal/docs/site"
	"headwater/lineage"
	"headwater/project"
)

// Server serves the site of the last graph that it was shown.
type Server struct {
	listener net.Listener
	build    Builder
	current  atomic.Pointer[edition]
}

// Builder makes the site of a graph.
type Builder func(*lineage.Graph) (*site.Site, error)

type edition struct {
	graph  *lineage.Graph
	site   *site.Site
	status site.Status
}

// Listen takes a port of the loopback address. Port 0 is any free one. The caller must Close the server.
func Listen(port int, build Builder) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	return &Server{listener: listener, build: build}, err
}

// Close gives the port back.
func (s *Server) Close() { _ = s.listener.Close() }

// URL is where the site is.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/" }

// Show makes a graph's site the one that is served, unless the graph has lost what a broken YAML file says.
func (s *Server) Show(g *lineage.Graph) error {
	if last := s.current.Load(); last != nil {
		if err := newlyBroken(last.graph, g); err != nil {
			return err
		}
	}
	built, err := s.build(g)
	if err == nil {
		s.current.Store(&edition{g, built, site.Status{Version: built.Version()}})
	}
	return err
}

// Follow serves until ctx ends, and shows each new snapshot of a workspace. It tells of
// each, with the error that keeps the last site up if there is one. Show must come first.
func (s *Server) Follow(ctx context.Context, workspace *project.Workspace, tell func(error)) error {
	return s.serveWhile(ctx, func(ctx context.Context) error {
		return workspace.Follow(ctx, func(snapshot *project.Snapshot, err error) {
			if err == nil {
				err = s.Show(snapshot.Graph)
			}
			if err != nil {
				last := *s.current.Load()
				last.status.Problem = err.Error()
				s.current.Store(&last)
			}
			tell(err)
		})
	})
}

// serveWhile serves for as long as some work lasts, and ends that if it cannot serve.
func (s *Server) serveWhile(ctx context.Context, work func(context.Context) error) error {
	server := &http.Server{Handler: s.handler(), ReadHeaderTimeout: 10 * time.Second}
	defer server.Close()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() { stop(server.Serve(s.listener)) }()
	err := work(ctx)
	if failure, failed := errors.AsType[*net.OpError](context.Cause(ctx)); failed {
		return failure
	}
	return err
}

// handler ignores errors in writing: they mean that the browser has gone.
func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = s.current.Load().site.WriteLive(w)
	})
	mux.HandleFunc("GET /status", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(s.current.Load().status)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Any web site can point a name of its own at 127.0.0.1, and so read the page as its own.
		if host := (&url.URL{Host: r.Host}).Hostname(); !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, strings.ToLower(host)) {
			http.Error(w, "This server answers only to localhost.", http.StatusForbidden)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Frame-Options", "DENY")
		mux.ServeHTTP(w, r)
	})
}
