package review

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/filestate"
)

// A logTail is what a writer must know of a log to add to it. A document keeps the
// one that its last write left, and reads the log again only if that has changed.
type logTail struct {
	size     int    // of the log; 0 if there is none
	ending   []byte // its last bytes, by which to know it again
	unsaid   []byte // the verdict on a write that a crash left without one
	baseSize int    // of the last segment's base; 0 if it has none
	grown    int    // the size of the rest of that segment
	file     bool   // see logBase
	version  []byte // what that segment adds up to
	lastRun  int
	open     bool // lastRun is in that segment, and not reverted
}

// maxEnding bounds logTail.ending. It takes in a checksum of the document.
const maxEnding = 256

// A liveRun is the run that the next write may continue.
type liveRun struct {
	id, event int
	before    []byte
	sealed    bool // it removed what only a sealed record may restore
	tail      *logTail
}

// log records c ahead of it, if an agent is making it. The log stays locked until
// settle is told whether c was made.
func (d *Document) log(c editor.Change) (settle func(landed bool), err error) {
	if c.Origin.Agent == "" {
		return nil, nil
	}
	return d.logPart(c, nil)
}

// logPart is log for a change that may be part of a transaction.
func (d *Document) logPart(c editor.Change, joint *Joint) (settle func(landed bool), err error) {
	name := logName(d.id)
	unlock, err := d.store.files.tryLock(name)
	if err != nil {
		return nil, unlogged(err)
	}
	run, line, err := d.appendWrite(c, joint)
	if err != nil {
		unlock()
		return nil, unlogged(err)
	}
	return func(landed bool) {
		defer unlock()
		// Neither of these must succeed: the next reader would ask the document.
		tail := run.tail
		if !landed {
			_ = d.store.files.writeAt(name, tail.size-len(line), nil)
			return
		}
		verdict := jsonLine(logVerdict{&landed})
		_ = d.store.files.writeAt(name, tail.size, verdict)
		tail.size += len(verdict)
		tail.grown += len(line) + len(verdict)
		tail.ending = slices.Concat(line[max(len(line)-maxEnding, 0):], verdict)
		d.run = run
	}, nil
}

func unlogged(err error) error {
	return fmt.Errorf("%w: the write cannot be logged, so it was not made: %w", editor.ErrRefused, err)
}

// appendWrite adds c to the log, durably. It returns the line, and the run as it
// will be if c is made.
func (d *Document) appendWrite(c editor.Change, joint *Joint) (liveRun, []byte, error) {
	found, left := filestate.Version{Doc: c.Before, Bytes: c.BeforeBytes}, filestate.Version{Doc: c.After, Bytes: c.AfterBytes}
	before, after, file := encode(found), encode(left), left.Bytes != nil
	tail, err := d.tail(found)
	if err != nil {
		return liveRun{}, nil, err
	}
	w := logWrite{Agent: c.Origin.Agent, Name: c.Origin.Author, Via: c.Origin.Via, Time: time.Now().UTC().Truncate(time.Microsecond), Joint: joint,
		Edits: splices(before, after), Sum: crc32.ChecksumIEEE(after)}
	sameKind := tail.baseSize > 0 && tail.file == file
	if sameKind && !bytes.Equal(tail.version, before) {
		w.Since = splices(tail.version, before)
	}

	run := d.run
	size := tail.grown + len(jsonLine(w))
	sameRun := run.event == c.Event && tail.open && tail.lastRun == run.id && w.Since == nil
	if !sameRun || !sameKind || size > d.maxRunSize() {
		run = liveRun{id: tail.lastRun + 1, event: c.Event, before: before}
	}
	var base []byte
	if full := run.id > tail.lastRun && tail.grown > 0 && size > d.segmentSize(tail); full || !sameKind {
		base, w.Since = jsonLine(logBase{gzipped(before), file, tail.lastRun}), nil
	}
	w.Run = run.id
	run.sealed = run.sealed || vetVersion(left, found, d.editor.Policy()) != nil
	if run.sealed {
		w.Seal = d.store.files.seal(runDigest(d.id, file, run.before, after), true)
	}

	line := jsonLine(w)
	run.tail = &logTail{baseSize: tail.baseSize, grown: tail.grown, file: file, version: after, lastRun: run.id, open: true}
	if base == nil {
		run.tail.size, err = d.appendLog(tail, line)
	} else {
		run.tail.baseSize, run.tail.grown = len(base), 0
		run.tail.size, err = d.appendSegment(tail, slices.Concat(base, line))
	}
	return run, line, err
}

