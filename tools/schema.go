package tools

import (
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// A Field is a property of an [Object].
type Field struct {
	Name     string
	Schema   *jsonschema.Schema
	Required bool
}

// Object returns the schema of an object that has these fields and no others.
func Object(fields ...Field) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}}
	for _, f := range fields {
		s.Properties[f.Name], s.PropertyOrder = f.Schema, append(s.PropertyOrder, f.Name)
		if f.Required {
			s.Required = append(s.Required, f.Name)
		}
	}
	return s
}

// Text returns an optional field that is a non-empty string.
func Text(name, description string) Field {
	return Field{Name: name, Schema: &jsonschema.Schema{Type: "string", MinLength: new(1), Description: description}}
}

// Flag returns an optional field that is true or false.
func Flag(name, description string) Field { return typed(name, description, "boolean") }

// Count returns an optional field that is a whole number of at least min.
func Count(name, description string, min float64) Field {
	f := typed(name, description, "integer")
	f.Schema.Minimum = &min
	return f
}

// Choice returns an optional field that is one of values.
func Choice(name, description string, values ...any) Field {
	f := typed(name, description, "string")
	f.Schema.Enum = values
	return f
}

// Needed returns f as a required field.
func (f Field) Needed() Field {
	f.Required = true
	return f
}

// EditorID returns the required field that names an editor.
func EditorID() Field { return Text("id", "Document id or file path.").Needed() }

// Cursor returns the optional field that asks for a later page of a result.
func Cursor() Field {
	return Text("cursor", "From a truncated result.")
}

// In returns the optional field that lists where to look for text. [Call.Query] reads it.
func In(description string) Field {
	f := typed("in", description, "array")
	f.Schema.Items = Choice("", "", "text", "fields", "addresses").Schema
	return f
}

func typed(name, description, kind string) Field {
	return Field{Name: name, Schema: &jsonschema.Schema{Type: kind, Description: description}}
}

// nested returns an optional field that is an object.
func nested(name, description string, fields ...Field) Field {
	s := Object(fields...)
	s.Description = description
	return Field{Name: name, Schema: s}
}

// clearable returns f allowing null too.
func (f Field) clearable() Field {
	f.Schema.Types, f.Schema.Type = []string{f.Schema.Type, "null"}, ""
	if f.Schema.Enum != nil {
		f.Schema.Enum = append(f.Schema.Enum, nil)
	}
	return f
}

// portable returns a copy of s that does not mention null, for publishing. Gemini refuses
// a whole request for one array of types, or one null in an enum. Nor does the copy forbid
// an optional string to be empty, since that is taken as absent.
func portable(s *jsonschema.Schema) *jsonschema.Schema {
	s = s.CloneSchemas()
	var strip func(*jsonschema.Schema)
	strip = func(s *jsonschema.Schema) {
		types := slices.DeleteFunc(slices.Clone(s.Types), func(t string) bool { return t == "null" })
		if len(types) == 1 {
			s.Type, s.Types = types[0], nil
		}
		s.Enum = slices.DeleteFunc(slices.Clone(s.Enum), func(value any) bool { return value == nil })
		for name, property := range s.Properties {
			if !slices.Contains(s.Required, name) && property.MinLength != nil && *property.MinLength == 1 {
				property.MinLength = nil
			}
			strip(property)
		}
		if s.Items != nil {
			strip(s.Items)
		}
	}
	strip(s)
	return s
}

// addField adds an optional field to the schema of an object.
func addField(object *jsonschema.Schema, f Field) {
	object.Properties[f.Name], object.PropertyOrder = f.Schema, append(slices.Clip(object.PropertyOrder), f.Name)
}
