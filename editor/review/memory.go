package review

import (
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/stet-engine/stet/internal/safefile"
)

// Memory returns a store that lasts as long as the process.
func Memory() *Store { return &Store{&memory{files: map[string][]byte{}}} }

type memory struct {
	locked sync.Map // by name

	mu    sync.Mutex
	files map[string][]byte
}

func (m *memory) read(name string) ([]byte, error) { return m.readAt(name, 0, maxFile) }

func (m *memory) readAt(name string, offset, n int) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	data, ok := m.files[name]
	if !ok {
		return nil, fs.ErrNotExist
	}
	data = data[min(offset, len(data)):]
	return slices.Clone(data[:min(n, len(data))]), nil
}

func (m *memory) write(name string, data []byte) error { return m.writeAt(name, 0, data) }

func (m *memory) writeAt(name string, offset int, data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.files[name] = append(m.files[name][:offset], data...)
	return nil
}

func (m *memory) sync(string) error { return nil }

func (m *memory) remove(name string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.files, name)
	return nil
}

func (m *memory) names() ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Keys(m.files)), nil
}

func (m *memory) tryLock(name string) (func(), error) {
	if _, held := m.locked.LoadOrStore(name, true); held {
		return nil, safefile.ErrLocked
	}
	return func() { m.locked.Delete(name) }, nil
}

func (m *memory) path(name string) string { return name }

func (m *memory) seal(digest []byte, _ bool) []byte { return digest } // no one else has a way in
