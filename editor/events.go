package editor

import (
	"log"
	"runtime/debug"
	"slices"
)

// events are the changes that listeners have yet to hear of.
type events struct {
	listeners  []*func(Change) // replaced, never changed in place
	queue      []Change
	delivering bool
}

func (ev *events) add(c Change) {
	if len(ev.listeners) > 0 {
		ev.queue = append(ev.queue, c)
	}
}

// OnChange calls f after each change, in order, until cancel is called. f may
// call the editor. It runs on the goroutine of one of the callers that are
// changing the document.
//
// By then the change has happened, so a panic in f fails no call and stops no other
// listener. It is reported through package log.
func (e *Editor) OnChange(f func(Change)) (cancel func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.events.listeners = append(slices.Clip(e.events.listeners), &f)
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.events.listeners = slices.DeleteFunc(slices.Clone(e.events.listeners), func(g *func(Change)) bool { return g == &f })
	}
}

// unlock releases the lock, after delivering the queued changes without it.
func (s *state) unlock() {
	defer s.mu.Unlock()
	if s.events.delivering {
		return
	}
	s.events.delivering = true
	defer func() { s.events.delivering = false }()
	for len(s.events.queue) > 0 {
		s.deliver()
	}
}

// deliver empties the queue. It releases the lock while listeners run.
func (s *state) deliver() {
	changes, listeners := s.events.queue, s.events.listeners
	s.events.queue = nil
	s.mu.Unlock()
	defer s.mu.Lock()
	for _, c := range changes {
		for _, f := range listeners {
			notify(*f, c)
		}
	}
}

func notify(listener func(Change), c Change) {
	defer func() {
		if p := recover(); p != nil {
			log.Printf("editor: a listener panicked at revision %d: %v\n%s", c.Revision, p, debug.Stack())
		}
	}()
	listener(c)
}
