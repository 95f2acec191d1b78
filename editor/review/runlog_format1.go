package review

// Format 1 has a list of runs, and for each a file with the whole document before and
// after it. Those files are read as they are, as the runs before the log's first,
// and go when the log needs their room.

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
)

const runsKind = "runs"

func runKind(id int) string { return fmt.Sprint("run-", id) }

// oldRunFile matches the names of those files.
var oldRunFile = regexp.MustCompile(`\.(runs|run-\d+)\.json$`)

type runsFile struct {
	header
	Runs []oldRun `json:"runs"`
}

type oldRun struct {
	Run
	Size int `json:"size"` // of its versionsFile
}

func (f *runsFile) valid() bool {
	for i, r := range f.Runs {
		if r.ID < 1 || r.Size < 0 || i > 0 && r.ID <= f.Runs[i-1].ID {
			return false
		}
	}
	return f.Runs != nil
}

// last returns the highest ID, or 0.
func (f *runsFile) last() int {
	if len(f.Runs) == 0 {
		return 0
	}
	return f.Runs[len(f.Runs)-1].ID
}

func (f *runsFile) size() (size int) {
	for _, r := range f.Runs {
		size += r.Size
	}
	return size
}

// A versionsFile holds the document before and after a run, in gzip.
type versionsFile struct {
	header
	File   bool   `json:"file"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
	Seal   []byte `json:"seal,omitempty"` // see backend.seal
}

func (f *versionsFile) valid() bool { return len(f.Before) > 0 && len(f.After) > 0 }

// digest identifies f as a record of the document called id.
func (f *versionsFile) digest(id string) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %t %x %x", id, f.File, sha256.Sum256(f.Before), sha256.Sum256(f.After)))
	return sum[:]
}

func (d *Document) oldRuns() (*runsFile, error) {
	f := new(runsFile)
	return f, d.store.load(d.id, runsKind, f)
}

// loggedOld is like logged, for a run of format 1.
func (d *Document) loggedOld(id int) (r loggedRun, err error) {
	runs, err := d.oldRuns()
	if err != nil {
		return r, err
	}
	i := slices.IndexFunc(runs.Runs, func(r oldRun) bool { return r.ID == id })
	if i < 0 {
		return r, noRun(id)
	}
	var f versionsFile
	if err := d.store.load(d.id, runKind(id), &f); err != nil {
		return r, err
	}
	unpack := func(packed []byte) (data []byte) {
		if err == nil {
			data, err = gunzip(packed, d.maxVersion())
		}
		return data
	}
	before, after := unpack(f.Before), unpack(f.After)
	if err == nil {
		r, err = d.decodeRun(before, after, f.File)
	}
	if err != nil {
		return r, d.store.damaged(fileName(d.id, runKind(id)), err)
	}
	r.reverted, r.own = runs.Runs[i].Reverted, d.sealed(f.digest(d.id), f.Seal)
	return r, nil
}

func (d *Document) dropOldRuns(f *runsFile) error {
	if f.Runs == nil {
		return nil
	}
	for _, r := range f.Runs {
		if err := d.store.files.remove(fileName(d.id, runKind(r.ID))); err != nil {
			return err
		}
	}
	return d.store.files.remove(fileName(d.id, runsKind))
}
