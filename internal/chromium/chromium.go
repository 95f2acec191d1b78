//go:build !wasm

// Package chromium starts a Chromium that has WebMCP, headless by default.
package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/chromedp/chromedp"
)

// ErrNotFound reports that there is no browser to start.
var ErrNotFound = errors.New("no chromium, chromium-browser or google-chrome is on PATH")

// Find returns the path of the browser.
func Find() (string, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrNotFound
}

// Start starts the browser with a new profile, and returns the chromedp context
// of its tab. The browser itself asks nothing of the network; only pages do.
// stop ends it and removes the profile. The options override the usual flags.
func Start(ctx context.Context, options ...chromedp.ExecAllocatorOption) (tab context.Context, stop func(), err error) {
	path, err := Find()
	if err != nil {
		return nil, nil, err
	}
	usual := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(path),
		chromedp.StartTimeout(time.Minute),
		chromedp.DisableGPU,
		chromedp.Flag("enable-features", "WebMCP"),
		chromedp.Flag("disable-features", "Translate,OptimizationHints,MediaRouter,NetworkTimeServiceQuerying,AutofillServerCommunication"),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-domain-reliability", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-pings", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it does not start as root otherwise
	)
	browser, stopBrowser := chromedp.NewExecAllocator(ctx, append(usual, options...)...)
	tab, stopTab := chromedp.NewContext(browser)
	stop = func() {
		stopTab()
		stopBrowser()
	}
	if err := chromedp.Do(tab); err != nil {
		stop()
		return nil, nil, fmt.Errorf("starting %s: %w", path, err)
	}
	return tab, stop, nil
}
