package doc

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/stet-engine/stet/limit"
)

// A content expression is compiled in three stages: it is parsed into terms,
// the terms lay out a graph with free moves, and each set of places in that
// graph that some list of children can reach becomes one Match.
//
// Where several types may come next, those of a later part of the expression
// are preferred, and within a part the order is as written. Filling and wrapping
// follow that preference, so it has to be ProseMirror's.

const (
	maxExprTokens = 512
	maxExprStates = 512
)

// A term lays out the paths that match it, between two places.
type term func(g *graph, from, to *place)

type place struct {
	rank  int // later parts of the expression have higher ranks
	free  []*place
	moves []move
}

type move struct {
	typ *NodeType
	to  *place
}

type graph struct {
	places int
	work   int
}

func (g *graph) rank(p *place) *place {
	g.places++
	p.rank = g.places
	return p
}

// spent counts a step of layout, and reports whether there have been too many.
func (g *graph) spent() bool {
	g.work++
	return g.work > 4*maxExprStates
}

func sequence(terms []term) term {
	return func(g *graph, from, to *place) {
		for _, t := range terms[:len(terms)-1] {
			if g.spent() {
				return
			}
			mid := new(place)
			t(g, from, mid)
			from = g.rank(mid)
		}
		terms[len(terms)-1](g, from, to)
	}
}

// repeat matches t at least lo times, and at most hi unless hi is negative.
func repeat(t term, lo, hi int) term {
	return func(g *graph, from, to *place) {
		for i := 0; i < max(lo, hi) && !g.spent(); i++ {
			next := g.rank(new(place))
			if i >= lo {
				from.free = append(from.free, next)
			}
			t(g, from, next)
			from = next
		}
		if hi < 0 && !g.spent() {
			if lo == 0 {
				loop := g.rank(new(place))
				from.free, from = append(from.free, loop), loop
			}
			t(g, from, from)
		}
		from.free = append(from.free, to)
	}
}

var exprToken = regexp.MustCompile(`\w+|\S`)

type exprParser struct {
	schema *Schema
	tokens []string
	first  *NodeType
	err    error
}

func (p *exprParser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.tokens = nil
}

func (p *exprParser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0]
}

func (p *exprParser) take() string {
	token := p.peek()
	if token != "" {
		p.tokens = p.tokens[1:]
	}
	return token
}

func (p *exprParser) accept(token string) bool { return p.peek() == token && p.take() != "" }

func (p *exprParser) expect(token string) {
	if !p.accept(token) {
		p.fail("%q is missing", token)
	}
}

func (p *exprParser) number() int {
	token := p.take()
	n, err := strconv.Atoi(token)
	if err != nil {
		p.fail("%q is not a count", token)
	}
	return n
}

func (p *exprParser) choice() term {
	var options []term
	for more := true; more; more = p.accept("|") {
		terms := []term{p.repeated()}
		for !slices.Contains([]string{"", ")", "|"}, p.peek()) {
			terms = append(terms, p.repeated())
		}
		options = append(options, sequence(terms))
	}
	return func(g *graph, from, to *place) {
		for _, t := range options {
			t(g, from, to)
		}
	}
}

func (p *exprParser) repeated() term {
	for t := p.operand(); ; {
		switch {
		case p.accept("*"):
			t = repeat(t, 0, -1)
		case p.accept("+"):
			t = repeat(t, 1, -1)
		case p.accept("?"):
			t = repeat(t, 0, 1)
		case p.accept("{"):
			lo := p.number()
			hi := lo
			if p.accept(",") {
				if hi = -1; p.peek() != "}" {
					hi = p.number()
				}
			}
			p.expect("}")
			t = repeat(t, lo, hi)
		default:
			return t
		}
	}
}

func (p *exprParser) operand() term {
	if p.accept("(") {
		t := p.choice()
		p.expect(")")
		return t
	}
	name := p.take()
	var types []*NodeType
	for _, t := range p.schema.nodes {
		if t.Name() == name || p.schema.nodeNames[name] == nil && inGroup(t.spec.Group, name) {
			types = append(types, t)
			if p.first == nil {
				p.first = t
			}
			if t.IsInline() != p.first.IsInline() {
				p.fail("it mixes inline and block content")
			}
		}
	}
	if types == nil {
		p.fail("no node type or group is called %q", name)
	}
	return func(g *graph, from, to *place) {
		if g.spent() {
			return
		}
		for _, t := range types {
			from.moves = append(from.moves, move{t, to})
		}
	}
}

func compileContent(s *Schema, expr string) (*Match, error) {
	p := &exprParser{schema: s, tokens: exprToken.FindAllString(expr, maxExprTokens+1)}
	if len(p.tokens) == 0 {
		return &Match{validEnd: true}, nil
	}
	if err := limit.Check("content expression length", len(p.tokens), maxExprTokens); err != nil {
		return nil, err
	}
	t := p.choice()
	if p.peek() != "" {
		p.fail("unexpected %q", p.peek())
	}
	if p.err != nil {
		return nil, p.err
	}
	g, end := new(graph), new(place)
	start := g.rank(new(place))
	t(g, start, end)
	d := &determinizer{schema: s, end: g.rank(end), states: map[string]*Match{}}
	m := d.state([]*place{start})
	if g.spent() || d.spent() {
		return nil, &limit.Error{Name: "content expression states", Max: maxExprStates}
	}
	for _, state := range d.states {
		if !state.validEnd && state.DefaultType() == nil {
			return nil, errors.New("it requires text, or a node with a required attribute, which cannot be made up")
		}
	}
	return m, nil
}

type determinizer struct {
	schema *Schema
	end    *place
	states map[string]*Match
	work   int
}

func (d *determinizer) spent() bool { return len(d.states) > maxExprStates || d.work > 1<<18 }

// state returns the Match for being at any of places.
func (d *determinizer) state(places []*place) *Match {
	seen := map[*place]bool{}
	var live []*place
	for len(places) > 0 && !d.spent() {
		p := places[0]
		places = places[1:]
		if d.work++; !seen[p] {
			seen[p], places = true, append(places, p.free...)
			if len(p.moves) > 0 || p == d.end {
				live = append(live, p)
			}
		}
	}
	slices.SortFunc(live, func(a, b *place) int { return b.rank - a.rank })
	var key strings.Builder
	for _, p := range live {
		key.WriteString(strconv.Itoa(p.rank) + " ")
	}
	if m := d.states[key.String()]; m != nil || d.spent() {
		return m
	}
	m := &Match{validEnd: seen[d.end], next: make([]*Match, len(d.schema.nodes))}
	d.states[key.String()] = m
	targets := map[*NodeType][]*place{}
	for _, p := range live {
		for _, mv := range p.moves {
			if targets[mv.typ] == nil {
				m.edges = append(m.edges, edge{typ: mv.typ})
			}
			targets[mv.typ] = append(targets[mv.typ], mv.to)
		}
	}
	for i, e := range m.edges {
		to := d.state(targets[e.typ])
		m.edges[i].to, m.next[e.typ.index] = to, to
		if to == m {
			m.loops |= e.typ.bit &^ hasOtherType
		}
	}
	return m
}
