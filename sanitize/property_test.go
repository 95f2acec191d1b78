package sanitize

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

var (
	activeElement = regexp.MustCompile(`^(script|style|svg|math|object|embed|form|input|template|noscript|meta|link|base|font)$`)
	activeAttr    = regexp.MustCompile(`^(on.*|style|srcdoc|srcset|hidden|contenteditable|stet-.*)$`)
)

// checkSettled checks that c holds nothing active when it is parsed again, and
// that sanitizing it again changes and removes nothing.
func checkSettled(t *testing.T, c Content) {
	t.Helper()
	if again := HTML(c.HTML()); again.HTML() != c.HTML() || again.Removed() != nil {
		t.Errorf("not idempotent:\n first %.500q\nsecond %.500q, removed %q", c.HTML(), again.HTML(), again.Removed())
	}
	root, err := html.Parse(strings.NewReader(c.HTML()))
	if err != nil {
		t.Fatal(err)
	}
	for n := range root.Descendants() {
		active := n.Type == html.CommentNode || n.Type == html.ElementNode && activeElement.MatchString(n.Data)
		for _, a := range n.Attr {
			active = active || activeAttr.MatchString(a.Key) ||
				(a.Key == "href" || a.Key == "src") && strings.HasPrefix(strings.ToLower(a.Val), "javascript:")
		}
		if active {
			t.Errorf("<%s> is active in %.500q", n.Data, c.HTML())
		}
	}
}

// soup returns random, badly nested markup.
func soup(rng *rand.Rand) string {
	tags := strings.Fields(`p div h1 h2 li ul ol dd a b i span font pre xmp br hr img table tr td th tbody caption col center
		marquee x-y o:p form button select svg math title style script template noscript iframe video source ruby rt body`)
	attrs := []string{"", "", "", "", " href=a", " src=a", " href=javascript:a", " onclick=a", " id=a", " lang=fr", " class=MsoNormal",
		` class="EOP SCXW1"`, " data-aria-level=2 class=BCX0", " id=docs-internal-guid-1", " style=font-weight:bold",
		" style=font-weight:400", " style='mso-list:l0 level2'", " style=mso-list:Ignore", " stet-implied=td", ` title="</style>"`}
	texts := []string{"a", " ", "\n", "&#13;", "&nbsp;", "\uFEFF", "\x00", "<", "&lt;b>", "<!--", "-->", "<![if !supportLists]>", "<![endif]>"}
	var b strings.Builder
	for range rng.IntN(16) {
		switch tag := tags[rng.IntN(len(tags))]; rng.IntN(4) {
		case 0:
			b.WriteString(texts[rng.IntN(len(texts))])
		case 1:
			b.WriteString("</" + tag + ">")
		default:
			b.WriteString("<" + tag + attrs[rng.IntN(len(attrs))] + ">")
		}
	}
	return b.String()
}

func TestSoup(t *testing.T) {
	narrow := Default()
	for _, name := range []string{"p", "br", "ol", "th", "caption", "a", "span"} {
		delete(narrow.Elements, name)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		src := soup(rng)
		for _, c := range []Content{HTML(src), narrow.HTML(src), Markdown(src)} {
			if checkSettled(t, c); c.Err() != nil || t.Failed() {
				t.Fatalf("input %q, error %v", src, c.Err())
			}
		}
	}
}
