//go:build !wasm

package browser

import (
	"context"
	"embed"
	"io/fs"
	"net"
	"net/http"
	"os"

	"github.com/stet-engine/stet/tools/webmcp"
)

//go:embed page
var page embed.FS

// Serve builds stet's browser build and serves it on loopback, in a page that has
// the driver. The build is under /stet/. It needs the go command and stet's
// source, but not Node.
func Serve(ctx context.Context) (url string, stop func(), err error) {
	dir, err := os.MkdirTemp("", "stet-browser-")
	if err != nil {
		return "", nil, err
	}
	var listener net.Listener
	if err = webmcp.Build(ctx, dir); err == nil {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		os.RemoveAll(dir)
		return "", nil, err
	}
	files, _ := fs.Sub(page, "page")
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("GET /stet/", http.StripPrefix("/stet/", http.FileServer(http.Dir(dir))))
	server := &http.Server{Handler: mux}
	go server.Serve(listener)
	return "http://" + listener.Addr().String() + "/", func() {
		server.Close()
		os.RemoveAll(dir)
	}, nil
}