// segmentSize returns how much may follow the last base before a run starts with a
// new one. So bases take at most half of the log, and a replay stays short.
func (d *Document) segmentSize(tail *logTail) int {
	return min(max(tail.baseSize, 64<<10), d.desk.opts.RunBytes/4)
}

// maxRunSize returns the size of a segment at which its run goes on as a new one.
func (d *Document) maxRunSize() int { return max(d.desk.opts.RunBytes/4, 1<<20) }

// tail returns the end of the log, which is locked. now is the document as it is.
func (d *Document) tail(now filestate.Version) (*logTail, error) {
	if known := d.run.tail; known != nil {
		ending, err := d.store.files.readAt(logName(d.id), known.size-len(known.ending), len(known.ending)+1)
		if err == nil && bytes.Equal(ending, known.ending) {
			return known, nil
		}
	}
	text, err := d.readLog()
	if err != nil {
		return nil, err
	}
	last := text.segmentAt(len(text))
	s, verdict, err := d.openSegment(last, func() filestate.Version { return now })
	if err != nil {
		return nil, err
	}
	tail := &logTail{size: len(text), unsaid: verdict}
	if s.Base == nil {
		old, err := d.oldRuns()
		tail.lastRun = old.last()
		return tail, err
	}
	tail.baseSize, tail.grown, tail.file = s.baseSize, len(last)-s.baseSize, s.File
	tail.lastRun, tail.open = s.lastRun(), len(s.writes) > 0 && !slices.Contains(s.reverts, s.lastRun())
	if _, tail.version, err = s.replay(len(s.writes), len(s.writes), d.maxVersion()); err != nil {
		return nil, d.damagedLog(err)
	}
	return tail, nil
}

// appendLog adds lines to the log, which is locked, and returns its size once they are on disk.
func (d *Document) appendLog(tail *logTail, lines []byte) (int, error) {
	if tail.size == 0 {
		return d.replaceLog(lines)
	}
	name, lines := logName(d.id), slices.Concat(tail.unsaid, lines)
	err := d.store.files.writeAt(name, tail.size, lines)
	if err == nil {
		err = d.store.files.sync(name)
	}
	return tail.size + len(lines), err
}

func (d *Document) replaceLog(lines []byte) (int, error) {
	text := append(jsonLine(header{storedFormat, d.id}), lines...)
	return len(text), d.store.files.write(logName(d.id), text)
}

// appendSegment is like appendLog, but first makes room. A segment grows to about a
// quarter of the bound, so the log must be within three quarters when one starts.
// It is then cut to half, so that this is rare.
func (d *Document) appendSegment(tail *logTail, lines []byte) (int, error) {
	old, err := d.oldRuns()
	if err != nil {
		return 0, err
	}
	bound := d.desk.opts.RunBytes
	if old.size()+tail.size+len(lines) <= bound/4*3 {
		return d.appendLog(tail, lines)
	}
	if err := d.dropOldRuns(old); err != nil {
		return 0, err
	}
	text, err := d.readLog()
	if err != nil {
		return 0, err
	}
	text = append(text, tail.unsaid...)
	kept, size := text.segments(), len(text)+len(lines)
	for len(kept) > 0 && size > bound/2 {
		size -= len(kept[0])
		kept = kept[1:]
	}
	return d.replaceLog(bytes.Join(append(kept, lines), nil))
}

// settleLog writes down the verdict on a write that a crash left without one, while
// the document can still tell. It does not wait for the lock.
func (d *Document) settleLog(now filestate.Version) error {
	unlock, err := d.store.files.tryLock(logName(d.id))
	if err != nil {
		return err
	}
	defer unlock()
	text, err := d.readLog()
	if err != nil {
		return err
	}
	_, verdict, err := d.openSegment(text.segmentAt(len(text)), func() filestate.Version { return now })
	if err == nil && verdict != nil {
		_, err = d.appendLog(&logTail{size: len(text)}, verdict)
	}
	return err
}

// logRevert notes that a run was taken back.
func (d *Document) logRevert(run int) error {
	unlock, err := d.store.lock(logName(d.id))
	if err != nil {
		return err
	}
	defer unlock()
	text, err := d.readLog()
	if err == nil {
		_, err = d.appendLog(&logTail{size: len(text)}, jsonLine(logRevert{run}))
	}
	return err
}
