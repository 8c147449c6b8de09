// Demo builds the particle example as WebAssembly, and serves it on localhost.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/zeroalloc/zeroalloc/examples/internal/toolchain"
)

//go:embed web
var web embed.FS

func main() {
	port := flag.Int("port", 8080, "the port to listen on; 0 picks a free one")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "demo: unexpected argument %q\n", flag.Arg(0))
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err := serve(ctx, *port, func(url string) { fmt.Println("Open", url, "in a browser. Ctrl-C stops.") })
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

// serve builds the site, calls ready with its address, and serves it until ctx is done.
func serve(ctx context.Context, port int, ready func(url string)) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return fmt.Errorf("%w; choose another -port", err)
	}
	defer listener.Close()

	site, err := os.MkdirTemp("", "demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(site)
	if err := buildSite(ctx, site); err != nil {
		return err
	}

	server := &http.Server{Handler: isolated(http.FileServer(http.Dir(site))), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	ready("http://" + listener.Addr().String())
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func buildSite(ctx context.Context, dir string) error {
	page, err := fs.Sub(web, "web")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, page); err != nil {
		return err
	}
	return toolchain.BuildWasm(ctx, "cmd/demo/game", dir)
}

// isolated adds the headers without which browsers blur performance.now to 0.1 ms or worse.
func isolated(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		next.ServeHTTP(w, r)
	})
}
