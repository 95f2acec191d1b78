package review

// This file reads the run log; runlog_write.go adds to it.
//
// A document's log is one file of JSON lines, to which writes are appended:
//
//	{"format":2,"document":"terms.md"}
//	{"base":"H4sI…","file":true,"last":0}         the whole document, compressed
//	{"run":1,"edits":[…],…}                       a write, logged before it is made
//	{"landed":true}                               it was made
//	{"run":2,"since":[…],"edits":[…],…}           the person's edits, then a write
//	{"landed":true}
//	{"reverted":1}
//
// A base and the lines up to the next are a segment, which holds whole runs. Any
// version in it comes from applying its splices to its base. So a writer needs only
// the last segment, and the log shrinks by dropping the first.
//
// A crash can leave half a line at the end, which is ignored, or a write with no
// verdict after it. The document itself then tells whether that write landed.

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/filestate"
)

const logSuffix = ".log.jsonl"

// logName returns the name of a document's log.
func logName(id string) string { return strings.TrimSuffix(fileName(id, "log"), ".json") + ".jsonl" }

// maxLog bounds what is read of a log.
const maxLog = 1 << 30

// A logBase starts a segment.
type logBase struct {
	Base []byte `json:"base"` // in gzip
	File bool   `json:"file"` // versions are a file's bytes, and not JSON
	Last int    `json:"last"` // the ID of the run before
}

// A logWrite is one write of a run.
type logWrite struct {
	Run   int       `json:"run"`
	Agent string    `json:"agent"`
	Name  string    `json:"name,omitempty"`
	Via   string    `json:"via,omitempty"`
	Time  time.Time `json:"time"`
	Since []splice  `json:"since,omitempty"` // from the version before to what the write found
	Edits []splice  `json:"edits,omitempty"`
	Sum   uint32    `json:"sum"`            // the CRC-32 of the result
	Seal  []byte    `json:"seal,omitempty"` // of the run so far; see backend.seal
	Joint *Joint    `json:"joint,omitempty"`
}

// A logVerdict says whether the write before it was made.
type logVerdict struct {
	Landed *bool `json:"landed"`
}

// A logRevert says that a run was taken back.
type logRevert struct {
	Reverted int `json:"reverted"`
}

// baseStart is how a segment starts, with the end of the line before.
const baseStart = "\n{\"base\":"

// A logText is the whole lines of a log, or nil if there is no log.
type logText []byte

// readLog returns the log of d.
func (d *Document) readLog() (logText, error) {
	name := logName(d.id)
	data, err := d.store.files.readAt(name, 0, maxLog)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	first, _, whole := bytes.Cut(data, []byte("\n"))
	h, err := d.store.parseHeader(name, first)
	if err != nil {
		return nil, err
	}
	if !whole || h.Document != d.id {
		return nil, d.damagedLog("its first line is not as the format requires")
	}
	return data[:bytes.LastIndexByte(data, '\n')+1], nil
}

func (d *Document) damagedLog(why any) error { return d.store.damaged(logName(d.id), why) }

// firstLine returns the header.
func (t logText) firstLine() []byte { return t[:bytes.IndexByte(t, '\n')+1] }

// segmentAt returns the segment that has the byte at an offset. What comes before
// the first base counts as one too.
func (t logText) segmentAt(offset int) []byte {
	from := max(bytes.LastIndex(t[:min(offset+len(baseStart), len(t))], []byte(baseStart))+1, len(t.firstLine()))
	length := bytes.Index(t[from:], []byte(baseStart))
	if length < 0 {
		return t[from:]
	}
	return t[from : from+length+1]
}

// segments returns all segments, the oldest first.
func (t logText) segments() [][]byte {
	var all [][]byte
	for at := len(t.firstLine()); at < len(t); at += len(all[len(all)-1]) {
		all = append(all, t.segmentAt(at))
	}
	return all
}

// reverted reports whether a run was taken back.
func (t logText) reverted(run int) bool {
	return bytes.Contains(t, fmt.Appendf(nil, "\n{\"reverted\":%d}\n", run))
}

// A segment is a base, and the writes that follow it.
type segment struct {
	logBase
	baseSize int        // of the base's line
	writes   []logWrite // less those that did not land
	unsure   bool       // the last write has no verdict
	reverts  []int      // of runs in any segment
}

