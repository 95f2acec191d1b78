package tools

import "github.com/google/jsonschema-go/jsonschema"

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
func EditorID() Field { return Text("id", "The editor's id, from openleaf_list_editors.").Needed() }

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
