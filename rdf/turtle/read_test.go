package turtle_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

const prefix = "@prefix : <http://example.org/> . "

func TestErrorsGivePlaceAndCause(t *testing.T) {
	long := strings.Repeat("<u:s> <u:p> \"é\" .\n", 20_000)
	for _, c := range []struct{ syntax, text, want string }{
		{"turtle", "<u:s> <u:p> <u:o>", `1:18: expected '.', ';' or ',', found the end of the input`},
		{"turtle", "<u:s> <u:p>\r\n  \"é\" \"b\" .", `2:7: expected '.', ';' or ',', found '"'`},
		{"turtle", "\uFEFF<u:s> ex:p 1 .", `1:7: the prefix "ex:" is not declared`},
		{"ntriples", `<u:s> <u:p> "a"@en_US .`, `1:19: a language tag cannot hold '_'; write '-', as in en-US`},
		{"turtle", "<u:s> <u:p> yes .", `1:13: expected an object, found the word "yes"`},
		{"turtle", "<s> <u:p> 1 .", `1:1: the IRI <s> is relative, and there is no base IRI`},
		{"turtle", "<u:a b> <u:p> 1 .", `1:5: an IRI cannot hold ' '; write it as %20`},
		{"turtle", "<u:s> <u:p> \"caf\xe9\" .", `1:17: the byte 0xE9 is not UTF-8; is the file in another encoding?`},
		{"turtle", "<u:s> <u:p> '''a\nb", `1:13: the string is not closed before the end of the input`},
		{"turtle", `<u:s> <u:p> "a"@en- .`, `1:16: "en-" is not a language tag`},
		{"turtle", `<u:s> <u:p> "\uD83D\uDE00" .`, `1:14: \uD83D is not a Unicode character`},
		{"turtle", `<< <u:s> <u:p> 1 >> <u:p> 1 .`, `1:1: '<<' starts a triple term of RDF 1.2, which is not supported`},
		{"turtle", "@prefix : <u:>\n:s :p 1 .", `2:1: expected '.' after the directive, found ':'`},
		{"turtle", "<\x00u\x00", `1:2: expected '>', found a NUL byte; is the file binary, or UTF-16 without a byte order mark?`},
		{"turtle", long + " ?", `20001:2: expected a subject, found '?'`},
		{"turtle", strings.ReplaceAll(long, "\n", "") + "?", `1:340001: expected a subject, found '?'`},
		{"turtle", strings.ReplaceAll(long, "\n", "\r") + " ?", `20001:2: expected a subject, found '?'`},
		{"turtle", strings.Repeat("\r\n", 100_000) + " \r\n" + strings.Repeat("\r\n", 100_000) + "?", `200002:1: expected a subject, found '?'`},
		{"trig", "<u:g> { <u:s> <u:p> 1 .", `1:24: expected a subject, found the end of the input`},
		{"ntriples", "<u:s> <u:p> <u:o> <u:g> .", `1:19: expected '.', found a fourth term; is this N-Quads?`},
		{"ntriples", "<u:s> <u:p>\n<u:o> .", `1:12: expected an IRI, a blank node or a literal, found the end of the line`},
		{"nquads", "<s> <u:p> <u:o> .", `1:1: the IRI <s> is relative, which only Turtle allows`},
	} {
		_, err := rdftest.Collect(readers[c.syntax], c.text, rdf.ReadOptions{})
		if err == nil || err.Error() != c.want {
			t.Errorf("%.60q\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestLaxReadingSkipsWholeLinesOnly(t *testing.T) {
	text := `<u:s> <u:p> "1" .
<u:s> <u:p> <u:not closed
<u:s> <u:p> "2" <u:g> .
<u:s> <u:p> "bad" . trailing
<u:s> <u:p> "bad \
<u:s> <u:p> "\uD83D\uDE00" .
` + "\xff\x00\n" + `<u:s> <u:p> "bad"^^
<u:s> <u:p> "3" .
<u:s> <u:p> "cut`
	var lines []int
	got, err := rdftest.Collect(turtle.ReadNQuads, text, rdf.ReadOptions{
		Skipped: func(err *rdf.SyntaxError) { lines = append(lines, err.Line) },
	})
	if want := []int{2, 4, 5, 7, 8, 10}; err != nil || !slices.Equal(lines, want) {
		t.Errorf("skipped %v with the error %v, want %v", lines, err, want)
	}
	rdftest.Equal(t, got, rdftest.MustRead(t, turtle.ReadTriG, `<u:s> <u:p> "1", "😀", "3" . <u:g> { <u:s> <u:p> "2" }`))
}

func TestN3GivesItsPlainStatements(t *testing.T) {
	for n3, want := range map[string]string{
		`:a :p 1 . { ?x :p ?y } => { ?y :q ?x } . { :a :p 2 } <= { :b :p 3 } .`: `:a :p 1 .`,
		`:a :says { :b :p [ :q (1) ] } ; :p ?x, 1 .`:                            `:a :p 1 .`,
		`:a = :b .`: `:a <http://www.w3.org/2002/07/owl#sameAs> :b .`,
		`:a is :p of :b ; has :q :c ; <- :r :d .`: `:b :p :a . :a :q :c . :d :r :a .`,
		`:a!:p^:q :r 1 .`:                         `:a :p _:x . _:y :q _:x ; :r 1 .`,
		`[ id :a :p 1 ] :q 2 .`:                   `:a :p 1 ; :q 2 .`,
		`"literal" :p :o . :s [] :o . :s 1 :o .`:  ``,
		`:a :p (1 ?x 2) .`:                        `:a :p (1 [] 2) .`,
		`@forAll :x . @forSome :y . :x :p 1 . :y :p 2 . { @forAll :z . } :p 3 . :z :p 4 .`: `[] :p 2 . :z :p 4 .`,
	} {
		rdftest.Equal(t, rdftest.MustRead(t, turtle.ReadN3, prefix+n3), rdftest.MustRead(t, turtle.Read, prefix+want))
	}
}

func TestLabelsNeverClashWithGeneratedOnes(t *testing.T) {
	generated := rdftest.MustRead(t, turtle.Read, prefix+`[] :p 1 .`)[0].Subject.Value()
	q := rdftest.MustRead(t, turtle.Read, prefix+`[] :p _:`+generated+` .`)[0]
	if q.Subject == q.Object {
		t.Errorf("both are %v", q.Subject)
	}
}

func TestNestingLimit(t *testing.T) {
	for _, brackets := range [][2]string{{"[ :p ", "]"}, {"( ", ")"}, {"{ :s :p ", "}"}} {
		nest := func(n int) error {
			text := prefix + ":s :p " + strings.Repeat(brackets[0], n) + "1" + strings.Repeat(brackets[1], n) + "."
			_, err := rdftest.Collect(turtle.ReadN3, text, rdf.ReadOptions{})
			return err
		}
		if at, past := nest(rdf.MaxDepth), nest(rdf.MaxDepth+1); at != nil || !errors.Is(past, rdf.ErrLimit) {
			t.Errorf("%q: at the limit %v, past it %v", brackets[0], at, past)
		}
	}
}

func TestDirectivesCannotMultiplyTheInput(t *testing.T) {
	base := "BASE <u:/" + strings.Repeat("x", 8000) + "/>\n"
	distinct := base
	for i := range 1100 {
		distinct += fmt.Sprintf("PREFIX p%d: <#>\n", i)
	}
	for text, refused := range map[string]bool{
		base + strings.Repeat("BASE <a/>\n", 200): true,
		distinct: true,
		base + strings.Repeat("PREFIX p: <#>\n", 2000): false,
	} {
		if _, err := rdftest.Collect(turtle.Read, text, rdf.ReadOptions{}); refused && !errors.Is(err, rdf.ErrLimit) || !refused && err != nil {
			t.Errorf("%q: got %v", text[len(text)-20:], err)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("x", len(p))), nil }

func TestAnEndlessTermIsRefusedEvenWhenLax(t *testing.T) {
	lax := rdf.ReadOptions{Skipped: func(err *rdf.SyntaxError) { t.Fatalf("skipped %v", err) }}
	err := turtle.ReadNTriples(io.MultiReader(strings.NewReader(`<u:s> <u:p> "`), endless{}), lax, nil)
	if !errors.Is(err, rdf.ErrLimit) {
		t.Errorf("got %v", err)
	}
}
