package editor

import "slices"

// A changeLog records changes ahead of them.
type changeLog struct {
	key    any
	record func(Change) (settle func(landed bool), err error)
}

// LogAhead calls record just before each change that does not come from disk, until
// cancel is called. An error refuses the change, or has it tried again if it matches
// [ErrBusy]. Otherwise settle, unless it is nil, is told whether the change was made.
// Neither may wait, or call the editor.
//
// A log takes the place of an earlier one with an equal key.
func (in internals) LogAhead(key any, record func(Change) (settle func(landed bool), err error)) (cancel func()) {
	e, added := in.e, &changeLog{key, record}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.logs = append(slices.DeleteFunc(e.logs, func(l *changeLog) bool { return l.key == key }), added)
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.logs = slices.DeleteFunc(e.logs, func(l *changeLog) bool { return l == added })
	}
}

// persist records a change in the logs, and then in the file if that saves by itself.
func (s *state) persist(change Change) error {
	landed := false
	for _, l := range s.logs {
		settle, err := l.record(change)
		if err != nil {
			return err
		}
		if settle != nil {
			defer func() { settle(landed) }()
		}
	}
	if err := s.attempt.canceled(); err != nil {
		return err
	}
	if err := s.save(change.AfterBytes); err != nil {
		return err
	}
	landed = true
	return nil
}
