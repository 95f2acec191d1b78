package page

// Most of a page is blocks whose tags nest just as they are written. A parser has
// nothing to decide inside those, so the skeleton leaves their content out, and
// their items come straight from the tokens.

// maxPlainDepth bounds the nesting in a plain block.
const maxPlainDepth = 64

// findPlain marks the start tags of plain blocks.
func (t *tree) findPlain() {
	type frame struct {
		*token
		inP, inA bool
	}
	var open []frame // the elements that are plain so far
	for i := t.cursor; i < t.end; i++ {
		k := &t.tokens[i]
		switch top := len(open) - 1; {
		case k.kind == endToken && top >= 0 && open[top].name == k.name:
			open[top].plain, open = open[top].calm, open[:top]
		case k.kind == startToken:
			var parent frame
			if top >= 0 {
				if parent = open[top]; top == maxPlainDepth || k.block && parent.inP || k.name == "a" && parent.inA || !k.nestsIn(parent.class) {
					parent, open = frame{}, open[:0]
				}
			}
			switch {
			case k.void:
			case k.closed || k.slash || !k.simple && !k.calm:
				open = open[:0]
			default:
				open = append(open, frame{k, parent.inP || k.name == "p", parent.inA || k.name == "a"})
			}
		case k.kind == endToken, k.kind == rawToken, k.kind == ignoredToken:
			open = open[:0]
		}
	}
}

// nestsIn reports whether a start tag of class c only opens a child of parent,
// paragraphs and links aside.
func (c *class) nestsIn(parent *class) bool {
	switch {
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

// placePlain marks as placed the content of the plain block that starts at token i,
// and returns its end tag.
func (t *tree) placePlain(i int) int {
	for depth := 1; depth > 0; {
		i++
		k := &t.tokens[i]
		if k.placed = k.kind != endToken && k.kind != spaceToken; k.kind == endToken {
			depth--
		} else if k.kind == startToken && !k.void {
			depth++
		}
	}
	return i
}

// plainContent adds the items for the tokens from the cursor up to the end tag of
// the item parent, which is a plain block or lies in one.
func (t *tree) plainContent(parent int) {
	for {
		i := t.cursor
		k := &t.tokens[i]
		if k.kind == endToken {
			return
		}
		t.cursor++
		if k.kind != startToken && !k.seen && (!t.written || k.kind == textToken || k.kind == spaceToken) {
			t.leaf(k)
		}
		if k.seen = true; k.kind != startToken {
			continue
		}
		self, end := len(t.items), span{k.to, k.to}
		t.items = append(t.items, item{class: k.class, open: k.span, token: int32(i)})
		if !k.void {
			t.plainContent(self)
			last := &t.tokens[t.cursor]
			t.cursor, last.seen, end = t.cursor+1, true, last.span
		}
		t.items[self].close = end
		t.finish(self, parent)
	}
}
