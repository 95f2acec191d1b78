// Package api pins the public API of the module. api.txt lists all of it, so that a
// change shows in review.
package api

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite api.txt")

const module = "github.com/stet-engine/stet/"

func TestPublicAPI(t *testing.T) {
	var got []string
	for _, pkg := range publicPackages(t) {
		for _, line := range features(pkg) {
			got = append(got, strings.TrimPrefix(pkg.Path(), module)+": "+line)
		}
	}
	slices.Sort(got)
	if *update {
		if err := os.WriteFile("api.txt", []byte(strings.Join(got, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile("api.txt")
	if err != nil {
		t.Fatal(err)
	}
	want := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("gone:  %s", line)
		}
	}
	for _, line := range got {
		if !slices.Contains(want, line) {
			t.Errorf("added: %s", line)
		}
	}
	if t.Failed() {
		t.Log("If that is meant, run: go test ./internal/api -update")
	}
}

// publicPackages returns the packages that another module can import.
func publicPackages(t *testing.T) []*types.Package {
	list := exec.Command(testenv.Program(t, "go"), "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Name}} {{.Export}}", module+"...")
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	var paths []string
	for line := range strings.Lines(string(out)) {
		fields := strings.SplitN(strings.TrimRight(line, "\r\n"), " ", 3)
		path, name := fields[0], fields[1]
		exports[path] = fields[2]
		public := strings.HasPrefix(path, module) && !strings.Contains(path+"/", "/internal/")
		if public && name != "main" && exports[path] != "" {
			paths = append(paths, path)
		}
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	var packages []*types.Package
	for _, path := range paths {
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, pkg)
	}
	return packages
}

// features returns a line for each exported name of pkg, and for each exported field
// and method of its types. That includes what an alias or an embedded type brings.
func features(pkg *types.Package) []string {
	short := func(other *types.Package) string {
		if other == pkg {
			return ""
		}
		return other.Name()
	}
	var lines []string
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		if _, isType := object.(*types.TypeName); !isType {
			lines = append(lines, types.ObjectString(object, short))
			continue
		}
		receiver := types.Type(types.NewPointer(object.Type()))
		switch underlying := object.Type().Underlying().(type) {
		case *types.Struct:
			lines = append(lines, "type "+name+" struct")
			for field := range underlying.Fields() {
				if field.Exported() {
					lines = append(lines, fmt.Sprintf("type %s struct, %s %s", name, field.Name(), types.TypeString(field.Type(), short)))
				}
			}
		case *types.Interface:
			lines = append(lines, "type "+name+" interface")
			receiver = object.Type()
		default:
			lines = append(lines, "type "+name+" "+types.TypeString(underlying, short))
		}
		for method := range types.NewMethodSet(receiver).Methods() {
			if m := method.Obj(); m.Exported() {
				lines = append(lines, "method "+name+"."+m.Name()+strings.TrimPrefix(types.TypeString(m.Type(), short), "func"))
			}
		}
	}
	return lines
}
