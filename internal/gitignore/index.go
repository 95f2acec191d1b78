package gitignore

import (
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// A Cache keeps the lists of tracked files, which can be long, from one [Rules] to
// the next. The zero Cache is ready, and it is safe for concurrent use.
type Cache struct {
	indexes sync.Map // of cachedIndex, by path
}

type cachedIndex struct {
	info  fs.FileInfo
	names []string
}

// tracked returns, sorted, the names in the index at path.
func (c *Cache) tracked(path string) []string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	entry, _ := c.indexes.Load(path)
	if known, ok := entry.(cachedIndex); ok && unchanged(known.info, info) {
		return known.names
	}
	names := readIndex(path)
	c.indexes.Store(path, cachedIndex{info, names})
	return names
}

func unchanged(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func readIndex(path string) []string {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	var idx index.Index
	_ = index.NewDecoder(file).Decode(&idx) // an extension that it does not know comes after the entries
	var names []string
	for _, entry := range idx.Entries {
		names = append(names, entry.Name)
	}
	slices.Sort(names)
	return names
}
