package htmlx

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/stet-engine/stet/limit"
)

// parserDepth is how many elements x/net/html keeps open, html and body aside.
const parserDepth = 510

// Check returns a [*limit.Error] if parsing src would pass one of the limits
// that a [Budget] guards. It does not check the size of src.
func Check(src string, lim limit.Limits) error {
	lim = lim.OrDefault()
	// An element or an attribute takes two bytes at least.
	if n := len(src) / 2; n <= min(lim.Nesting, lim.Attributes, lim.TableCells) && n*n <= lim.ReopenedFormatting {
		return nil
	}
	b := NewBudget(lim)
	z := html.NewTokenizer(strings.NewReader(src))
	for tt := z.Next(); tt != html.ErrorToken; tt = z.Next() {
		if err := b.Token(z, tt); err != nil {
			return err
		}
	}
	return nil
}

// Fragment checks src and parses it as the content of an element named
// context. The nodes have no parent and no siblings.
//
// In the context "template", rows and cells without a table survive if one of
// them is the first element.
func Fragment(src, context string, lim limit.Limits) ([]*html.Node, error) {
	if err := Check(src, lim); err != nil {
		return nil, err
	}
	parent := &html.Node{Type: html.ElementNode, Data: context, DataAtom: atom.Lookup([]byte(context))}
	nodes, err := html.ParseFragment(strings.NewReader(src), parent)
	if err != nil {
		return nil, ParseError(err, lim)
	}
	for _, n := range nodes {
		if err := CheckDepth(n, lim); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

// CheckDepth returns a [*limit.Error] if the elements of n, itself included,
// nest past the limit.
func CheckDepth(n *html.Node, lim limit.Limits) error {
	if most := lim.OrDefault().Nesting; deeper(n, most) {
		return &limit.Error{Name: "nesting", Max: most}
	}
	return nil
}

func deeper(n *html.Node, room int) bool {
	if n.Type == html.ElementNode {
		if room--; room < 0 {
			return true
		}
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if deeper(c, room) {
			return true
		}
	}
	return false
}

// ParseError turns the error that x/net/html gives for too many open elements
// into a [*limit.Error]. It returns any other error, and nil, as it is.
func ParseError(err error, lim limit.Limits) error {
	if err != nil && strings.Contains(err.Error(), "open stack of elements") {
		return &limit.Error{Name: "nesting", Max: min(lim.OrDefault().Nesting, parserDepth)}
	}
	return err
}
