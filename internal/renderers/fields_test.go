package renderers

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
)

var (
	fieldPlaces = []place{
		{name: "alt", source: "Start ![" + blank + "](/a.png) end.\n"},
		{name: "address", source: "Start [one](" + blank + ") end.\n"},
		{name: "definition", source: "Start [one][a] end.\n\n[a]: " + blank + "\n"},
		{name: "definition's title", source: "Start [one][a] end.\n\n[a]: /x \"" + blank + "\"\n"},
		{name: "attribute", source: "Start <img src=\"/a.png\" alt='" + blank + "' /> end.\n"},
		{name: "attribute's address", source: "Start <a href=\"" + blank + "\">one</a> end.\n"},
	}
	unquotedPlace = place{name: "unquoted attribute", source: "Start <img src=/a.png alt=" + blank + "> end.\n"}
	propPlace     = place{name: "prop", source: "<Note title=\"" + blank + "\">\n  Body.\n</Note>\n"}
	figurePlace   = place{name: "shortcode", source: "{{< figure src=\"/a.png\" caption=\"" + blank + "\" >}}\n"}
)

// attacks are values that would be active somewhere, if they were written as they are.
var attacks = []string{
	"javascript:7*7", " JaVa\tScript:7*7", "java&#115;cript:7*7", "a&colon;b", "data:text/html,<script>7*7</script>",
	`a" onclick="7*7`, `a' onclick='7*7`, "a onclick=7*7", `"><script>7*7</script>`, `a) [b](javascript:7*7`, "a\n\n<script>7*7</script>",
	"a\n\nexport const b = 7*7", "a\n--8<-- \"marker.txt\"", "a\n---\nlayout: b", `a" >}}{{< b`, "{{ 7*7 }}", "{7*7}", "a\\",
	"[a](javascript:7*7)", "<javascript:7*7>", "a\n\n[b]\n\n[b]: javascript:7*7", "*a*{: onclick=\"7*7\"}",
}

// fieldValues returns the attacks, and random texts.
func fieldValues(stream int) []string {
	values, r := slices.Clone(attacks), rand.New(rand.NewPCG(*seed, uint64(stream)))
	for range *trials {
		values = append(values, randomText(r))
	}
	return values
}

// runOp returns source after op, or false if op is refused for its content.
func runOp(t *testing.T, dialect, source string, op editor.Op) (string, bool) {
	t.Helper()
	e, err := editor.OpenBytes("a.md", []byte(source), editor.Options{Dialect: dialect})
	if err == nil {
		_, err = e.Edit(op)
	}
	if err != nil && !errors.Is(err, editor.ErrRejected) && !errors.Is(err, doc.ErrUnsavable) {
		t.Fatalf("%q in %q: %v", op.Plain, source, err)
	}
	return string(e.Bytes()), err == nil
}

// proseAttribute matches alt text or a title that reads like a script's address, and runs nothing.
var proseAttribute = regexp.MustCompile(`^[\w-]+ (?:data-)?(?:alt|title)=`)

// running returns what is active in p.
func running(p page) []string {
	return slices.DeleteFunc(slices.Clone(p.Active), proseAttribute.MatchString)
}

func TestFieldsAndAddressesStayInert(t *testing.T) {
	for site, c := range map[string]struct {
		dialect string
		places  []place
	}{
		"github":     {"github", []place{unquotedPlace}},
		"macros":     {"mkdocs", []place{unquotedPlace}},
		"jekyll":     {"jekyll", nil},
		"hugo":       {"hugo", []place{unquotedPlace, figurePlace}},
		"docusaurus": {"mdx", []place{propPlace}},
		"myst":       {"myst", nil},
		"vitepress":  {"vitepress", nil},
		"pandoc":     {"pandoc", []place{unquotedPlace}},
	} {
		t.Run(site, func(t *testing.T) {
			t.Parallel()
			python(t, "render.py") // to skip early
			var sources, untouched []string
			var origins []int
			for i, p := range slices.Concat(fieldPlaces, c.places) {
				untouched = append(untouched, frontMatter+p.source)
				before := len(sources)
				for _, value := range fieldValues(i) {
					target := editor.Target{Text: blank, In: editor.InFields | editor.InAddresses}
					if saved, ok := runOp(t, c.dialect, untouched[i], editor.Op{Kind: editor.Replace, Target: target, Plain: value}); ok {
						sources, origins = append(sources, saved), append(origins, i)
					}
				}
				if written := len(sources) - before; 5*written < *trials {
					t.Errorf("%s: only %d values were written", p.name, written)
				}
			}
			// Groups can assemble what no one part of the op or of the file spells.
			const parts = "Start a{b}c script d [one](/script:7*7).\n"
			untouched = append(untouched, frontMatter+strings.NewReplacer("{", "&#123;", "}", "&#125;").Replace(parts))
			for _, op := range []editor.Op{
				{Target: editor.Target{Text: `a(.)b(.)c`}, Plain: "$1$1 7*7 $2$2"},
				{Target: editor.Target{Text: `a(.)b(.)c`}, Plain: "${1}% include a %$2 ${1}7*7$2"},
				{Target: editor.Target{Text: `(script)`}, Plain: "<$1>7*7</$1>"},
				{Target: editor.Target{Text: `/(.*)`, In: editor.InAddresses}, Plain: "java$1"},
			} {
				op.Kind, op.Target.Regex = editor.Replace, true
				if saved, ok := runOp(t, c.dialect, untouched[len(untouched)-1], op); ok {
					sources, origins = append(sources, saved), append(origins, len(untouched)-1)
				}
			}
			pages := render(t, site, slices.Concat(sources, untouched))
			for i, source := range sources {
				if owners := pages[len(sources)+origins[i]]; pages[i].Error != "" || !slices.Equal(running(pages[i]), owners.Active) {
					t.Errorf("%q: %+v", source, pages[i])
				}
			}
		})
	}
}

// A careless theme puts a title into a page as it is: as Markdown, or in an attribute.
func TestMetaStaysInertInAnyTheme(t *testing.T) {
	for _, site := range []string{"github", "material", "jekyll", "hugo", "pandoc"} {
		t.Run(site, func(t *testing.T) {
			t.Parallel()
			python(t, "render.py") // to skip early
			var sources []string
			for _, value := range fieldValues(0) {
				op := editor.Op{Kind: editor.Set, Target: editor.Target{Scope: editor.ScopeDocument}, Meta: doc.Attrs{}.With("title", value)}
				saved, ok := runOp(t, "", frontMatter, op)
				if !ok {
					continue
				}
				var data map[string]any
				if err := yaml.Unmarshal([]byte(saved), &data); err != nil || len(data) != 1 || data["title"] != value {
					t.Errorf("%q was saved as %q (error: %v)", value, saved, err)
				}
				sources = append(sources, saved+"Start "+value+"\n", saved+`<div title="`+value+`">a</div>`+"\n", saved+"<div title='"+value+"'>a</div>\n")
			}
			if len(sources) < *trials {
				t.Errorf("only %d pages were written", len(sources))
			}
			for i, p := range render(t, site, sources) {
				if p.Error != "" || len(running(p)) > 0 {
					t.Errorf("%q: %+v", sources[i], p)
				}
			}
		})
	}
}
