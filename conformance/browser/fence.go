//go:build !wasm

package browser

import (
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
)

// A fence keeps a page from other hosts, since cases hold the addresses of real
// images and players. It is a proxy that hangs up on every connection, and that
// the browser bypasses for the allowed hosts alone. Unlike intercepting a tab's
// requests, that also covers frames, workers, redirects and WebSockets.
type fence struct {
	proxy   net.Listener
	allowed []string // "host" for any port, or "host:port"
}

var hostAndPort = regexp.MustCompile(`^([\w.-]+|\[[0-9a-f:.]+\])(:\d+)?$`)

// newFence allows the host of the page's address, and the others.
func newFence(page string, others []string) (*fence, error) {
	u, err := url.Parse(page)
	if err != nil {
		return nil, err
	}
	var allowed []string
	switch {
	case u.Port() != "":
		allowed = []string{u.Host}
	case u.Host != "":
		allowed = []string{u.Host + ":80", u.Host + ":443"}
	case u.Scheme != "file":
		return nil, fmt.Errorf("%q is not a page's address: start it with http:// or https://", page)
	}
	allowed = append(allowed, others...)
	for i, host := range allowed {
		allowed[i] = strings.ToLower(host)
		if !hostAndPort.MatchString(allowed[i]) {
			return nil, fmt.Errorf("%q is not a host, such as esm.sh or localhost:5173", host)
		}
	}
	proxy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go hangUp(proxy)
	return &fence{proxy, allowed}, nil
}

func hangUp(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		conn.Close()
	}
}

func (f *fence) close() { f.proxy.Close() }

// flags puts a browser behind the fence.
func (f *fence) flags() []chromedp.ExecAllocatorOption {
	// Without the first rule, Chromium bypasses a proxy for all of loopback.
	bypass := append([]string{"<-loopback>"}, f.allowed...)
	return []chromedp.ExecAllocatorOption{
		chromedp.ProxyServer(f.proxy.Addr().String()),
		chromedp.Flag("proxy-bypass-list", strings.Join(bypass, ";")),
	}
}

// blocks reports whether the fence stops requests to an address.
func (f *fence) blocks(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return false
	}
	host, port := strings.TrimSuffix(u.Host, ":"+u.Port()), u.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	return !slices.Contains(f.allowed, host) && !slices.Contains(f.allowed, host+":"+port)
}
