// Package frontier remembers which URLs a crawl has seen, and decides which it fetches next.
package frontier

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/database/state"
)

// Frontier holds the URLs of one crawl, all normalized. It is safe for concurrent use. Changes take
// effect at once, but a crawl that is opened again starts from the last Commit.
type Frontier interface {
	// Seed queues URLs for the first round, and SeedOrigins returns the origins of all it was given.
	Seed(ctx context.Context, urls []string) error
	SeedOrigins(context.Context) ([]string, error)
	// Exclude makes URLs that are not known yet count as done.
	Exclude(ctx context.Context, urls []string) error
	// Requeue queues everything that is done once more, with its validators.
	Requeue(context.Context) error

	// StartRound resumes the round that was under way or, on later calls, starts the next. It
	// returns [ErrDone] if there is none. No task may be out.
	StartRound(context.Context) (round int, err error)
	// Next waits for a task whose domain is due and has no other task out. It returns [ErrDone] when
	// the round is over, and may return [ErrCommit]. Only one caller may wait at a time.
	Next(context.Context) (Task, error)
	// Add queues those links of a task's document that are new.
	Add(ctx context.Context, from Task, links []Link) error
	// Finish hands a task back.
	Finish(context.Context, Task, Outcome) error
	// Redirect returns the [Outcome.Redirect] of a URL that is done, and else "".
	Redirect(ctx context.Context, url string) (string, error)

	// Commit makes all changes durable together with a note, which Note returns from then on. It
	// does so even if its context is done, unless it has to wait for a server.
	Commit(ctx context.Context, note []byte) error
	Note() []byte

	// Queued calls visit for each URL that waits, and Seen for each that is done.
	Queued(ctx context.Context, visit func(url string) error) error
	Seen(ctx context.Context, visit func(url string) error) error
	// Size counts the URLs. Queued is an estimate: links since the last Commit may be missing from
	// it, and links to known URLs are not all told from new ones until they are needed.
	Size() Size
	// Close drops what has not been committed.
	Close() error
}

// ErrDone says that a round, or the crawl, has nothing more to fetch.
var ErrDone = errors.New("nothing is left to fetch")

// ErrCommit says that a shared crawl waits for this worker to Commit. Do so, and call Next again.
var ErrCommit = errors.New("the crawl waits for a commit")

// Unlimited is a [Plan.Depth] that is never reached.
const Unlimited = math.MaxInt32 - 2

// Plan says which URLs are fetched, and in what order. A limit below one is none. What a limit cuts
// stays queued. Redirects are followed whatever the limits, and do not count towards them.
type Plan struct {
	// Rounds makes all of one depth end before the next begins. Without it, there is one round.
	Rounds bool
	// Depth is the most links between a seed and a URL that is fetched. With Rounds, it is the last round.
	// Without, the same URLs are fetched: the frontier keeps each document's links, and queues them
	// again when a shorter way to the document turns up, in this run or a later one.
	Depth int
	// VocabularyRound adds a round for the URLs that were linked as vocabulary.
	VocabularyRound bool
	// PerDomain limits the URLs of a domain in a round, and Domains a round to the largest queues.
	PerDomain, Domains int
	// MinDomains ends a round once fewer domains have work left; the seeds' round only if CutSeeds.
	MinDomains int
	CutSeeds   bool
	// MaxURLs limits the whole crawl.
	MaxURLs int
	// MaxDocuments limits a shared crawl, in which no worker could count for itself.
	MaxDocuments int64
	// Ranked orders a domain's URLs by the documents that link to them, and then alphabetically. The
	// default is about by depth; where rounds have limits, exactly by depth and then alphabetically.
	Ranked bool
	// MaxDelay makes the domains take turns, largest queue first, and start again from the largest
	// this often. Without it, the largest that is due always goes first.
	MaxDelay time.Duration
	// Delay is how long a crawl that is opened again waits, since it may have just asked any domain.
	Delay time.Duration
}

// rationed reports whether a round gives each domain a quota.
func (p Plan) rationed() bool {
	return p.Rounds && (p.PerDomain > 0 || p.Domains > 0 || p.MinDomains > 0)
}

// exact reports whether the choice of URLs depends on all that wait, so that none may stay shelved.
func (p Plan) exact() bool { return p.rationed() || p.Ranked || p.VocabularyRound }

