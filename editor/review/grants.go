package review

import (
	"fmt"
	"slices"
	"time"
)

const grantsKind = "grants"

// A Grant is the owner's answer "always" for one tool.
type Grant struct {
	Tool string    `json:"tool"`
	Time time.Time `json:"time"`
}

// Grants remembers the tools that may write without asking. It reads its store
// at each use, so a grant that another process revokes ends at once.
type Grants struct {
	store *Store
}

// NewGrants returns the grants in store. That should not be the store of a
// folder of documents, which comes from whoever wrote them; see [UserGrants].
func NewGrants(store *Store) *Grants { return &Grants{store} }

type grantsFile struct {
	header
	Grants []Grant `json:"grants"`
}

func (f *grantsFile) valid() bool { return f.Grants != nil }

func (f *grantsFile) index(tool string) int {
	return slices.IndexFunc(f.Grants, func(g Grant) bool { return g.Tool == tool })
}

// List returns the grants, the oldest first.
func (g *Grants) List() ([]Grant, error) {
	var f grantsFile
	err := g.store.load("", grantsKind, &f)
	return f.Grants, err
}

// Revoke makes tool ask again. It fails with [ErrNotFound] if tool has no grant.
func (g *Grants) Revoke(tool string) error {
	var f grantsFile
	return g.store.update("", grantsKind, &f, func() error {
		i := f.index(tool)
		if i < 0 {
			return fmt.Errorf("%w: a grant for %q", ErrNotFound, tool)
		}
		f.Grants = slices.Delete(f.Grants, i, i+1)
		return nil
	})
}

func (g *Grants) has(tool string) (bool, error) {
	var f grantsFile
	err := g.store.load("", grantsKind, &f)
	return err == nil && f.index(tool) >= 0, err
}

func (g *Grants) add(tool string) error {
	var f grantsFile
	return g.store.update("", grantsKind, &f, func() error {
		if f.index(tool) >= 0 {
			return errUnchanged
		}
		f.Grants = append(f.Grants, Grant{tool, now()})
		return nil
	})
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }
