//go:build !wasm

package browser

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
)

// A console collects the errors that a tab logs.
//
// Messages arrive in order, but some time after the page has logged them. So
// take logs a marker, and reads as far as that.
type console struct {
	tab      context.Context
	messages chan chromedp.ConsoleMessage
}

const marker = "stet: end of the log"

// watchConsole starts to collect, until the tab closes.
func watchConsole(tab context.Context) *console {
	c := &console{tab, make(chan chromedp.ConsoleMessage)}
	all := chromedp.Console(tab)
	go func() {
		for m, err := range all {
			if err != nil {
				return
			}
			select {
			case c.messages <- m:
			case <-tab.Done():
			}
		}
	}()
	return c
}

// take returns the errors logged since the last call.
func (c *console) take() []chromedp.ConsoleMessage {
	ctx, cancel := context.WithTimeout(c.tab, 10*time.Second)
	defer cancel()
	// console.context gives a console that the page has not replaced.
	_, err := chromedp.Run(ctx, chromedp.Evaluate[chromedp.Void](fmt.Sprintf("console.context().debug(%q)", marker)))
	if err != nil {
		return nil
	}
	var logged []chromedp.ConsoleMessage
	for {
		select {
		case <-ctx.Done():
			return logged
		case m := <-c.messages:
			if m.Text == marker {
				return logged
			}
			if m.Type == chromedp.ConsoleError || m.IsException() {
				logged = append(logged, m)
			}
		}
	}
}

// describe returns the first line of a message, and where it came from.
func describe(m chromedp.ConsoleMessage) string {
	text, _, _ := strings.Cut(m.Text, "\n")
	if m.URL == "" {
		return fmt.Sprintf("%.300s", text)
	}
	return fmt.Sprintf("%.300s (%.200s:%d)", text, m.URL, m.Line+1)
}
