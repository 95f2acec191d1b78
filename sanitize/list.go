package sanitize

import (
	"strconv"

	"golang.org/x/net/html"
)

// A listItem is an li element that knows its place only by numbers.
type listItem struct {
	node    *html.Node
	list    string // tells adjacent lists apart
	level   int
	ordered bool
	number  int
}

// rebuildLists replaces each run of list items among the children of parent by
// nested lists. If a child stands for items, take detaches it and returns them.
func rebuildLists(parent *html.Node, take func(*html.Node) []listItem) {
	type openList struct {
		node *html.Node
		last listItem
	}
	var open []openList
	for n := range children(parent) {
		if isFiller(n) {
			continue
		}
		next := n.NextSibling
		items := take(n)
		if items == nil {
			open = open[:0]
		}
		for _, item := range items {
			// An item that is shallower than its list, yet deeper than the list
			// around that, joins the list.
			for len(open) > 1 && open[len(open)-2].last.level >= item.level {
				open = open[:len(open)-1]
			}
			top := len(open) - 1
			if top >= 0 && open[top].last.level >= item.level {
				if last := open[top].last; last.ordered == item.ordered && (last.list == item.list || !item.ordered) {
					open[top].node.AppendChild(item.node)
					open[top].last = item
					continue
				}
				open, top = open[:top], top-1
			}
			list := newList(item)
			if top < 0 {
				parent.InsertBefore(list, next)
			} else {
				open[top].last.node.AppendChild(list)
			}
			open = append(open, openList{list, item})
		}
	}
}

func newList(first listItem) *html.Node {
	list := newElement("ul")
	if first.ordered {
		list.Data = "ol"
		if first.number != 1 {
			setAttr(list, "start", strconv.Itoa(first.number))
		}
	}
	list.AppendChild(first.node)
	return list
}

// nestSublists moves each list that is a direct child of list into the item
// before it.
func nestSublists(list *html.Node) {
	var item *html.Node
	for n := range children(list) {
		if is(n, "li") {
			item = n
		} else if is(n, "ul", "ol") && item != nil {
			item.AppendChild(detach(n))
		}
	}
}

// setChecked marks a list item as a task.
func setChecked(li *html.Node, checked bool) {
	setAttr(li, "data-checked", strconv.FormatBool(checked))
}