func parseSegment(text []byte) (*segment, error) {
	s := new(segment)
	for data := range bytes.Lines(text) {
		var line struct {
			logBase
			logWrite
			logVerdict
			logRevert
		}
		if err := json.Unmarshal(data, &line); err != nil {
			return nil, err
		}
		switch {
		case line.Base != nil && s.Base == nil:
			s.logBase, s.baseSize = line.logBase, len(data)
		case line.Run >= max(s.lastRun(), 1) && s.Base != nil && !s.unsure:
			s.writes, s.unsure = append(s.writes, line.logWrite), true
		case line.Landed != nil && s.unsure:
			s.settle(*line.Landed)
		case line.Reverted > 0:
			s.reverts = append(s.reverts, line.Reverted)
		default:
			return nil, errors.New("a line is not as the format requires")
		}
	}
	return s, nil
}

func (s *segment) lastRun() int {
	if len(s.writes) == 0 {
		return s.Last
	}
	return s.writes[len(s.writes)-1].Run
}

// settle gives the last write its verdict.
func (s *segment) settle(landed bool) {
	if !landed {
		s.writes = s.writes[:len(s.writes)-1]
	}
	s.unsure = false
}

// replay returns what the write at one index found, and what the one before another left.
// With no writes in between, both are the version at that point.
func (s *segment) replay(from, to, maxBytes int) (before, after []byte, err error) {
	version, err := gunzip(s.Base, maxBytes)
	if err != nil {
		return nil, nil, err
	}
	for i, w := range s.writes[:to] {
		if version, err = spliced(version, w.Since); err != nil {
			return nil, nil, err
		}
		if i == from {
			before = slices.Clone(version)
		}
		if version, err = spliced(version, w.Edits); err != nil {
			return nil, nil, err
		}
	}
	if to > 0 && crc32.ChecksumIEEE(version) != s.writes[to-1].Sum {
		return nil, nil, errors.New("its changes do not add up")
	}
	if from == to {
		before = version
	}
	return before, version, nil
}

// openSegment parses a segment. If a crash has left its last write with no verdict,
// it asks the document as it is now, and returns the line that says so.
func (d *Document) openSegment(text []byte, now func() filestate.Version) (s *segment, verdict []byte, err error) {
	s, err = parseSegment(text)
	if err != nil {
		return nil, nil, d.damagedLog(err)
	}
	if !s.unsure {
		return s, nil, nil
	}
	before, after, err := s.replay(len(s.writes)-1, len(s.writes), d.maxVersion())
	if err != nil {
		return nil, nil, d.damagedLog(err)
	}
	// If taking the write back would change nothing, it is not there. In any doubt
	// it counts as made, so that a revert meets a conflict rather than leave it in.
	current := encode(now())
	without, clean := diff.Merge(after, before, current)
	landed := !clean || !bytes.Equal(without, current) || s.writes[len(s.writes)-1].Joint.Places()
	s.settle(landed)
	return s, jsonLine(logVerdict{&landed}), nil
}

// maxVersion bounds a version in the log. JSON is longer than a file, and another
// process may have had higher limits.
func (d *Document) maxVersion() int { return max(8*d.editor.Policy().Limits.DocumentBytes, maxFile) }

// encode returns a version as the log has it: the bytes of its file, or else its JSON.
func encode(v filestate.Version) []byte {
	if v.Bytes != nil {
		return v.Bytes
	}
	return v.Doc.AppendJSON(nil)
}

// runDigest identifies a run of the document called id, for its seal.
func runDigest(id string, file bool, before, after []byte) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "run %q %t %x %x", id, file, sha256.Sum256(before), sha256.Sum256(after)))
	return sum[:]
}

func jsonLine(v any) []byte {
	data, _ := json.Marshal(v) // which cannot fail on the types of the log
	return append(data, '\n')
}

// gzipWriters spares a megabyte for each file of a large transaction.
var gzipWriters = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return w
}}

func gzipped(data []byte) []byte {
	var buf bytes.Buffer // which cannot fail
	w := gzipWriters.Get().(*gzip.Writer)
	defer gzipWriters.Put(w)
	w.Reset(&buf)
	w.Write(data)
	w.Close()
	return buf.Bytes()
}

func gunzip(packed []byte, maxBytes int) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(maxBytes)+1))
	if err == nil && len(data) > maxBytes {
		err = errors.New("a version in it is too large")
	}
	return data, err
}
