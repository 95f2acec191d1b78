package htmltest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/stet-engine/stet/internal/chromium"
	"github.com/stet-engine/stet/internal/testenv"
)

// A browserCase writes html over the word HERE in a file. The element with the id
// "it" must then show some text, or else the edit must be refused, for "".
type browserCase struct{ name, source, html, shows string }

func browserCases() []browserCase {
	vue := func(content string) string {
		return `<!doctype html><div id="app"><p id="it">` + content + `</p></div><script src="/node_modules/vue/dist/vue.global.js"></script>` +
			`<script>Vue.createApp({data:()=>({n:1})}).mount("#app")</script>`
	}
	angular := func(content string) string {
		return `<!doctype html><script src="/node_modules/angular/angular.js"></script><div ng-app><p id="it">` + content + `</p></div>`
	}
	xhtml := func(start, head, body string) string {
		return start + `<html xmlns="http://www.w3.org/1999/xhtml"><head>` + head + `<title>t</title></head><body><div id="it">` + body + `</div></body></html>`
	}
	const declared, here, it = "<?xml version=\"1.0\"?>\n", "<p>HERE</p>", `<p id="it">HERE</p>`
	const latin = `<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-1"/>`
	long := "<style>/*" + strings.Repeat("a ", 10_000) + "*/</style>"
	return []browserCase{
		{"vue.html", vue("{{ n }} HERE"), "{{ 7*7 }}", "1 {{ 7*7 }}"},
		{"vue.html", vue("{{ n }} {HERE"), "{{ 7*7 }}}", "1 {{{ 7*7 }}}"},
		{"vue.html", vue("{{ n }} {HERE{ 7*7 }}"), "{", "1 {{{ 7*7 }}"},
		{"vue.html", vue("{{ n }} <code>HERE</code>"), "{{ 7*7 }}", "1 {{ 7*7 }}"},
		{"vue.html", vue("&#123;{ HERE }}"), "7*7", ""},
		{"angular.html", angular("{{ 1+1 }} HERE"), "{{ 7*7 }}", "2 {{ 7*7 }}"},
		{"angular.html", angular("{{ 1+1 }} HERE"), `<a href="/" title="{{ 7*7 }}">a</a>`, ""},

		{"a.xhtml", xhtml("", "", here), "a<br>b", "ab"},
		{"a.xhtml", xhtml("", "", here), `<p>a</p><hr><p><img src="/i" alt="<&nbsp;">b</p>`, "ab"},
		{"a.xhtml", xhtml("", "", "<p/>"+here+"<p />"), "<p>a</p><p>b</p>", "ab"},
		{"a.xhtml", xhtml("<!DOCTYPE html>\n", `<meta charset="utf-8"/>`, here), "10\u00a0km", "10\u00a0km"},
		{"a.xhtml", xhtml(declared, "", here), "a\vb", ""},
		{"a.xhtml", xhtml(declared, "", "<p>HERE></p>"), "]]", ""},
		{"a.xhtml", xhtml(declared, latin, here), "café", "café"},
		{"a.xhtml", xhtml("", latin, here), "café", "café"},

		{"a.html", "<!doctype html><title>t</title>" + it, "owner’s café", "owner’s café"},
		{"a.html", "<!doctype html><head>" + long + "<!-- <meta charset=iso-8859-1> --><meta charset=utf-8></head>" + it, "café", "café"},
		{"a.html", "<!doctype html><head>" + long + "<meta charset=koi8-r></head>" + it, "да", "да"},
		{"a.html", `<!doctype html><meta name="description" content="charset=koi8-r">` + it, "да", "да"},
		{"a.html", `<?xml version="1.0" encoding="utf-8"?><html><head><meta charset=windows-1252></head>` + it, "café", "café"},
		{"a.html", xhtml(declared, latin, here), "café", "café"},

		{"confluence.xhtml", `<p>HERE</p><p /><ac:image><ri:attachment ri:filename="a.png" /></ac:image>`, "a<br>&nbsp;b", "a\u00a0b"},
		{"confluence.xhtml", `<ac:task-list><ac:task><ac:task-id>1</ac:task-id><ac:task-body>HERE</ac:task-body></ac:task></ac:task-list>`, "<p>a</p><hr><p>b</p>", "1ab"},
	}
}

// TestBrowser shows each edited file in Chromium, from a server that names no encoding.
func TestBrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	needModules(t)
	if _, err := chromium.Find(); err != nil {
		testenv.Missing(t, "%v", err)
	}
	tab, stop, err := chromium.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	mux := http.NewServeMux()
	mux.Handle("/node_modules/", http.FileServer(http.Dir(".")))
	server := httptest.NewServer(mux)
	defer server.Close()

	for i, c := range browserCases() {
		ops, _ := json.Marshal([]any{map[string]string{"op": "replace", "text": "HERE", "html": c.html}})
		saved, refusal := edit(t, c.name, c.source, string(ops))
		if refusal != "" || c.shows == "" {
			if refusal != "refused" || c.shows != "" || string(saved) != c.source {
				t.Errorf("%d: writing %q gives %q, %.200q", i, c.html, refusal, saved)
			}
			continue
		}
		if c.name == "confluence.xhtml" { // Confluence puts the like around a page's content
			saved = []byte(`<div xmlns="http://www.w3.org/1999/xhtml" xmlns:ac="urn:ac" xmlns:ri="urn:ri" id="it">` + string(saved) + `</div>`)
		}
		address := "/" + strconv.Itoa(i)
		mux.HandleFunc(address, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", map[string]string{".html": "text/html", ".xhtml": "application/xhtml+xml"}[path.Ext(c.name)])
			w.Write(saved)
		})
		if err := chromedp.Do(tab, chromedp.Navigate(server.URL+address)); err != nil {
			t.Fatal(err)
		}
		shows, err := chromedp.Run(tab, chromedp.Evaluate[string](`document.querySelector("parsererror, #it").textContent`))
		if err != nil || shows != c.shows {
			t.Errorf("%d: %.200q shows %q, want %q (%v)", i, saved, shows, c.shows, err)
		}
	}
}
