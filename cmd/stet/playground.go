package main

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/stet-engine/stet/tools/webmcp/playground"
)

func playgroundCommand() command {
	return command{
		name:    "playground",
		args:    "[--port N]",
		summary: "Serve a page on which to try the tools in a browser",
		help: `The page has a ProseMirror editor, a panel to call each tool, approvals, proposals
and threads. A browser that has WebMCP offers the tools to its own agent too. The
server listens on the loopback interface, and prints its URL.

The page is built from stet's source into the user's cache folder. That takes the
go command and, the first time, npm. Once it is built it needs neither.`,
		setup: func(flags *flag.FlagSet) action {
			port := flags.Int("port", 0, "listen on port `N`; by default, on a free one")
			return func(ctx context.Context, con *console, args []string) error {
				if *port < 0 || *port > 65535 {
					return usagef("--port must be from 0 to 65535")
				}
				if err := atMost(0, args); err != nil {
					return err
				}
				return servePlayground(ctx, con, *port)
			}
		},
	}
}

func servePlayground(ctx context.Context, con *console, port int) error {
	ctx, stop := untilSignal(ctx)
	defer stop()
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return err
	}
	defer listener.Close()
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	dir, err := playground.Prepare(ctx, filepath.Join(cache, "stet", "playground"), func(step string) { con.notef("%s", step) })
	if err != nil {
		return err
	}
	handler, err := playground.Handler(dir)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { server.Close() })
	con.printf("http://%s/\n", listener.Addr())
	con.notef("the playground is running; Ctrl+C stops it")
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}
