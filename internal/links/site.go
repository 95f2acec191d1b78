package links

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/joint"
	"github.com/stet-engine/stet/internal/parallel"
	"github.com/stet-engine/stet/internal/template"
)

// A convention is how the sites of one dialect lead from a link to a place.
type convention struct {
	filesOnly bool // a link names a file or a folder in full
	pageIsDir bool // "a/b.md" is served as "a/b/", and a link that names no file starts there
	noSlash   bool // or "a/b/index.md" as "a/b", so that such a link starts at "a"
	urlsOnly  bool // the build leaves a link to a source file as it is, so a new link must name the URL
	fromRoot  bool // a relative link to a file may also start at a folder above
	byName    bool // or be just the end of the file's path
	labels    bool // an explicit id can be reached from any page
	builds    bool // a page can include others
	exactCase bool // of fragments
	byWords   bool // a fragment is a heading's words, whatever is between them
}

// conventions has one for each dialect. The zero convention is for HTML, and for Markdown of no known site.
var conventions = map[string]convention{
	"github":    {filesOnly: true},
	"mkdocs":    {pageIsDir: true, builds: true, exactCase: true},
	"jekyll":    {pageIsDir: true, builds: true, exactCase: true},
	"hugo":      {pageIsDir: true, urlsOnly: true, builds: true, exactCase: true},
	"mdx":       {pageIsDir: true, noSlash: true, fromRoot: true, builds: true, exactCase: true},
	"myst":      {labels: true, fromRoot: true, builds: true},
	"vitepress": {builds: true, exactCase: true},
	"pandoc":    {builds: true, exactCase: true},
	"obsidian":  {fromRoot: true, byName: true, byWords: true},
}

// A Folder is where a site's pages come from.
type Folder struct {
	joint.Files
	// IDs lists the documents.
	IDs []string
	// Open returns an editor of one. It fails for one that its caller may not read.
	Open joint.Opener
	// Readable reports whether its caller may read one.
	Readable func(id string) bool
}

// A Site is a folder at one moment. It reads only what it is asked about.
type Site struct {
	folder  Folder
	ids     []string
	listed  map[string]bool
	changed map[string]*Page // in place of the folder's; nil for a file that is not there
	loaded  *sync.Map        // of func() (*Page, error), by id
	missing sync.Map         // of bool, by the path of a folder

	routes, names func() map[string][]string
	declared      func() declarations
}

// Open returns the site that folder is now.
func Open(folder Folder) *Site {
	s := &Site{folder: folder, ids: folder.IDs, loaded: new(sync.Map)}
	return s.With(nil)
}

// With returns s with other versions of some pages, or without those that are nil.
func (s *Site) With(changed map[string]*Page) *Site {
	next := &Site{folder: s.folder, listed: map[string]bool{}, changed: map[string]*Page{}, loaded: s.loaded}
	maps.Copy(next.changed, s.changed)
	maps.Copy(next.changed, changed)
	for _, id := range s.ids {
		next.listed[id] = true
	}
	for id, p := range changed {
		if next.listed[id] = true; p == nil {
			delete(next.listed, id)
		}
	}
	next.ids = slices.Sorted(maps.Keys(next.listed))
	next.routes = sync.OnceValue(func() map[string][]string { return next.index(routeKey) })
	next.names = sync.OnceValue(func() map[string][]string {
		return next.index(func(id string) string { return path.Base(routeKey(id)) })
	})
	next.declared = sync.OnceValue(next.readDeclarations)
	return next
}

func (s *Site) index(key func(id string) string) map[string][]string {
	index := map[string][]string{}
	for _, id := range s.ids {
		index[key(id)] = append(index[key(id)], id)
	}
	return index
}

// page returns a listed document.
func (s *Site) page(id string) (*Page, error) {
	if p := s.changed[id]; p != nil {
		return p, nil
	}
	load, _ := s.loaded.LoadOrStore(id, sync.OnceValues(func() (*Page, error) {
		e, release, err := s.folder.Open(id)
		if err != nil {
			return nil, err
		}
		defer release()
		return NewPage(e.ID(), e, e.Doc(), e.Bytes()), nil
	}))
	return load.(func() (*Page, error))()
}

// source returns the bytes of a listed document, or none if it cannot be read.
func (s *Site) source(id string) string {
	if p := s.changed[id]; p != nil {
		return p.src
	}
	if !s.folder.Readable(id) {
		return ""
	}
	data, _ := s.folder.Read(id)
	return string(data)
}

var (
	indexNames = []string{"index", "_index", "readme", "page"}
	// ordering matches what generators leave out of a name: a collection's underscore, a number or a date.
	ordering = regexp.MustCompile(`^(?:_|\d{4}-\d\d-\d\d-|\d+[-_] *)`)
)

// stem returns a path without the extension of a document.
func stem(p string) string {
	if editor.FileFormat(p) == "" {
		return p
	}
	return strings.TrimSuffix(p, path.Ext(p))
}

