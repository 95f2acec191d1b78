package editor

import (
	"slices"

	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/mapping"
)

// A journal holds the traces of the latest changes, one for each revision. Cursors,
// planned writes and wider scopes go by it.
type journal struct {
	entries []journalEntry
	steps   int
}

type journalEntry struct {
	agent   string
	trace   trace.Trace
	guessed bool // see [Change.Guessed]
}

const (
	maxJournalEntries = 2048
	maxJournalSteps   = 1 << 17
)

func (j *journal) add(entry journalEntry) {
	j.entries = append(j.entries, entry)
	j.steps += len(entry.trace)
	for len(j.entries) > maxJournalEntries || j.steps > maxJournalSteps && len(j.entries) > 1 {
		j.steps -= len(j.entries[0].trace)
		j.entries[0] = journalEntry{}
		j.entries = j.entries[1:]
	}
}

// last returns the entries of the last n changes, if it has them all.
func (j *journal) last(n int) ([]journalEntry, bool) {
	if n < 0 || n > len(j.entries) {
		return nil, false
	}
	return j.entries[len(j.entries)-n:], true
}

// followed returns where r, a range of one revision, lies in a later one. It is like
// [trace.Trace.Follow], but r is also gone if the journal does not reach back to it.
func (s *state) followed(r mapping.Range, from, to int) (_ mapping.Range, alive, touched bool) {
	since, ok := s.journal.last(s.revision - from)
	if !ok || to < from || to > s.revision {
		return r, false, true
	}
	for _, change := range since[:to-from] {
		var hit bool
		r, alive, hit = change.trace.Follow(r)
		if !alive {
			return r, false, true
		}
		touched = touched || hit
	}
	return r, true, touched
}

// guessedSince reports whether the steps of any change after a revision came from a diff.
func (s *state) guessedSince(revision int) bool {
	since, _ := s.journal.last(s.revision - revision)
	return slices.ContainsFunc(since, func(entry journalEntry) bool { return entry.guessed })
}

// touchedByOthers reports whether anyone but agent changed what is now r, in
// entries. They end with the latest change.
func touchedByOthers(entries []journalEntry, agent string, r mapping.Range) bool {
	for _, entry := range slices.Backward(entries) {
		for _, e := range slices.Backward(entry.trace) {
			if entry.agent != agent && trace.Overlap(e.After, r) {
				return true
			}
			back := e.Invert()
			r = mapping.Range{From: back.Pos(r.From, mapping.After), To: back.Pos(r.To, mapping.Before)}
		}
	}
	return false
}
