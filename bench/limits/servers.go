package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/triplify/triplify/internal/dbtest"
)

const config = `
base: http://data.test/
queryTimeout: 1s
pingback: true
state: state
queries:
  post: SELECT 1 AS id, 'a' AS "dc:title"
  many: WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1e6) SELECT i AS id FROM n
  /^some\/(.*)$/: SELECT 'base:post/1', 'a' AS "dc:title" WHERE 1 IN ($1)
  /^slow$/: SELECT 'base:post/1', (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n) AS "dc:title"
`

func (r *run) serveArgs() []string {
	database := r.NewDB(dbtest.SQLite)
	database.Run(r, "PRAGMA journal_mode = WAL") // without which streams go through a file, and never wait
	return []string{"serve", "-c", r.WriteFile("triplify.yaml", config), "--database", database.URL, "--allow-private", "--client-header", "Client"}
}

func (r *run) publisher() []probe {
	s := r.lazyServer(r.serveArgs)
	get := func(path string) func() outcome { return func() outcome { return s().get(path) } }
	return []probe{
		{limit: "Serve: a page of a listing", want: "^400.*100,?000", try: get("post?t-results=100001")},
		{limit: "Serve: filters", want: "^400.*16", try: get("post?" + numbered(17, "dc:title=#&"))},
		{limit: "Serve: items for IN", want: "^400.*1,?000", try: get("some/" + numbered(1000, "#,") + "1")},
		{limit: "Serve: the request line", want: "^431", try: get(strings.Repeat("x", 100<<10))},
		{limit: "Serve: a query, at queryTimeout 1s", want: "^504", waits: time.Second, try: get("slow")},
		{limit: "Serve: the time for headers", want: "^closed$", waits: 10 * time.Second, try: func() outcome { return s().dawdle() }},
		{limit: "Serve: streams", want: "^503", waits: 10 * time.Second, try: func() outcome {
			uncompressed := http.Client{Transport: &http.Transport{DisableCompression: true}}
			for range 4 {
				unread, err := uncompressed.Get("http://" + s().address + "/many")
				r.Check(err)
				defer unread.Body.Close()
			}
			return s().get("many")
		}},
	}
}

// dawdle starts a request, and waits.
func (s server) dawdle() outcome {
	start := time.Now()
	conn, err := net.Dial("tcp", s.address)
	s.Check(err)
	defer conn.Close()
	s.Check(conn.SetDeadline(start.Add(giveUp)))
	_, err = io.WriteString(conn, "GET / HTTP/1.1\r\n")
	s.Check(err)
	if _, err := io.Copy(io.Discard, conn); err != nil {
		return s.outcome(start, err.Error())
	}
	return s.outcome(start, "closed")
}

// client returns the address of a made-up client, for the header that the servers are told to believe.
func client(i int) string { return fmt.Sprintf("2001:db8:%x::1", i) }

// form posts as the client with an address.
func (s server) form(from, path string, body io.Reader) outcome {
	return s.ask(http.MethodPost, path, body, "Content-Type", "application/x-www-form-urlencoded", "Client", from)
}

// strangers makes the probes that registry and pingback have in common. field starts a form whose last value is a URL to fetch.
func (r *run) strangers(name string, s func() server, path, field string) []probe {
	r.web.Handle("http://onward.test", redirectOnward)
	r.web.Handle("http://stalled.test/", stall)
	submit := func(from, target string) func() outcome {
		return func() outcome { return s().form(from, path, strings.NewReader(field+url.QueryEscape(target))) }
	}
	return []probe{
		{limit: name + ": a request", want: "^413", try: submit(client(2001), strings.Repeat("x", 100<<10))},
		{limit: name + ": a URL", want: "^4.*2,?000", try: submit(client(2001), "http://a.test/"+strings.Repeat("x", 2000))},
		{limit: name + ": redirects", want: "^422.*redirects", try: submit(client(2001), "http://onward.test/")},
		{limit: name + ": the time for a fetch", want: "^422.*too long", waits: 15 * time.Second, try: submit(client(2001), "http://stalled.test/")},
		{limit: name + ": requests under way", want: "^(429|503)", try: func() outcome {
			first := make(chan outcome, 300)
			var clients sync.WaitGroup
			defer clients.Wait()
			for i := range cap(first) {
				site := fmt.Sprintf("http://stalled%d.test", i)
				r.web.Handle(site, stall)
				clients.Go(func() { first <- submit(client(i), site)() })
			}
			return <-first
		}},
		{limit: name + ": requests of one address", want: "^429", try: func() outcome {
			for range 21 {
				submit(client(2002), "no URL")()
			}
			return submit(client(2002), "no URL")()
		}},
	}
}

func (r *run) registry() []probe {
	s := r.lazyServer(func() []string {
		return []string{"registry", "--state", "state", "--delay", "0", "--max-per-domain", "1", "--allow-private", "--client-header", "Client"}
	})
	return append(r.strangers("Registry", s, "register/", "url="), probe{
		limit: "Registry: a search", want: "^400", try: func() outcome {
			return s().ask(http.MethodGet, "?q="+strings.Repeat("x", 201), nil, "Accept", "text/html")
		},
	}, probe{
		limit: "Registry: entries of a domain, at 1", want: "^403.*domain", try: func() (last outcome) {
			for i := range 2 {
				root := fmt.Sprintf("http://full.test/%d/", i)
				r.web.Page(root, "text/turtle", "<post> a <http://www.w3.org/2002/07/owl#Class> .")
				last = s().form(client(2003), "register/", strings.NewReader("url="+root))
			}
			return last
		},
	})
}

func (r *run) pingback() []probe {
	const field = "target=http://data.test/post/1&source="
	s := r.lazyServer(r.serveArgs)
	const link = "<> <u:p> <http://data.test/post/1> ."
	r.web.Page("http://fan.test", "text/turtle", link)
	r.web.Handle("http://endless.test/", serveEndless("application/n-triples", "", statement))
	return append(r.strangers("Pingback", s, "pingback/", field), probe{
		limit: "Pingback: a fetched document", want: "^422.*2 MiB", try: func() outcome {
			return s().form(client(2003), "pingback/", strings.NewReader(field+"http://endless.test/"))
		},
	}, probe{
		limit: "Pingback: from a domain to a target", want: "^403.*100", try: func() (last outcome) {
			for i := range 101 {
				last = s().form(client(i), "pingback/", strings.NewReader(fmt.Sprintf("%shttp://fan.test/%d", field, i)))
			}
			return last
		},
	}, probe{
		limit: "Pingback: to a target", want: "^403.*1,?000", try: func() outcome {
			ping := func(i int) outcome {
				site := fmt.Sprintf("http://fan%d.test", i)
				r.web.Page(site, "text/turtle", link)
				return s().form(client(i), "pingback/", strings.NewReader(field+site))
			}
			var fans errgroup.Group
			fans.SetLimit(100)
			for i := range 1000 {
				fans.Go(func() error { ping(i); return nil })
			}
			r.Check(fans.Wait())
			return ping(1000)
		},
	})
}