func isIndex(id string) bool {
	return slices.Contains(indexNames, strings.ToLower(path.Base(stem(id))))
}

// route returns the path at which a document is served: "a/b" for "a/b.md" and for "a/b/index.md".
func route(id string) string {
	if isIndex(id) {
		return path.Dir(id)
	}
	return stem(id)
}

// routeKey returns what a document's id and the paths of its URLs have in common.
func routeKey(p string) string { return strings.ToLower(strings.ReplaceAll(route(p), " ", "-")) }

// declarations are the names that pages give themselves.
type declarations struct {
	routes map[string]string // by routeKey; with a slash in front if from the site's root
	labels map[string]string // in lower case
}

var (
	routeKeys = regexp.MustCompile(`(?m)^\s*"?(permalink|url|slug|id|aliases|redirect_from)"?\s*[:=](.*(?:\n\s*- .*)*)`)
	pathValue = regexp.MustCompile(`[^\s"',\[\]]+`)
)

// declaredRoutes returns the routes that a page has beside that of its id.
func declaredRoutes(id, src string) (routes []string) {
	parts := strings.Split(route(id), "/")
	for i, part := range parts {
		parts[i] = ordering.ReplaceAllString(part, "")
	}
	plain := path.Join(parts...)
	routes = []string{plain}
	src = strings.TrimPrefix(src, "\uFEFF")
	for _, m := range routeKeys.FindAllStringSubmatch(src[:template.FindFrontMatter(src).Len], -1) {
		for _, value := range pathValue.FindAllString(m[2], -1) {
			if m[1] == "permalink" || m[1] == "url" || strings.HasPrefix(value, "/") {
				routes = append(routes, path.Join("/", value))
			} else if value != "-" {
				routes = append(routes, path.Join(path.Dir(plain), value))
			}
		}
	}
	return routes
}

func (s *Site) readDeclarations() declarations {
	routes, labels := make([][]string, len(s.ids)), make([][]string, len(s.ids))
	_ = parallel.Each(context.Background(), len(s.ids), func(i int) error {
		src := s.source(s.ids[i])
		routes[i] = declaredRoutes(s.ids[i], src)
		if strings.Contains(src, ")=") || strings.Contains(src, ":name:") || strings.Contains(src, ":label:") || strings.Contains(src, "{#") {
			labels[i] = explicitIDs(src)
		}
		return nil
	})
	d := declarations{map[string]string{}, map[string]string{}}
	for i, id := range s.ids {
		for _, r := range routes[i] {
			d.routes[routeKey(r)] = id
		}
		for _, label := range labels[i] {
			d.labels[strings.ToLower(label)] = id
		}
	}
	return d
}

// A start is where the path of a link begins.
type start int

const (
	atFolder start = iota // of the page that has the link
	atPage                // itself, as if it were a folder
	atParent              // the folder of its URL
	atRoot                // a folder above
	anywhere              // it is only a name, or the end of a path
)

// A target is where a link leads, and by which way.
type target struct {
	id      string // of a file or folder; "" if there is none
	unknown bool   // the link leads out of the folder
	lacking bool   // the file has no such anchor
	label   bool   // it was found by a label alone

	start start
	root  string // for atRoot
	exact bool   // the path is the file's own, and not a route
}

// fault says why t is nowhere, or is "".
func (t target) fault() string {
	switch {
	case t.lacking:
		return "no such anchor"
	case t.id == "" && !t.unknown:
		return "no such file"
	}
	return ""
}

// resolve returns where l, which is in from, leads.
func (s *Site) resolve(from *Page, l link) target {
	t := s.file(from, l)
	if t.id != "" && l.fragment != "" && s.listed[t.id] {
		page := from
		if t.id != from.ID {
			page, _ = s.page(t.id)
		}
		t.lacking = page != nil && !page.has(l.fragment)
	}
	isName := l.path == "" || l.fragment == ""
	unsure := t.fault() != "" || l.path == "" && !from.anchors().ids[from.key(l.fragment)]
	if from.site.labels && isName && unsure {
		if id, ok := s.declared().labels[strings.ToLower(l.path+l.fragment)]; ok {
			return target{id: id, label: true}
		}
	}
	return t
}

// file returns the file that the path of l names.
func (s *Site) file(from *Page, l link) target {
	switch {
	case l.path == "":
		return target{id: from.ID}
	case l.syntax == labelRole:
		return target{}
	}
	ways := s.ways(from, l)
	unknown := false
	for _, way := range ways {
		p := way.join(from, l.path)
		way.id, way.exact = s.lookup(from, p)
		if way.id != "" {
			return way
		}
		if way.start == atFolder {
			_, known := s.folder.Exists(p)
			unknown = unknown || !known
		}
	}
	if l.syntax == wikilink || l.syntax == nameTag || from.site.byName {
		if t := s.named(from, l.path); t.id != "" || t.unknown {
			return t
		}
	}
	for i := 0; !from.site.filesOnly && editor.FileFormat(l.path) != editor.Markdown && i < len(ways); i++ {
		way, routes := ways[i], s.declared().routes
		key := routeKey(way.join(from, l.path))
		if way.id = routes[key]; way.id == "" {
			way.id = routes[routeKey(path.Join("/", key))]
		}
		if way.id != "" {
			return way
		}
	}
	return target{unknown: unknown}
}

