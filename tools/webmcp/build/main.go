// Command build writes stet's browser build into a folder.
//
//	go run ./tools/webmcp/build DIR
package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/stet-engine/stet/tools/webmcp"
)

func main() {
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "usage: build DIR\n\nWrites stet.wasm and the JavaScript module into DIR.")
		os.Exit(2)
	}
	if err := webmcp.Build(context.Background(), os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "build:", err)
		os.Exit(1)
	}
}
