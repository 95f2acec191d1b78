// Service hosts Tiptap documents for agents, over MCP, and for prosemirror-collab
// clients. Several may share one database.
//
//	go run ./examples/service [-db stet.db | -db postgres://…] [-addr 127.0.0.1:8080]
//
// Every request needs the bearer token in $STET_TOKEN, or else the one that the service
// makes up and prints. It starts with one document, "welcome".
package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor/collab"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/host"
	"github.com/stet-engine/stet/store"
	"github.com/stet-engine/stet/store/sqlstore"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/mcp"
)

const welcome = `{"type":"doc","content":[
	{"type":"heading","attrs":{"level":1},"content":[{"type":"text","text":"Launch"}]},
	{"type":"taskList","content":[{"type":"taskItem","attrs":{"checked":false},"content":[{"type":"paragraph","content":[
		{"type":"text","text":"Ask "},{"type":"mention","attrs":{"id":"u1","label":"Alice"}},{"type":"text","text":" for a date"}]}]}]}]}`

func main() {
	source := flag.String("db", "stet.db", "an SQLite file, or a postgres:// URL")
	addr := flag.String("addr", "127.0.0.1:8080", "the address to listen on")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx, *source, *addr); err != nil {
		fmt.Fprintln(os.Stderr, "service:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, source, addr string) error {
	db, err := sqlstore.Open(ctx, source)
	if err != nil {
		return err
	}
	defer db.Close()
	docs := host.New(db, schemas.Tiptap(), host.Options{
		Collab: collab.Options{Allow: func(collab.Value) bool { return true }}, // people may use whatever cannot run
		List:   func(ctx context.Context) ([]string, error) { return db.IDs(ctx, "", 1000) },
	})
	if err := docs.Create(ctx, "welcome", []byte(welcome)); err != nil && !errors.Is(err, store.ErrExists) {
		return err
	}
	report := func(err error) { slog.Error("review", "error", err) }
	set := tools.New(tools.Options{
		Library:  docs,
		Review:   review.New(review.InRecords(db), review.Options{Report: report}),
		Comments: true,
		After:    logCall,
	})

	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	token := cmp.Or(os.Getenv("STET_TOKEN"), rand.Text())
	fmt.Printf("http://%s\n", listener.Addr())
	if os.Getenv("STET_TOKEN") == "" {
		fmt.Println("Authorization: Bearer", token)
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", mcp.NewServer(set, mcp.Options{}).Handler(token))
	mux.Handle("/docs/", withToken(token, documents(docs)))
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { server.Close() }) // all that was acknowledged is stored already
	if err := server.Serve(listener); err != http.ErrServerClosed {
		return err
	}
	return nil
}

func logCall(r tools.Report) {
	slog.Info("call", "tool", r.Tool, "document", r.Editor, "agent", r.Agent, "took", r.Duration, "error", r.Err)
}
