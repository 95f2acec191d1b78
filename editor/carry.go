package editor

import (
	"context"

	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/ops"
)

// Carry makes one half of op, a move between two documents, as an agent's write.
// For the half that puts content, giver is the other file as it was before.
func (in internals) Carry(origin Origin, op Op, giver *filestate.State, half func(*ops.Carrier) error) error {
	e := in.e
	return e.changeLatest(context.Background(), e.opts.AutoSave, func() error {
		if err := e.checkMerged(); err != nil {
			return err
		}
		e.file = e.file.Receiving(giver)
		tx := e.begin(origin)
		carrier, err := e.engine.Carrier(tx.Transform, op, e.handleView(), e.file.Source())
		if err == nil {
			err = half(carrier)
		}
		if err != nil {
			return err
		}
		return e.apply(tx)
	})
}
