package blog

import (
	"flag"
	"log"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/internal/dbtest"
)

// Bench is the measuring of the publisher on one database.
type Bench struct {
	*Harness
	*figure.Table
	DB     *dbtest.DB
	Binary string
	Posts  int // in DB

	rounds int
}

// Part is a group of measures, which the flag -only can name.
type Part struct {
	Name    string
	Measure func(*Bench)
	Long    bool // it runs only if it is named
}

// Main is a program that fills each database with a blog, measures on it, and prints the figures.
// Its arguments are the kinds of database, by default all.
func Main(posts int, parts ...Part) {
	var names, usual []string
	for _, part := range parts {
		if names = append(names, part.Name); !part.Long {
			usual = append(usual, part.Name)
		}
	}
	only := flag.String("only", strings.Join(usual, ","), "what to measure, of "+strings.Join(names, ","))
	flag.IntVar(&posts, "posts", posts, "the size of the blog")
	rounds := flag.Int("rounds", 3, "how often each side runs, in turn; the best run counts")
	binary := flag.String("binary", "", "the triplify to time (default: build it)")
	bare := flag.String("bare", "", "serve the bare handler on this address; the benchmark uses this itself")
	if flag.Parse(); *bare != "" {
		log.Fatal(serveBare(*bare, flag.Arg(0), flag.Args()[1:]))
	}
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			log.Fatalf("-only: there is no %q", name)
		}
	}
	kinds := flag.Args()
	if len(kinds) == 0 {
		kinds = []string{"mysql", "postgres", "sqlite"}
	}

	h, table := &Harness{}, &figure.Table{}
	defer h.Close()
	if *binary == "" {
		*binary = h.Build()
	}
	for _, kind := range kinds {
		shared := len(h.cleanups)
		b := &Bench{h, table, h.NewDB(dbtest.Kind(kind)), *binary, posts, *rounds}
		Fill(h, b.DB, posts)
		for _, part := range parts {
			if slices.Contains(chosen, part.Name) {
				part.Measure(b)
			}
		}
		h.closeFrom(shared)
	}
	table.Print()
}

// Resized returns b with another database, which holds a blog of some size.
func (b *Bench) Resized(posts int) *Bench {
	other := *b
	other.DB, other.Posts = b.NewDB(b.DB.Kind), posts
	Fill(b, other.DB, posts)
	return &other
}

// RandomPost returns the path of a post.
func (b *Bench) RandomPost() string { return "post/" + strconv.Itoa(1+rand.IntN(b.Posts)) }

// Timer does some work, and returns how long that took.
type Timer func() time.Duration

// Best returns the shortest time of each Timer. They take turns.
func (b *Bench) Best(timers ...Timer) []time.Duration {
	best := slices.Repeat([]time.Duration{time.Hour}, len(timers))
	for range b.rounds {
		for i, timer := range timers {
			best[i] = min(best[i], timer())
		}
	}
	return best
}

// Compare records the time of some work against that of its floor.
func (b *Bench) Compare(m figure.Measure, ours, floor Timer) {
	best := b.Best(ours, floor)
	log.Printf("%s: %v against %v", b.DB.Kind, best[0], best[1])
	b.Add(m, figure.Ratio(best[0], best[1]))
}

// Answers times one answer under a load that lasts for some time.
func (b *Bench) Answers(load Load, span time.Duration) Timer {
	load.Connections = max(load.Connections, 1)
	return func() time.Duration { return time.Duration(float64(time.Second) / b.Rate(load, span)) }
}

// Triplify returns the command line that runs a command with a configuration.
func (b *Bench) Triplify(command, config string, args ...string) []string {
	return append([]string{b.Binary, command, "-c", b.WriteFile("triplify.yaml", config), "--database", b.DB.URL}, args...)
}

// Publish starts a publisher, and returns its address.
func (b *Bench) Publish(config string) string {
	return b.Serve(b.Triplify("serve", config, "--listen", "ADDR")...)
}

// Clients names the floor that [Bench.Client] is.
const Clients = "`mariadb --quick`, `psql` COPY or `sqlite3` printing the same SELECTs"

// Client times the database's own client as it prints some SELECTs.
func (b *Bench) Client(selects ...string) Timer {
	u, err := url.Parse(b.DB.URL)
	b.Check(err)
	switch b.DB.Kind {
	case dbtest.SQLite:
		return b.Command(nil, "sqlite3", "-readonly", u.Path, strings.Join(selects, ";"))
	case dbtest.Postgres:
		return b.Command(nil, "psql", "-X", b.DB.URL, "-c", "COPY ("+strings.Join(selects, ") TO STDOUT; COPY (")+") TO STDOUT")
	}
	return b.Command(nil, "mariadb", "--no-defaults", "--quick", "--default-character-set=utf8mb4", "-h", u.Hostname(), "-P", u.Port(),
		"-u", u.User.Username(), "-p"+dbtest.Password, u.Path[1:], "-e", strings.Join(selects, ";"))
}

// Command times a program whose output is discarded. It raises peak, if that is given, to the most
// bytes that the program held.
func (b *Bench) Command(peak *int64, args ...string) Timer {
	return func() time.Duration {
		used := b.Use(Program{Args: args})
		if peak != nil {
			*peak = max(*peak, used.Peak)
		}
		return used.Wall
	}
}

// Analyze has the database gather the statistics of a table.
func (b *Bench) Analyze(table string) {
	b.DB.Run(b, b.DB.Pick("ANALYZE ", "VACUUM ANALYZE ", "ANALYZE TABLE ")+table)
}
