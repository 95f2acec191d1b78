package joint

import (
	"path"
	"strings"
)

// Rel returns the way from the folder dir to id. Both are clean and slash-separated.
func Rel(dir, id string) string {
	split := func(p string) []string {
		if p == "." {
			return nil
		}
		return strings.Split(p, "/")
	}
	from, to := split(dir), split(id)
	for len(from) > 0 && len(to) > 0 && from[0] == to[0] {
		from, to = from[1:], to[1:]
	}
	return path.Clean(strings.Repeat("../", len(from)) + strings.Join(to, "/"))
}
