package editor

import (
	"context"

	"github.com/stet-engine/stet/internal/ops"
)

// Carry makes one half of op, a move between two documents, as an agent's write.
func (in internals) Carry(origin Origin, op Op, half func(*ops.Carrier) error) error {
	e := in.e
	return e.changeLatest(context.Background(), e.opts.AutoSave, func() error {
		if err := e.checkMerged(); err != nil {
			return err
		}
		tx := e.begin(origin)
		carrier, err := e.engine.Carrier(tx.Transform, op, e.handleView())
		if err == nil {
			err = half(carrier)
		}
		if err != nil {
			return err
		}
		return e.apply(tx)
	})
}
