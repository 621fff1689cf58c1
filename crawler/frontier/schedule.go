package frontier

import (
	"cmp"
	"container/heap"
	"time"
)

// domain is a pay-level domain that has URLs queued.
type domain struct {
	name          string
	queued, quota int64
	shelved       int64 // links, some of which may be to known URLs
	due           time.Time

	tasks    []Task    // the start of its queue
	added    []pending // not in the store yet
	finished []finished
	dirty    bool
	portion  int // how many links were last asked of its shelf

	active bool // it is in the schedule, or has a task out
	pass   int  // the last that served it
	index  int  // in schedule.ready, counted from 1; 0 if it is not there
}

func (d *domain) size() int64 { return d.queued + d.shelved + int64(len(d.added)) }

// schedule orders the domains that have work and no task out.
type schedule struct {
	maxDelay  time.Duration
	sleeping  byDue
	ready     bySize
	served    []*domain // due, but they have had their turn in this pass
	pass      int
	passBegan time.Time
}

func (s *schedule) add(d *domain) { heap.Push(&s.sleeping, d) }

// resized is to be called when a domain's size has changed.
func (s *schedule) resized(d *domain) {
	if d.index > 0 {
		heap.Fix(&s.ready, d.index-1)
	}
}

// take removes the domain whose turn it is. If there is none, it tells when there will be one, or
// returns the zero time if the schedule is empty.
func (s *schedule) take(now time.Time) (*domain, time.Time) {
	for len(s.sleeping.domains) > 0 && !s.sleeping.domains[0].due.After(now) {
		if d := heap.Pop(&s.sleeping).(*domain); s.maxDelay > 0 && d.pass == s.pass {
			s.served = append(s.served, d)
		} else {
			heap.Push(&s.ready, d)
		}
	}
	if len(s.ready.domains) == 0 || now.Sub(s.passBegan) >= s.maxDelay {
		for _, d := range s.served {
			heap.Push(&s.ready, d)
		}
		s.served, s.pass, s.passBegan = s.served[:0], s.pass+1, now
	}
	switch {
	case len(s.ready.domains) > 0:
		d := heap.Pop(&s.ready).(*domain)
		d.pass = s.pass
		return d, now
	case len(s.sleeping.domains) > 0:
		return nil, s.sleeping.domains[0].due
	}
	return nil, time.Time{}
}

// domains is the part of heap.Interface that both orders share.
type domains []*domain

func (h domains) Len() int      { return len(h) }
func (h domains) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *domains) Push(d any)   { *h = append(*h, d.(*domain)) }

func (h *domains) Pop() any {
	last := len(*h) - 1
	d := (*h)[last]
	(*h)[last], *h, d.index = nil, (*h)[:last], 0
	return d
}

type byDue struct{ domains }

func (h byDue) Less(i, j int) bool { return h.domains[i].due.Before(h.domains[j].due) }

type bySize struct{ domains }

func (h bySize) Less(i, j int) bool { return larger(h.domains[i], h.domains[j]) < 0 }

func (h bySize) Swap(i, j int) {
	h.domains.Swap(i, j)
	h.domains[i].index, h.domains[j].index = i+1, j+1
}

func (h *bySize) Push(d any) {
	h.domains.Push(d)
	d.(*domain).index = len(h.domains)
}

// larger sorts the largest queue first.
func larger(a, b *domain) int {
	if bySize := cmp.Compare(b.size(), a.size()); bySize != 0 {
		return bySize
	}
	return cmp.Compare(a.name, b.name)
}
