package description

import (
	"github.com/triplify/triplify/internal/spill"
	"github.com/triplify/triplify/rdf"
)

const (
	collectorBudget = 8 << 20
	maxRun          = 1 << 20
)

// What a value in the sorter starts with.
const (
	kindRecords = iota
	kindNote
)

// Collector gathers statements that come in any order into documents, in bounded memory.
type Collector struct {
	// Bounded makes Each refuse a document that [Bound] does.
	Bounded bool

	sorter *spill.Sorter
	name   []byte
	run    []byte // adjacent statements of the document with that name
}

// NewCollector returns an empty Collector. Close it when done.
func NewCollector() *Collector {
	return &Collector{sorter: spill.New(collectorBudget), run: []byte{kindRecords}}
}

// Add puts a statement in the document that its graph names.
func (c *Collector) Add(q *rdf.Quad) error {
	if q.Graph.Value() != string(c.name) || len(c.run) > maxRun {
		if err := c.endRun(); err != nil {
			return err
		}
		c.name = append(c.name[:0], q.Graph.Value()...)
	}
	c.run = AppendRecord(c.run, q)
	return nil
}

func (c *Collector) endRun() error {
	run := c.run
	if c.run = c.run[:1]; len(run) == 1 {
		return nil
	}
	return c.sorter.Add(c.name, run)
}

// Note attaches some bytes to a document, which need not have statements.
func (c *Collector) Note(name, note []byte) error {
	return c.sorter.Add(name, append([]byte{kindNote}, note...))
}

// Each calls visit for each document in the order of the names, with its records as they were
// added. The slices are valid during the call only.
func (c *Collector) Each(visit func(name string, records, note []byte) error) error {
	if err := c.endRun(); err != nil {
		return err
	}
	var name string
	var records, note []byte
	finish := func() error {
		if len(records)+len(note) == 0 {
			return nil
		}
		return visit(name, records, note)
	}
	err := c.sorter.Each(func(key, value []byte) (err error) {
		if string(key) != name {
			if err := finish(); err != nil {
				return err
			}
			name, records, note = string(key), records[:0], note[:0]
		}
		if value[0] == kindNote {
			note = append(note, value[1:]...)
		} else if records = append(records, value[1:]...); c.Bounded {
			records, err = Bound(name, records)
		}
		return err
	})
	if err != nil {
		return err
	}
	return finish()
}

// Close frees the memory and the temporary file.
func (c *Collector) Close() { _ = c.sorter.Close() }
