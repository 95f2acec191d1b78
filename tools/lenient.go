package tools

// This file reads arguments as a model meant them. Some models fill each optional
// argument with null or "", and some clients send an array or a number as JSON in a
// string. A value is only reread if its schema would refuse it, so no valid call changes:
//
//	{"ops":"[{\"op\":\"delete\",\"text\":\"x\",\"handle\":null}]","dry_run":"true","base_revision":""}
//	{"ops":[{"op":"delete","text":"x"}],"dry_run":true}

import (
	"slices"

	"github.com/stet-engine/stet/doc"
)

// meant returns value as it was meant for v's schema.
func (v *validator) meant(value any) any {
	switch value := v.unquoted(value).(type) {
	case doc.Attrs:
		return v.meantObject(value)
	case []any:
		items := slices.Clone(value)
		for i := 0; v.items != nil && i < len(items); i++ {
			items[i] = v.items.meant(items[i])
		}
		return items
	default:
		return value
	}
}

// unquoted returns the JSON in a string that v refuses, if v takes that, or else value.
func (v *validator) unquoted(value any) any {
	text, isString := value.(string)
	if !isString || v.takes(text) {
		return value
	}
	inner, err := doc.ParseValue([]byte(text))
	if err == nil && (inner == nil || v.takes(inner)) {
		return inner
	}
	return value
}

// meantObject leaves out the optional properties that are blank.
//
// A blank can have a meaning: null clears an attribute. But one that has none shows that
// the model fills in all that it does not need, and then the others in the same object
// mean nothing either.
func (v *validator) meantObject(object doc.Attrs) doc.Attrs {
	var blanks []string
	filled := false
	for name, given := range object.All() {
		property := v.properties[name]
		if property == nil {
			continue
		}
		value := property.meant(given)
		if isEmptyObject(value) && !isEmptyObject(given) { // it was nothing but blanks
			value = nil
		}
		object = object.With(name, value)
		if (value == nil || value == "") && !slices.Contains(v.schema.Required, name) {
			blanks = append(blanks, name)
			filled = filled || !property.takes(value)
		}
	}
	for _, name := range blanks {
		property := v.properties[name]
		if !property.takes(object.Get(name)) || filled && property.takes(nil) {
			object = object.Without(name)
		}
	}
	return object
}

func isEmptyObject(value any) bool {
	object, ok := value.(doc.Attrs)
	return ok && object.Len() == 0
}
