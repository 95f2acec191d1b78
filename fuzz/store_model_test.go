package fuzz

import (
	"context"
	"slices"

	"github.com/stet-engine/stet/store"
)

// A memory is a store of one document that does just what package store promises. It
// keeps the fewest commits that it may. It is for one goroutine.
type memory struct {
	snapshot store.Snapshot
	commits  []store.Commit
	version  int
}

func (m *memory) Create(_ context.Context, _ string, s store.Snapshot) error {
	m.snapshot, m.version = s, s.Version
	return nil
}

func (m *memory) Load(context.Context, string) (store.Snapshot, error) { return m.snapshot, nil }

func (m *memory) Since(_ context.Context, _ string, version int) ([]store.Commit, error) {
	if version == m.version {
		return nil, nil
	}
	i := slices.IndexFunc(m.commits, func(c store.Commit) bool { return c.Base == version })
	if i < 0 {
		return nil, store.ErrGone
	}
	return slices.Clone(m.commits[i:]), nil
}

func (m *memory) Commit(_ context.Context, _ string, c store.Commit, after *store.Snapshot) error {
	if c.Base != m.version {
		return store.ErrBehind
	}
	if after != nil {
		m.snapshot, m.commits = *after, nil
	}
	m.commits, m.version = append(m.commits, c), c.Version
	return nil
}

// Records are forgotten, so that no agent waits for a person who has lost a race.

func (*memory) Record(context.Context, string) (store.Record, error) {
	return store.Record{}, store.ErrNotFound
}

func (*memory) SwapRecord(context.Context, string, string, store.Record) error { return nil }

func (*memory) RecordNames(context.Context) ([]string, error) { return nil, nil }
