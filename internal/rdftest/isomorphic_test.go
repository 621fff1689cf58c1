package rdftest

import (
	"testing"

	"github.com/triplify/triplify/rdf/turtle"
)

func TestIsomorphic(t *testing.T) {
	const (
		triangles = `_:a :p _:b . _:b :p _:c . _:c :p _:a . _:d :p _:e . _:e :p _:f . _:f :p _:d .`
		shuffled  = `_:a :p _:e . _:e :p _:c . _:c :p _:a . _:d :p _:b . _:b :p _:f . _:f :p _:d .`
		hexagon   = `_:a :p _:b . _:b :p _:c . _:c :p _:d . _:d :p _:e . _:e :p _:f . _:f :p _:a .`
	)
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{``, ``, true},
		{`:s :p 1, 1 .`, `:s :p 1 .`, true},
		{`:s :p 1 .`, `:s :p "1" .`, false},
		{`:s :p 1 .`, `:s :p 1, 2 .`, false},
		{`:s :p "a"@en-GB .`, `:s :p "a"@en-gb .`, true},
		{`:g { :s :p 1 }`, `:s :p 1 .`, false},
		{`_:g { _:g :p 1 }`, `_:h { _:h :p 1 }`, true},
		{`_:g { _:g :p 1 }`, `_:g { _:h :p 1 }`, false},
		{`:s :p [], [], [] .`, `:s :p _:x, _:y, _:z .`, true},
		{`:s :p (1 2 1) .`, `:s :p (1 1 2) .`, false},
		{triangles, shuffled, true},
		{triangles, hexagon, false},
	} {
		const prefix = "@prefix : <http://example.org/> . "
		if got := isomorphic(MustRead(t, turtle.ReadTriG, prefix+c.a), MustRead(t, turtle.ReadTriG, prefix+c.b)); got != c.want {
			t.Errorf("%s against %s: got %v", c.a, c.b, got)
		}
	}
}
