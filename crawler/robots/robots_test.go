package robots_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/temoto/robotstxt"
	"pgregory.net/rapid"

	"github.com/triplify/triplify/crawler/robots"
)

func Example() {
	rules := robots.Parse([]byte(`
User-agent: *
Disallow: /data/
Allow: /data/*.ttl$
Crawl-delay: 2.5
`), "triplify")
	fmt.Println(rules.Allows("/data/all.ttl"), rules.Allows("/data/all.sql"), rules.Delay)
	// Output: true false 2.5s
}

func TestPublicSuite(t *testing.T) {
	suites := os.Getenv("TRIPLIFY_SUITES")
	if suites == "" {
		t.Skip("TRIPLIFY_SUITES is not set")
	}
	text, err := os.ReadFile(filepath.Join(suites, "robots", "cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		File, Agent, URL string
		Robots           []byte `json:"robots_base64"`
		Allowed          bool
	}
	if err := json.Unmarshal(text, &cases); err != nil || len(cases) != 124 {
		t.Fatalf("%d cases, error %v", len(cases), err)
	}
	for _, c := range cases {
		target := "/" + strings.SplitN(c.URL, "/", 4)[3]
		if got := robots.Parse(c.Robots, c.Agent).Allows(target); got != c.Allowed {
			t.Errorf("%s: %s on %s: allowed = %v under\n%s", c.File, c.Agent, target, got, c.Robots)
		}
	}
}

func TestAllows(t *testing.T) {
	const all = "User-agent: *\n"
	for _, c := range []struct {
		name, text, target string
		want               bool
	}{
		{"the longest match wins", all + "Disallow: /data/\nAllow: /data/*.", "/data/a.rdf", true},
		{"the shorter rule holds elsewhere", all + "Disallow: /data/\nAllow: /data/*.", "/data/a", false},
		{"a bad line is skipped", all + "Crawl-delay: 10s\n???\nDisallow: /a", "/a", false},
		{"a rule before any agent is for nobody", "Disallow: /a\n" + all + "Disallow: /b", "/a", true},
		{"the rules after it hold", "Disallow: /a\n" + all + "Disallow: /b", "/b", false},
		{"an anchor allows no more", all + "Allow: /$\nDisallow: /", "/private/", false},
		{"an anchored part cannot overlap another", all + "Disallow: /ab*b$", "/ab", true},
		{"a version after the name", "User-agent: Triplify/1.0\nDisallow: /", "/a", false},
		{"another agent with a longer name", "User-agent: triplify-x\nDisallow: /", "/a", true},
		{"an empty group for us", all + "Disallow: /\nUser-agent: triplify\nDisallow:", "/a", true},
		{"an escaped pattern", all + "Disallow: /%7ejoe", "/~joe", false},
		{"an escaped target", all + "Disallow: /private", "/%70rivate", false},
		{"an escaped slash is no slash", all + "Disallow: /a/b", "/a%2Fb", true},
		{"escapes in either case", all + "Disallow: /é", "/%c3%a9", false},
		{"an escaped star", all + "Disallow: /a-%2A.html", "/a-*.html", false},
		{"an escaped star is no wildcard", all + "Disallow: /a-%2A.html", "/a-b.html", true},
		{"an escaped dollar", all + "Disallow: /a-%24", "/a-$", false},
		{"a dollar that is not last", all + "Disallow: /odata/$metadata", "/odata/$metadata", false},
		{"what a URL cannot hold", all + "Disallow: /*a|{b}", "/?a%7C%7Bb%7D", false},
		{"a URL in a query", all + "Disallow: /a?b=https://c.test", "/a?b=https%3A%2F%2Fc.test", false},
		{"robots.txt itself", all + "Disallow: /", "/robots.txt", true},
		{"many wildcards", all + "Disallow: /" + strings.Repeat("*a", 500) + "b", "/" + strings.Repeat("a", 5000), true},
		{"a line cut by the size limit", all + "Disallow: /\n#" + strings.Repeat(" ", robots.MaxSize-37) + "\nAllow: /public", "/private", false},
	} {
		if got := robots.Parse([]byte(c.text), "triplify").Allows(c.target); got != c.want {
			t.Errorf("%s: allowed = %v", c.name, got)
		}
	}
}

func TestDelay(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"User-agent: *\nCrawl-delay: 0.25":                                        250 * time.Millisecond,
		"User-agent: *\nCrawl-delay: 10s":                                         0,
		"User-agent: *\nCrawl-delay: -1":                                          0,
		"User-agent: *\nCrawl-delay: NaN":                                         0,
		"User-agent: *\nCrawl-delay: 1e300":                                       (1<<31 - 1) * time.Second,
		"User-agent: other\nCrawl-delay: 9":                                       0,
		"User-agent: *\nCrawl-delay: 9\nAllow: /\nUser-agent: triplify\nAllow: /": 0,
	} {
		if got := robots.Parse([]byte(text), "triplify").Delay; got != want {
			t.Errorf("%q: delay = %v, want %v", text, got, want)
		}
	}
}

func TestPrefixRulesAgreeWithAnotherMatcher(t *testing.T) {
	path := rapid.StringMatching(`/[ab/]{0,4}`)
	rapid.Check(t, func(t *rapid.T) {
		text := "User-agent: *\n"
		for _, p := range rapid.SliceOfNDistinct(path, 1, 8, rapid.ID).Draw(t, "paths") {
			text += rapid.SampledFrom([]string{"Allow: ", "Disallow: "}).Draw(t, "key") + p + "\n"
		}
		other, err := robotstxt.FromString(text)
		if err != nil {
			t.Fatal(err)
		}
		target := path.Draw(t, "target")
		if got := robots.Parse([]byte(text), "bot").Allows(target); got != other.TestAgent(target, "bot") {
			t.Fatalf("%s: allowed = %v under\n%s", target, got, text)
		}
	})
}
