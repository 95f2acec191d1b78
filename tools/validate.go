package tools

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stet-engine/stet/doc"
)

// A validator checks arguments against a published schema, a field at a time.
// That lets it name the bad field, and keep the contract's order of checks.
type validator struct {
	schema     *jsonschema.Schema
	own        *jsonschema.Resolved // all but its properties and items
	properties map[string]*validator
	order      []string
	items      *validator
}

func newValidator(schema *jsonschema.Schema) *validator {
	own := *schema
	own.Properties, own.PropertyOrder, own.Required, own.AdditionalProperties, own.Items = nil, nil, nil, nil, nil
	resolved, err := own.Resolve(nil)
	if err != nil {
		panic("tools: " + err.Error())
	}
	v := &validator{schema: schema, own: resolved, properties: map[string]*validator{}, order: schema.PropertyOrder}
	if len(v.order) != len(schema.Properties) {
		v.order = slices.Sorted(maps.Keys(schema.Properties))
	}
	for name, property := range schema.Properties {
		v.properties[name] = newValidator(property)
	}
	if schema.Items != nil {
		v.items = newValidator(schema.Items)
	}
	return v
}

// takes reports whether value fits v, whatever its properties and items are.
func (v *validator) takes(value any) bool { return v.own.Validate(plain(value)) == nil }

// check validates the value of the field at path.
func (v *validator) check(path string, value any) error {
	if !v.takes(value) {
		return Errorf(InvalidArgument, "%s must be %s", path, describe(v.schema))
	}
	switch value := value.(type) {
	case doc.Attrs:
		return cmp.Or(v.checkNames(path+".", value), v.checkProperties(path+".", value, v.order))
	case []any:
		for i := 0; v.items != nil && i < len(value); i++ {
			if err := v.items.check(fmt.Sprintf("%s[%d]", path, i), value[i]); err != nil {
				return &itemError{i, err}
			}
		}
	}
	return nil
}

// An itemError is about one item of a list of ops.
type itemError struct {
	index int
	error
}

func (e *itemError) Unwrap() error { return e.error }

// checkProperties validates those of the named properties that v declares.
func (v *validator) checkProperties(prefix string, object doc.Attrs, names []string) error {
	for _, name := range names {
		value, given := object.Lookup(name)
		switch property := v.properties[name]; {
		case property == nil:
		case given:
			if err := property.check(prefix+name, value); err != nil {
				return err
			}
		case slices.Contains(v.schema.Required, name):
			return Errorf(InvalidArgument, "%s%s is missing; it must be %s", prefix, name, describe(property.schema))
		}
	}
	return nil
}

// checkNames refuses the properties that v does not declare, if it declares its all.
func (v *validator) checkNames(prefix string, object doc.Attrs) error {
	for name := range object.All() {
		if v.properties[name] == nil && v.schema.AdditionalProperties != nil {
			return Errorf(InvalidArgument, "%s is not an argument; there are %s", quote(prefix+name), cmp.Or(strings.Join(v.order, ", "), "none"))
		}
	}
	return nil
}

// plain returns value in the types of encoding/json.
func plain(value any) any {
	switch value := value.(type) {
	case doc.Attrs:
		object := make(map[string]any, value.Len())
		for name, v := range value.All() {
			object[name] = plain(v)
		}
		return object
	case []any:
		list := make([]any, len(value))
		for i, v := range value {
			list[i] = plain(v)
		}
		return list
	}
	return value
}

// describe says in words which values a schema allows.
func describe(s *jsonschema.Schema) string {
	var words []string
	for _, value := range s.Enum {
		words = append(words, string(doc.AppendValue(nil, value)))
	}
	if words != nil {
		return "one of " + strings.Join(words, ", ")
	}
	kind := cmp.Or(s.Type, strings.Join(s.Types, " or "), "value")
	switch {
	case s.MinLength != nil, s.MinItems != nil:
		kind = "non-empty " + kind
	case s.Minimum != nil:
		kind += fmt.Sprintf(" from %v", *s.Minimum)
	}
	if s.Maximum != nil {
		kind += fmt.Sprintf(" up to %v", *s.Maximum)
	}
	if s.MaxLength != nil {
		kind += fmt.Sprintf(" of at most %d characters", *s.MaxLength)
	}
	if strings.ContainsAny(kind[:1], "aeiou") {
		return "an " + kind
	}
	return "a " + kind
}
