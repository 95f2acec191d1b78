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

// persist records a change in the logs, and then in the store, or in the file if that
// saves by itself.
func (s *state) persist(change Change) error {
	if s.replica != nil {
		return s.offer(change)
	}
	return logged(s.logs, change, func() error {
		if err := s.attempt.canceled(); err != nil {
			return err
		}
		return s.save(change.AfterBytes)
	})
}

// logged records change in logs, calls save, and tells the logs whether that worked.
func logged(logs []*changeLog, change Change, save func() error) error {
	landed := false
	for _, l := range logs {
		settle, err := l.record(change)
		if err != nil {
			return err
		}
		if settle != nil {
			defer func() { settle(landed) }()
		}
	}
	err := save()
	landed = err == nil
	return err
}
