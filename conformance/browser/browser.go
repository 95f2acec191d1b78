//go:build !wasm

// Package browser runs conformance cases against a web page in Chromium.
//
// Tools are found and called through the browser's own WebMCP. The rest of a case
// goes through a driver that the page supplies, as docs/conformance.md describes.
package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stet-engine/stet/conformance"
	"github.com/stet-engine/stet/internal/chromium"
)

// runner is the script that performs each operation in the page.
//
//go:embed runner.js
var runner string

// patience is how long a page may take over loading, or over one operation.
const patience = time.Minute

// A Page is a page in Chromium as a [conformance.Implementation]. It runs one
// session at a time.
type Page struct {
	url     string
	options Options
	fence   *fence
	browser context.Context
	stop    func()

	tab      context.Context // nil if the next session needs the page loaded again
	closeTab func()
	console  *console
	reusable bool // the driver can close a session
}

// Options says how to run a page. The zero value is ready to use.
type Options struct {
	// Headed shows the browser's window.
	Headed bool

	// AllowHosts lists the hosts that the page may reach beside its own, each
	// as "host" or "host:port". Every other request is blocked.
	AllowHosts []string

	// OnError is told of the page's uncaught exceptions, its console errors,
	// and the requests that fail while it loads. It is called before the
	// session in which they happen has closed, and never concurrently.
	OnError func(message string)
}

// Open is [Options.Open] with the default options.
func Open(ctx context.Context, url string) (*Page, error) { return Options{}.Open(ctx, url) }

// Open starts Chromium, which it finds on PATH, and loads url. It fails if the
// page has no WebMCP or no driver.
func (o Options) Open(ctx context.Context, url string) (*Page, error) {
	fence, err := newFence(url, o.AllowHosts)
	if err != nil {
		return nil, err
	}
	flags := fence.flags()
	if o.Headed {
		flags = append(flags, chromedp.VisibleWindow)
	}
	browser, stop, err := chromium.Start(ctx, flags...)
	if errors.Is(err, chromedp.ErrNoDisplay) {
		err = errors.New("there is no display on which to show the browser")
	}
	if err != nil {
		fence.close()
		return nil, err
	}
	p := &Page{url: url, options: o, fence: fence, browser: browser, stop: stop}
	if err := p.load(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close ends the browser.
func (p *Page) Close() {
	p.stop()
	p.fence.close()
}

// load opens the page in a new tab, with storage of its own.
func (p *Page) load(ctx context.Context) error {
	p.tab, p.closeTab = chromedp.NewContext(p.browser, chromedp.WithNewBrowserContext())
	p.console = watchConsole(p.tab)
	err := p.connect(ctx)
	p.reportErrors(true)
	if err != nil {
		p.discard()
		return fmt.Errorf("%s: %w", p.url, err)
	}
	return nil
}

// connect goes to the page, and waits for its driver.
func (p *Page) connect(ctx context.Context) error {
	_, err := run(ctx, p, chromedp.Steps(navigate(p.url), chromedp.Evaluate[chromedp.Void](runner)))
	if err != nil {
		return err
	}
	answer, err := p.do(ctx, "connect")
	p.reusable = answer == "reusable"
	return err
}

// reportErrors passes on what the page has logged. Failed requests count only
// while it is loading, since the images in cases are not meant to exist.
func (p *Page) reportErrors(loading bool) {
	logged := p.console.take()
	if p.options.OnError == nil {
		return
	}
	for _, m := range logged {
		switch {
		case m.Source != "network":
			p.options.OnError(describe(m))
		case !loading || strings.HasSuffix(m.URL, "/favicon.ico"):
		case p.fence.blocks(m.URL):
			p.options.OnError("blocked a request to another host: " + m.URL)
		default:
			p.options.OnError(m.URL + ": " + m.Text)
		}
	}
}

func navigate(url string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		response, err := chromedp.NavigateResponse(url)(ctx, t)
		if err == nil && response != nil && response.Status >= 400 {
			err = fmt.Errorf("the server answered %d", response.Status)
		}
		return err
	})
}

func (p *Page) discard() {
	if p.tab != nil {
		p.closeTab()
		p.tab = nil
	}
}

// run runs an action in p's tab. If that fails, the tab is of no more use.
func run[T any](ctx context.Context, p *Page, action chromedp.Action[T]) (value T, err error) {
	if p.tab == nil {
		return value, errors.New("the page is gone")
	}
	tab, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	if value, err = chromedp.Run(tab, action); err != nil {
		p.discard()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the page did not answer in %v", patience)
	}
	return value, err
}

// do performs an operation of runner.js.
func (p *Page) do(ctx context.Context, op string, args ...any) (string, error) {
	message, err := json.Marshal(append([]any{op}, args...))
	if err != nil {
		return "", err
	}
	literal, _ := json.Marshal(string(message))
	outcome, err := run(ctx, p, chromedp.Evaluate[struct{ Value, Error, Unsupported string }](
		fmt.Sprintf("stetRunner(...JSON.parse(%s))", literal), chromedp.EvalAwaitPromise))
	switch {
	case err != nil:
		return "", err
	case outcome.Unsupported != "":
		return "", fmt.Errorf("%w: %s", conformance.ErrUnsupported, outcome.Unsupported)
	case outcome.Error != "":
		return "", errors.New(strings.TrimPrefix(outcome.Error, "Error: "))
	}
	return outcome.Value, nil
}

// Start implements [conformance.Implementation].
func (p *Page) Start(ctx context.Context, setup conformance.Setup) (conformance.Session, error) {
	if p.tab == nil {
		if err := p.load(ctx); err != nil {
			return nil, err
		}
	}
	if _, err := p.do(ctx, "start", setup); err != nil {
		return nil, errors.Join(err, session{p}.Close())
	}
	return session{p}, nil
}

type session struct{ *Page }

func (s session) Mount(ctx context.Context, editor conformance.Editor) error {
	_, err := s.do(ctx, "mount", editor)
	return err
}

func (s session) Call(ctx context.Context, tool string, args json.RawMessage) (json.RawMessage, error) {
	result, err := s.do(ctx, "call", tool, args)
	return json.RawMessage(result), err
}

func (s session) Author(ctx context.Context, action conformance.Action) error {
	_, err := s.do(ctx, "author", action.Raw)
	return err
}

func (s session) Snapshot(ctx context.Context, view conformance.View, id string) (string, error) {
	return s.do(ctx, "snapshot", view, id)
}

func (s session) Close() error {
	s.reportErrors(false)
	if s.tab == nil || !s.reusable {
		s.discard()
		return nil
	}
	_, err := s.do(context.Background(), "close")
	s.reportErrors(false)
	if err != nil {
		s.discard()
	}
	return err
}