// ways returns where the path of l may begin, the likeliest first.
func (s *Site) ways(from *Page, l link) (ways []target) {
	rooted := strings.HasPrefix(l.path, "/") || l.syntax == sourceTag
	if !rooted {
		ways = []target{{start: atFolder}}
		if from.site.pageIsDir && l.syntax.isURL() && editor.FileFormat(l.path) != editor.Markdown {
			ways = append(ways, target{start: atPage})
			if strings.HasSuffix(l.path, "/") {
				slices.Reverse(ways)
			}
			if from.site.noSlash && isIndex(from.ID) {
				ways = append(ways, target{start: atParent})
			}
		}
		mayStartAbove := from.site.fromRoot || l.syntax == nameTag || l.syntax == wikilink
		if !mayStartAbove || strings.HasPrefix(l.path, ".") {
			return ways
		}
	}
	// Which folder is the site's root is up to its config. It is one above the page.
	var roots []string
	for dir := from.ID; dir != "."; {
		dir = path.Dir(dir)
		roots = slices.Insert(roots, 0, dir)
	}
	for _, inner := range []string{".", "public", "static", "src/pages"} {
		for _, root := range roots {
			ways = append(ways, target{start: atRoot, root: path.Join(root, inner)})
		}
	}
	return append(ways, target{start: atRoot, root: ".."}, target{start: atRoot, root: "../.."})
}

// dir returns the folder at which t begins, for a link in from.
func (t target) dir(from *Page) string {
	switch t.start {
	case atPage:
		return route(from.ID)
	case atParent:
		return path.Join(route(from.ID), "..")
	case atRoot:
		return t.root
	}
	return path.Dir(from.ID)
}

func (t target) join(from *Page, p string) string { return path.Join(t.dir(from), p) }

// inside returns a path that leaves the folder and comes back as one that stays in it.
func (s *Site) inside(p string) string {
	top := s.folder.Path()
	if !strings.HasPrefix(p, "../") || top == "" {
		return p
	}
	return joint.Rel(top, path.Join(top, p))
}

// lookup returns the file at p, and whether p is its own path.
func (s *Site) lookup(from *Page, p string) (id string, exact bool) {
	if p = s.inside(p); s.listed[p] {
		return p, true
	}
	namesSource := editor.FileFormat(p) == editor.Markdown
	for _, id := range s.routes()[routeKey(p)] {
		if !namesSource && (!from.site.filesOnly || isIndex(id) && path.Dir(id) == p) {
			return id, false
		}
	}
	if _, gone := s.changed[p]; gone {
		return "", false
	}
	if s.exists(p) {
		return p, true
	}
	for _, ext := range []string{".rst", ".ipynb", ".astro", ".tsx", ".jsx", ".js"} { // pages that are not ours
		if from.site.builds && s.exists(stem(p)+ext) {
			return stem(p) + ext, false
		}
	}
	return "", false
}

// exists reports whether the disk has anything at p. A link is tried in many folders, most of
// which are not there, so the disk is asked once about each.
func (s *Site) exists(p string) bool {
	dir := path.Dir(p)
	missing, asked := s.missing.Load(dir)
	if !asked {
		exists, known := s.folder.Exists(dir)
		missing = known && !exists
		s.missing.Store(dir, missing)
	}
	if missing.(bool) {
		return false
	}
	exists, _ := s.folder.Exists(p)
	return exists
}

// named returns the document whose path ends with p, the nearest to from if there are several.
func (s *Site) named(from *Page, p string) target {
	key := strings.Trim(routeKey(p), "/")
	t := target{start: anywhere, exact: stem(p) != p}
	for _, id := range s.names()[path.Base(key)] {
		distance := func(id string) int { return strings.Count(joint.Rel(path.Dir(from.ID), id), "/") }
		if strings.HasSuffix("/"+routeKey(id), "/"+key) && (t.id == "" || distance(id) < distance(t.id)) {
			t.id = id
		}
	}
	if t.id == "" && !t.exact && attachment.MatchString(p) {
		t.unknown = true // it can be in any folder, and only documents are listed
	}
	return t
}

var attachment = regexp.MustCompile(`\.[A-Za-z][A-Za-z\d]{1,5}$`)

// Check returns the broken links in the document called id.
func (s *Site) Check(id string) ([]Broken, error) {
	p, err := s.page(id)
	if err != nil || p.ID != id { // a symbolic link is checked under its file's own id
		return nil, err
	}
	var broken []Broken
	for _, l := range p.links() {
		fault := s.resolve(p, l).fault()
		if fault != "" && l.syntax != labelRole { // that label may be in another project
			broken = append(broken, p.broken(l, fault))
		}
	}
	return broken, nil
}