// bounded reports whether a URL's depth decides if it is fetched.
func (p Plan) bounded() bool { return p.Depth < Unlimited }

// keepsLinks reports whether a task's links may be needed again, at a lesser depth. With
// Rounds, only a later run finds one, and it matters only where nothing but depth chooses the URLs.
func (p Plan) keepsLinks(t Task) bool { return p.bounded() && t.Depth > 0 && (!p.Rounds || !p.exact()) }

func (p Plan) lastRound() int {
	if p.VocabularyRound {
		return p.Depth + 1
	}
	return p.Depth
}

// lastTurn is the latest turn that a round fetches, limits aside.
func (p Plan) lastTurn(round int) int {
	if p.Rounds {
		return min(round, p.lastRound())
	}
	return p.Depth
}

func (p Plan) vocabularyOnly(round int) bool { return p.VocabularyRound && round > p.Depth }

func orUnlimited(limit int) int64 { return cmp.Or(int64(max(limit, 0)), math.MaxInt64) }

// Task is a URL to fetch.
type Task struct {
	URL string
	// Depth is the number of links from a seed or, where limits have held URLs back, the round.
	Depth int
	// Redirects counts the redirects that led here, and Failures the tries that ended in [Retry].
	Redirects, Failures int
	// Validators are those of the last time the URL was done.
	Validators fetch.Validators

	domain  string
	exempt  bool // from limits
	started bool
	hold    *hold // in a shared crawl
}

// Lease returns a context that is done once the task's domain may pass to another worker, or nil if it
// never does. From then on, ask nothing and write nothing for the task, and finish it with [Wait].
func (t Task) Lease() context.Context {
	if t.hold == nil {
		return nil
	}
	return t.hold.lease
}

// OthersMayTry reports whether a task that has found its server out of reach is to be finished with
// [Pass], since the fault may lie with this worker's network.
func (t Task) OthersMayTry() bool { return t.hold != nil && !t.hold.hasLastWord() }

// Link is a URL that a document names.
type Link struct {
	URL string
	// Vocabulary marks a property or class.
	Vocabulary bool
}

// Outcome says how a task went.
type Outcome struct {
	Result Result
	// NotBefore is when the task's domain is due again.
	NotBefore time.Time
	// Statements says that the task gave a document that counts towards [Plan.MaxDocuments].
	Statements bool
	// Answered says that the task's server was reached.
	Answered bool
	// Redirect, or else Alternate, is a URL to fetch at the same depth.
	Redirect, Alternate string
	Validators          fetch.Validators
}

func (o Outcome) onward() string { return cmp.Or(o.Redirect, o.Alternate) }

// finished is a task that has been handed back, on its way to the store.
type finished struct {
	status int
	Task
	outcome Outcome
}

// redirectAmong returns the redirect of a URL, if that is among some tasks.
func redirectAmong(tasks []finished, url string) (target string, found bool) {
	for i := range tasks {
		if tasks[i].URL == url && tasks[i].status == statusDone {
			return tasks[i].outcome.Redirect, true
		}
	}
	return "", false
}

// Result says what becomes of a task.
type Result uint8

// The results.
const (
	Done      Result = iota // it is not handed out again
	Wait                    // it was not tried, and is its domain's next
	Retry                   // it failed, and comes again in this round
	Postponed               // it failed, and comes again when the crawl is next opened
	Pass                    // it failed, and goes to another worker with its domain; see [Task.OthersMayTry]
)

// Size counts a frontier's URLs.
type Size struct{ Queued, Done, Postponed int64 }

// Open returns the frontier that is kept in a state folder, locked against other runs. With no
// location, it returns one that spills to a temporary file and forgets links that are out of reach.
// For a postgres:// URL, it is [Join] as a new worker.
func Open(ctx context.Context, location string, plan Plan) (Frontier, error) {
	if state.IsServer(location) {
		return Join(ctx, location, plan, Worker{})
	}
	var db *state.DB
	var err error
	if location == "" {
		db, err = state.Temporary(ctx, component)
	} else {
		db, err = state.OpenLocked(ctx, location, component)
	}
	if err != nil {
		return nil, err
	}
	f, err := newLocal(ctx, db, plan, location != "")
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}
