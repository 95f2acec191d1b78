package htmldoc

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/stet-engine/stet/doc"
)

// Markdown and most HTML have one kind of list, in which any item may have a
// checkbox: <li data-checked="true">. Some schemas have separate types for tasks
// and for lists of them. The functions here mark such elements with what the
// rules of those types match.

// partTasks marks a list as one of tasks if its first item is one. Each later run
// of items of the other kind moves to a list of its own, which is read next.
func (r *ruleReader) partTasks(list *html.Node) {
	tasks, first := r.schema.TaskFor(doc.BulletList), childOf(list, "li")
	if tasks == nil || first == nil || tasks == r.schema.NodeFor(doc.BulletList) || r.isMarked(list, tasks) {
		return
	}
	run, runIsTasks := list, r.isTask(first)
	for _, item := range slices.Collect(list.ChildNodes()) {
		if item.DataAtom == atom.Li && r.isTask(item) != runIsTasks {
			next := &html.Node{Type: html.ElementNode, Data: list.Data, DataAtom: list.DataAtom}
			list.Parent.InsertBefore(next, run.NextSibling)
			run, runIsTasks = next, !runIsTasks
		}
		if run != list {
			list.RemoveChild(item)
			run.AppendChild(item)
		}
	}
	if r.isTask(first) {
		r.mark(list, tasks)
	}
}

// markTask marks an item as a task if it is one, or if its list holds only tasks.
func (r *ruleReader) markTask(item *html.Node) {
	task, list := r.schema.TaskFor(doc.ListItem), r.top().typ
	inTasks := list != nil && list.IsTask() && r.top().el != nil
	if task != nil && (inTasks || r.isTask(item)) {
		r.mark(item, task)
	}
}

func (r *ruleReader) isTask(item *html.Node) bool {
	_, hasBox := lookup(item, "data-checked")
	return hasBox || r.isMarked(item, r.schema.TaskFor(doc.ListItem))
}

// writingRule returns the rule that writes a node of type t, or nil.
func (r *ruleReader) writingRule(t *doc.NodeType) *rule {
	if _, ok := r.writing[t]; !ok && t != nil {
		r.writing[t] = choose(nodeRules(t), t.DefaultAttrs())
	}
	return r.writing[t]
}

// isMarked reports whether el has the attributes that tell t from other types.
func (r *ruleReader) isMarked(el *html.Node, t *doc.NodeType) bool {
	u := r.writingRule(t)
	return u != nil && u.Match.Len() > 0 && u.matches(newClaim(el))
}

// mark gives el the tag and the attributes that make it a node of type t.
func (r *ruleReader) mark(el *html.Node, t *doc.NodeType) {
	u := r.writingRule(t)
	if u == nil || r.isMarked(el, t) {
		return
	}
	if el.Data != u.tags[0] {
		r.dropElement(el.Data)
		el.Data = u.tags[0]
	}
	var marks []html.Attribute
	for name, v := range u.Match.All() {
		value, _ := spell(v)
		marks = append(marks, html.Attribute{Key: strings.ToLower(name), Val: value})
	}
	el.Attr = append(marks, el.Attr...)
}
