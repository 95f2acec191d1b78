// Package css splits a style attribute into its declarations, and knows the values
// that count as formatting.
package css

import "strings"

// A Declaration is one property with its value.
type Declaration struct {
	Name      string // in lower case, unless it is a custom property (--name)
	Value     string // as written, without comments, outer whitespace and !important
	Important bool
}

const space = " \t\n\r\f"

// Parse returns the declarations of a style attribute in order, repeated
// properties included. A semicolon in a string, in brackets, in a comment or
// after a backslash ends nothing. Parts with no name or no value are skipped.
func Parse(style string) []Declaration {
	var decls []Declaration
	for style != "" {
		var part string
		part, style = next(style)
		name, value, _ := strings.Cut(part, ":")
		d := Declaration{Name: strings.Trim(name, space), Value: strings.Trim(value, space)}
		if i := strings.LastIndexByte(d.Value, '!'); i >= 0 && strings.EqualFold(strings.TrimLeft(d.Value[i+1:], space), "important") {
			d.Value, d.Important = strings.TrimRight(d.Value[:i], space), true
		}
		if d.Name == "" || d.Value == "" || strings.ContainsAny(d.Name, space+`"'(){}[]`) {
			continue
		}
		if !strings.HasPrefix(d.Name, "--") {
			d.Name = strings.ToLower(d.Name)
		}
		decls = append(decls, d)
	}
	return decls
}

// Get returns the value that decls give a property: the last important one, or
// else the last one. It returns "" if there is none.
func Get(decls []Declaration, name string) string {
	var found Declaration
	for _, d := range decls {
		if d.Name == name && (d.Important || !found.Important) {
			found = d
		}
	}
	return found.Value
}

// IsClosed reports whether value leaves no quote or bracket open, which would swallow
// what comes after it.
func IsClosed(value string) bool {
	return !strings.ContainsAny(value, `"'([{\`) || len(Parse("a:"+value+";b:c")) == 2
}

// next cuts s at the semicolon that ends its first declaration. Each comment in
// that declaration becomes a space.
func next(s string) (part, rest string) {
	var (
		before []byte // the text up to the last comment
		start  int
		depth  int
		quote  byte // what ends the string or unquoted URL that we are in
	)
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '(' && opensBareURL(s, i):
			quote = ')'
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth = max(depth-1, 0)
		case c == '/' && strings.HasPrefix(s[i:], "/*"):
			before = append(append(before, s[start:i]...), ' ')
			_, after, _ := strings.Cut(s[i+2:], "*/")
			start = len(s) - len(after)
			i = start - 1
		case c == ';' && depth == 0:
			return string(before) + s[start:i], s[i+1:]
		}
	}
	return string(before) + s[start:], ""
}

// opensBareURL reports whether the parenthesis s[i] begins a url() without quotes.
func opensBareURL(s string, i int) bool {
	if i < 3 || !strings.EqualFold(s[i-3:i], "url") {
		return false
	}
	arg := strings.TrimLeft(s[i+1:], space)
	return arg == "" || arg[0] != '"' && arg[0] != '\''
}
