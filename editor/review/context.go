package review

import (
	"cmp"
	"context"

	"github.com/stet-engine/stet/internal/safefile"
)

// WithContext returns d for one call. Once ctx is done, its changes to threads and
// drafts stop waiting for their store, and are not made.
func (d *Document) WithContext(ctx context.Context) *Document {
	return &Document{desk: d.desk, place: d.place, editor: d.editor, name: d.name, stop: d.stop, ctx: ctx}
}

// update is an [updater] that keeps to the context of d.
func (d *Document) update(id, kind string, r record, change func() error) error {
	return d.store.updateContext(cmp.Or(d.ctx, context.Background()), id, kind, r, change)
}

// updateContext is like update, but does nothing once ctx is done.
func (s *Store) updateContext(ctx context.Context, id, kind string, r record, change func() error) error {
	lock := func(name string) (unlock func(), err error) {
		err = safefile.Retry(ctx, func() error {
			if ctx.Err() != nil {
				return refusal(context.Cause(ctx))
			}
			unlock, err = s.files.tryLock(name)
			return err
		})
		return unlock, err
	}
	return s.updateWith(lock, id, kind, r, change)
}
