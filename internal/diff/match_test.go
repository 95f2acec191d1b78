package diff

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

func node(t *testing.T, name string, content doc.Fragment) *doc.Node {
	t.Helper()
	n, err := schemas.Basic().Node(name).New(doc.Attrs{}, content, doc.MarkSet{})
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// document returns a document of the paragraphs in list, which "|" separates.
func document(t *testing.T, list string) *doc.Node {
	var nodes []*doc.Node
	for s := range strings.SplitSeq(list, "|") {
		nodes = append(nodes, node(t, "paragraph", text(s)))
	}
	return node(t, "doc", doc.NewFragment(nodes...))
}

func replaceText(t *testing.T, tr *transform.Transform, from, to int, s string) {
	t.Helper()
	if err := tr.Step(transform.ReplaceStep{From: from, To: to, Slice: doc.Slice{Content: text(s)}}); err != nil {
		t.Fatal(err)
	}
}

func maps(tr *transform.Transform) (list []mapping.Map) {
	for _, step := range tr.Steps() {
		list = append(list, step.StepMap())
	}
	return list
}

// Words alone would say that the two paragraphs have changed places.
func TestMatchGoesByTheSteps(t *testing.T) {
	old := document(t, "a red fox runs far|a blue cat sits down")
	tr := transform.New(old)
	replaceText(t, tr, 23, 41, "red fox runs far")
	replaceText(t, tr, 3, 19, "blue cat sits down")
	cur := tr.Doc().Content()
	if got := Match(old, tr.Doc(), maps(tr)).Staying(old, cur.Nodes()); !slices.Equal(got, []int{0, 1}) {
		t.Errorf("with the steps, the paragraphs keep the places %v", got)
	}
	if Match(old, tr.Doc(), nil).Origin(cur.First()) != old.Content().Last() {
		t.Error("without the steps, the first paragraph does not come from the second")
	}
}

func TestMatchFindsJoins(t *testing.T) {
	old := document(t, "start of one|middle|end of another")
	tr := transform.New(old)
	replaceText(t, tr, 6, 26, "")
	for _, steps := range [][]mapping.Map{maps(tr), nil} {
		m := Match(old, tr.Doc(), steps)
		first, last := m.Joined(tr.Doc().Content().First())
		if first != old.Content().First() || last != old.Content().Last() || !m.Gone(old.Content().At(1)) {
			t.Errorf("with the steps %v, %s is joined from %v and %v", steps, tr.Doc(), first, last)
		}
	}
}

func TestMatchTellsAQuoteFromOneInIt(t *testing.T) {
	quote := func(content doc.Fragment) doc.Fragment { return doc.NewFragment(node(t, "blockquote", content)) }
	paragraph := document(t, "a").Content()
	old, cur := node(t, "doc", quote(paragraph)), node(t, "doc", quote(quote(paragraph)))
	m, outer := Match(old, cur, nil), cur.Content().First()
	origins := []*doc.Node{m.Origin(outer), m.Origin(outer.Content().First())}
	if !slices.Contains(origins, old.Content().First()) || !slices.Contains(origins, nil) {
		t.Errorf("one quote must be the old one and the other new, but they come from %v", origins)
	}
}

func TestOneNodeStaysInSeveralPlaces(t *testing.T) {
	old, same := document(t, "one|kept|two"), document(t, "new").Content().First()
	cur := old.WithContent(doc.NewFragment(same, old.Content().At(1), same))
	if got := Match(old, cur, nil).Staying(old, cur.Content().Nodes()); !slices.Equal(got, []int{0, 1, 2}) {
		t.Errorf("the paragraphs keep the places %v", got)
	}
}

func TestSurvivorsAreTheTokensThatNoStepReplaced(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		const size = 30
		tokens := make([]int, size) // where each token was at first, or -1
		for i := range tokens {
			tokens[i] = i
		}
		var steps []mapping.Map
		for range r.IntN(8) {
			start := r.IntN(len(tokens) + 1)
			span := mapping.Span{Start: start, OldSize: r.IntN(min(4, len(tokens)-start) + 1), NewSize: r.IntN(3)}
			tokens = slices.Replace(tokens, start, start+span.OldSize, slices.Repeat([]int{-1}, span.NewSize)...)
			steps = append(steps, mapping.NewMap(span))
		}
		survivors := Compose(Compose(steps...).Map())
		for old := range size {
			now, intact := survivors.Intact(mapping.Range{From: old, To: old + 1})
			if want := slices.Index(tokens, old); intact != (want >= 0) || intact && now.From != want {
				t.Fatalf("after %v, token %d is at %d, but Intact gives %v, %v", steps, old, want, now, intact)
			}
		}
	}
}

func TestSplit(t *testing.T) {
	var got []string
	for _, part := range Split("it's 2x café日本") {
		got = append(got, part)
	}
	if want := []string{"it", "'", "s", " ", "2x", " ", "café", "日", "本"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
