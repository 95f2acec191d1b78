package ops

// A list in meta can be changed item by item, so that one op suits pages whose lists differ:
//
//	{"tags": {"rename": {"golang": "go"}, "remove": ["misc"], "add": ["news"]}}

import (
	"errors"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

var errListChange = errors.New(`a value is text, a number, true, false, a list of those, or a change to a list: {"add":["a"],"remove":["b"],"rename":{"c":"d"}}`)

// A listChange renames items, then removes some, and then adds those that are not there.
type listChange struct {
	rename      doc.Attrs
	remove, add []any
}

func parseListChange(object doc.Attrs) (c listChange, err error) {
	for name, value := range object.All() {
		names, isObject := value.(doc.Attrs)
		switch {
		case name == "rename" && isObject:
			c.rename = names
		case name == "remove" && !isObject:
			c.remove = itemsOf(value)
		case name == "add" && !isObject:
			c.add = itemsOf(value)
		default:
			return c, errListChange
		}
	}
	if object.Len() == 0 {
		return c, errListChange
	}
	return c, nil
}

// itemsOf returns a value of meta as a list.
func itemsOf(value any) []any {
	items, isList := value.([]any)
	if !isList && value != nil {
		return []any{value}
	}
	return items
}

// brings returns the items that c can put into a list.
func (c listChange) brings() []any {
	items := slices.Clone(c.add)
	for _, item := range c.rename.All() {
		items = append(items, item)
	}
	return items
}

// apply returns the list that old becomes, and whether that differs.
func (c listChange) apply(old any) (list []any, changed bool, err error) {
	if text, ok := old.(string); ok && strings.ContainsAny(text, " ,") {
		return nil, false, errors.New("it is one text, which a site may split into items; give the whole list")
	}
	has := func(items []any, item any) bool {
		return slices.ContainsFunc(items, func(other any) bool { return doc.ValueEqual(other, item) })
	}
	list = []any{}
	keep := func(item any) {
		if !has(list, item) {
			list = append(list, item)
		}
	}
	for _, item := range itemsOf(old) {
		if name, ok := item.(string); ok && c.rename.Get(name) != nil {
			item, changed = c.rename.Get(name), true
		}
		if has(c.remove, item) {
			changed = true
		} else {
			keep(item)
		}
	}
	for _, item := range c.add {
		changed = changed || !has(list, item)
		keep(item)
	}
	return list, changed, nil
}
