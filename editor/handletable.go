package editor

import (
	"slices"

	"github.com/stet-engine/stet/mapping"
)

// handles is the handles of all agents. Each agent has tables of its own, so none pushes
// out another's. Any agent may use a handle that it is given.
//
// Agents come and go without a word, so the whole is bounded too. When it holds as many
// handles as maxFullAgents would with full tables, one agent's are forgotten: that with
// the largest product of handles held and time since its last. One that is at work, or
// holds few, thus outlasts a crowd that has searched and left.
type handles struct {
	size    int // of each table
	holders []*holder
	weight  int // of all holders
	clock   int // counts the handles issued
}

const (
	maxFullAgents = 64
	holderWeight  = 8 // what empty tables take, in handles
)

// A handleKind is one of an agent's two tables. The handles that it did not ask for
// never push out those that it did.
type handleKind int

const (
	foundHandle handleKind = iota // from a search or an outline
	extraHandle                   // of a similar match, or from a write
)

// A holder is the handles of one agent.
type holder struct {
	agent    string
	tables   [2]*mapping.Table[memory] // by kind
	counts   [2]int
	lastUsed int // by handles.clock
}

func (o *holder) weight() int { return holderWeight + o.counts[foundHandle] + o.counts[extraHandle] }

func newHandles(size int) handles {
	if size <= 0 {
		size = mapping.DefaultTableSize
	}
	return handles{size: size}
}

func (h *handles) tables(yield func(*mapping.Table[memory]) bool) {
	for _, o := range h.holders {
		if !yield(o.tables[foundHandle]) || !yield(o.tables[extraHandle]) {
			return
		}
	}
}

// get returns the entry of a handle, or nil if that is stale, forgotten or unknown.
func (h *handles) get(handle Handle) *entry {
	for table := range h.tables {
		if e := table.Get(handle); e != nil {
			return e
		}
	}
	return nil
}

func (h *handles) add(kind handleKind, r mapping.Range, m memory) Handle {
	o := h.holderFor(m.agent)
	h.clock++
	o.lastUsed = h.clock
	if o.counts[kind] < h.size {
		o.counts[kind]++
		h.weight++
	}
	for h.weight > maxFullAgents*(holderWeight+2*h.size) {
		h.forgetOne()
	}
	return o.tables[kind].Add(r, m)
}

func (h *handles) holderFor(agent string) *holder {
	for _, o := range slices.Backward(h.holders) {
		if o.agent == agent {
			return o
		}
	}
	o := &holder{agent: agent, tables: [2]*mapping.Table[memory]{mapping.NewTable[memory](h.size), mapping.NewTable[memory](h.size)}}
	h.holders = append(h.holders, o)
	h.weight += o.weight()
	return o
}

func (h *handles) forgetOne() {
	waste := func(o *holder) int64 { return int64(o.weight()) * int64(h.clock-o.lastUsed) }
	worst := 0
	for i, o := range h.holders {
		if waste(o) > waste(h.holders[worst]) {
			worst = i
		}
	}
	h.weight -= h.holders[worst].weight()
	h.holders = slices.Delete(h.holders, worst, worst+1)
}

// clone returns tables of their own with the same handles.
func (h *handles) clone() handles {
	c := *h
	c.holders = nil
	for _, o := range h.holders {
		tables := [2]*mapping.Table[memory]{o.tables[foundHandle].Clone(), o.tables[extraHandle].Clone()}
		c.holders = append(c.holders, &holder{o.agent, tables, o.counts, o.lastUsed})
	}
	return c
}
