package page

// Most of a page is blocks whose tags nest just as they are written. A parser has
// nothing to decide inside those, so the skeleton leaves their content out, and
// their items come straight from the tokens. In
//
//	<div><p>a <b>b</b></p><p>c</div>
//
// the first paragraph is well nested. The second and the div are not, since the
// end of the div must close that paragraph.

// maxWellNestedDepth bounds the nesting in a well-nested block.
const maxWellNestedDepth = 64

// An openTag is the start of an element that is well nested so far.
type openTag struct {
	*token
	inP, inA bool // it is, or lies in, a paragraph or a link
}

// findWellNested marks the start tags of well-nested blocks. Any token that a
// parser has a rule for spoils all the elements that are open.
func (t *tree) findWellNested() {
	var open []openTag
	for i := t.cursor; i < t.end; i++ {
		k, top := &t.tokens[i], len(open)-1
		switch {
		case k.kind == startToken:
			open = pushTag(open, k)
		case k.kind == endToken && top >= 0 && open[top].name == k.name:
			open[top].wellNested = open[top].selfContained
			open = open[:top]
		case k.kind == endToken, k.kind == rawToken, k.kind == ignoredToken:
			open = open[:0]
		}
	}
}

// pushTag returns the elements that are open and well nested after the start tag k.
func pushTag(open []openTag, k *token) []openTag {
	var parent openTag
	if len(open) > 0 {
		parent = open[len(open)-1]
		if len(open) > maxWellNestedDepth || !parent.takes(k.class) {
			parent, open = openTag{}, open[:0]
		}
	}
	switch {
	case k.void:
		return open
	case k.closed, k.slash, !k.simple && !k.selfContained:
		return open[:0]
	}
	return append(open, openTag{k, parent.inP || k.name == "p", parent.inA || k.name == "a"})
}

// takes reports whether a start tag of class c only opens a child of parent, and
// closes nothing.
func (parent openTag) takes(c *class) bool {
	switch {
	case c.block && parent.inP, c.name == "a" && parent.inA:
		return false
	case !c.block:
	case c.name == "li":
		return parent.name == "ul" || parent.name == "ol"
	case c.name == "dd", c.name == "dt":
		return parent.name == "dl"
	case headingLevel(c.name) > 0:
		return headingLevel(parent.name) == 0
	}
	return c.simple
}

// placeWellNested marks as placed the content of the well-nested block that starts
// at token i, and returns its end tag.
func (t *tree) placeWellNested(i int) int {
	for depth := 1; depth > 0; {
		i++
		k := &t.tokens[i]
		k.placed = k.kind != endToken && k.kind != spaceToken
		if k.kind == endToken {
			depth--
		} else if k.kind == startToken && !k.void {
			depth++
		}
	}
	return i
}

// addWellNested adds the items for the tokens from the cursor up to the end tag of
// the item parent, which is a well-nested block or lies in one.
func (t *tree) addWellNested(parent int) {
	for t.tokens[t.cursor].kind != endToken {
		i := t.cursor
		k := &t.tokens[i]
		t.cursor++
		if k.kind != startToken {
			if !k.seen && t.wants(k) {
				t.addLeaf(k)
			}
			k.seen = true
			continue
		}
		k.seen = true
		self, end := len(t.items), span{k.to, k.to}
		t.items = append(t.items, item{class: k.class, open: k.span, token: int32(i)})
		if !k.void {
			t.addWellNested(self)
			end = t.take(t.cursor)
		}
		t.items[self].close = end
		t.finish(self, parent)
	}
}
