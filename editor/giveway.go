package editor

// A collab client's steps are taken only if nobody has written since it caught up, which
// is a round trip ago. An agent's write is simply redone. So agents that write without a
// pause would shut people out, and they give way: a client that keeps losing to them gets
// a pause, which ends when its steps are in.
//
// A pause is only a courtesy, so a fault in keeping one is ignored.

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/stet-engine/stet/store"
)

const (
	// maxPause bounds a pause, since its client may have gone, and also the wait of any one write.
	maxPause = 2 * time.Second
	// pausePoll is how often a waiting write looks whether the pause has ended.
	pausePoll = 20 * time.Millisecond
)

// pauseRecord names the record that tells all replicas when the pause ends.
func (r *replica) pauseRecord() string { return store.RecordPrefix(r.id) + "collab/pause" }

// PauseAgents makes agents' writes wait, on all replicas, until ResumeAgents or for a short time.
func (in internals) PauseAgents(ctx context.Context) { in.e.setPause(ctx, time.Now().Add(maxPause)) }

// ResumeAgents ends a pause.
func (in internals) ResumeAgents(ctx context.Context) { in.e.setPause(ctx, time.Time{}) }

func (s *state) setPause(ctx context.Context, end time.Time) {
	r := s.replica
	if r == nil {
		s.pauseEnd.Store(&end)
		return
	}
	ctx, cancel := context.WithTimeout(ctx, maxPause)
	defer cancel()
	var record store.Record // which removes it
	if !end.IsZero() {
		record = store.Record{Tag: rand.Text(), Data: []byte(end.Format(time.RFC3339Nano))}
	}
	old, _ := r.store.Record(ctx, r.pauseRecord())
	_ = r.store.SwapRecord(ctx, r.pauseRecord(), old.Tag, record)
}

func (s *state) paused(ctx context.Context) bool {
	r := s.replica
	if r == nil {
		end := s.pauseEnd.Load()
		return end != nil && time.Now().Before(*end)
	}
	ctx, cancel := context.WithTimeout(ctx, maxPause)
	defer cancel()
	record, _ := r.store.Record(ctx, r.pauseRecord())
	end, err := time.Parse(time.RFC3339Nano, string(record.Data))
	return err == nil && time.Now().Before(end)
}

// giveWay waits out a pause. It is called without the lock.
func (s *state) giveWay(ctx context.Context) {
	for start := time.Now(); s.paused(ctx) && time.Since(start) < maxPause; {
		select {
		case <-time.After(pausePoll):
		case <-ctx.Done():
			return
		}
	}
}
