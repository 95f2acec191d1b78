package links

import (
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stet-engine/stet/internal/joint"
)

// spellings returns paths by which l, in p, may reach the file called id. The most like
// its own come first. was is where it led.
func (s *Site) spellings(p *Page, l link, was target, id string) []string {
	paths := []string{l.path}
	if id == p.ID && l.fragment != "" && (l.syntax.isURL() || l.syntax == wikilink) && l.fragmentAt.from == l.pathAt.to {
		paths = append(paths, "")
	}
	if l.path == "" { // there is no style to follow but the site's
		was = target{start: atFolder, exact: l.syntax.isURL()}
		if p.site.urlsOnly && l.syntax.isURL() {
			was, l.path = target{start: atPage}, "/"
		}
	}
	written := id
	if !was.exact {
		written = route(id)
		if isIndex(l.path) || !l.syntax.isURL() && l.syntax != nameTag || stem(l.path) != l.path {
			written = stem(id)
		}
	}
	if was.start == anywhere || l.syntax == wikilink && !strings.Contains(l.path, "/") {
		return append(paths, path.Base(written), written, "/"+written)
	}
	next := joint.Rel(was.dir(p), written)
	if top := s.folder.Path(); strings.HasPrefix(was.root, "..") {
		next = joint.Rel(path.Join(top, was.root), path.Join(top, written))
	}
	switch {
	case strings.HasPrefix(l.path, "/"):
		next = path.Join("/", next)
	case strings.HasPrefix(l.path, "./") && !strings.HasPrefix(next, "."):
		next = "./" + next
	}
	switch {
	case was.exact && !strings.HasSuffix(l.path, "/"):
	case stem(l.path) != l.path:
		next += path.Ext(l.path)
	case strings.HasSuffix(l.path, "/") || written == path.Dir(id):
		next = strings.TrimSuffix(next, "/") + "/"
	}
	return append(paths, next)
}

// rebased is judge for a link that led to no file of the folder. If it is relative and
// has come to another folder, it is made to lead where it did.
func rebased(from, p *Page, l link, was target) (fault string, r *repair) {
	relative := l.syntax.isURL() && !strings.HasPrefix(l.path, "/")
	if !relative || path.Dir(from.ID) == path.Dir(p.ID) {
		return "", nil
	}
	next := l
	next.path = joint.Rel(path.Dir(p.ID), path.Join(path.Dir(from.ID), l.path))
	if strings.HasSuffix(l.path, "/") {
		next.path += "/"
	}
	if was.unknown {
		fault = elsewhere
	}
	return fault, p.spell(l, next)
}

// spell returns the repair that turns l into next, or nil if its syntax cannot hold that.
// An agent chooses the names of files and headings, so nothing in them may become markup.
func (p *Page) spell(l, next link) *repair {
	r := &repair{l, p.src[l.pathAt.from:l.pathAt.to], p.src[l.fragmentAt.from:l.fragmentAt.to]}
	isUTF8 := utf8.ValidString(p.src)
	plain := func(r rune) bool {
		isLetter := unicode.In(r, unicode.L, unicode.M, unicode.N) && (isUTF8 || r < utf8.RuneSelf)
		return isLetter || strings.ContainsRune("-._/", r) || l.syntax == wikilink && strings.ContainsRune(" ,'()&+?!", r)
	}
	fits := true
	encode := func(s string) string {
		var b strings.Builder
		for _, r := range s {
			if plain(r) {
				b.WriteRune(r)
				continue
			}
			fits = fits && l.syntax.isURL()
			for _, c := range []byte(string(r)) {
				fmt.Fprintf(&b, "%%%02X", c)
			}
		}
		return b.String()
	}
	if next.path != l.path {
		r.newPath = encode(next.path)
	}
	if next.fragment != l.fragment {
		r.newFragment = "#" + encode(next.fragment)
	}
	if !fits {
		return nil
	}
	return r
}

// repaired returns the file with repairs, which are in order.
func (p *Page) repaired(repairs []repair) []byte {
	var b []byte
	done := 0
	for _, r := range repairs {
		b = append(append(b, p.src[done:r.pathAt.from]...), r.newPath...)
		b = append(append(b, p.src[r.pathAt.to:r.fragmentAt.from]...), r.newFragment...)
		done = r.fragmentAt.to
	}
	return append(b, p.src[done:]...)
}
