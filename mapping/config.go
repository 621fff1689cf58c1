package mapping

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/internal/lazyregexp"
	"github.com/triplify/triplify/rdf"
)

// keys are those of the top level. The last three are Triplify's, and have no effect.
var keys = []string{
	"database", "base", "timezone", "namespaces", "queries", "objectProperties", "classMap", "noType",
	"LinkedDataDepth", "license", "metadata", "TTL", "CallbackFunctions", "maxConnections", "queryTimeout",
	"cacheSize", "watch", "state", "provenance", "register", "pingback", "db", "cachedir", "use_mod_rewrite",
}

// config is all that the file says, checked as far as that can be done without the database.
type config struct {
	namespaces
	settings Settings
	database scalar
	location *time.Location
	noType   bool

	classes  []*class
	byName   map[string]*class
	patterns []*pattern
	updates  []*query
	queries  []*query // all of the above

	links     map[rdf.Term]string // objectProperties, by predicate
	callbacks map[string]Callback // by predicate in lower case
	masks     []scalar            // the predicates whose callbacks may hide private data
	about     []rdf.Quad          // licence and metadata
}

func parseConfig(path string, text []byte, opts Options) (*config, error) {
	root, err := parseYAML(path, text)
	if err != nil {
		return nil, err
	}
	fields, err := root.fields(keys...)
	if err != nil {
		return nil, err
	}
	c := &config{byName: map[string]*class{}, links: map[rdf.Term]string{}, callbacks: map[string]Callback{}}
	if err := c.readSettings(fields); err != nil {
		return nil, err
	}
	if err := c.readNamespaces(fields, opts); err != nil {
		return nil, err
	}
	for _, step := range []struct {
		key  string
		read func(node) error
	}{
		{"queries", c.readQueries},
		{"classMap", c.readClassMap},
		{"objectProperties", c.readObjectProperties},
		{"CallbackFunctions", func(n node) error { return c.readCallbacks(n, opts.Callbacks) }},
		{"license", c.readLicense},
		{"metadata", c.readMetadata},
	} {
		if n, ok := fields[step.key]; ok {
			if err := step.read(n); err != nil {
				return nil, err
			}
		}
	}
	if len(c.classes)+len(c.patterns)+len(c.updates) == 0 {
		return nil, root.errorf(`there are no queries: add "queries:" with a SELECT for each class`)
	}
	return c, c.readDatabase(root, fields, opts.Database)
}

func (c *config) readDatabase(root node, fields map[string]node, override string) (err error) {
	if c.database.text = override; override != "" {
		return nil
	}
	n, ok := fields["database"]
	if !ok || n.isEmpty() {
		return root.errorf(`there is no database: add "database:" with its URL, or pass --database`)
	}
	if c.database, err = expandVariables(n); err != nil {
		return err
	}
	if path, ok := database.SQLitePath(c.database.text); ok && path != "" {
		c.database.text = "sqlite:" + n.besideFile(path)
	}
	return nil
}

func (c *config) readState(n node) (string, error) {
	state, err := expandVariables(n)
	if strings.Contains(state.text, "://") {
		return state.text, err
	}
	return n.besideFile(state.text), err
}

// besideFile resolves a path against the folder of the configuration.
func (p place) besideFile(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(p.file), path)
}

var variable = lazyregexp.New(`\$\{\w+\}`)

// expandVariables replaces ${NAME}, and leaves any other "$" alone: passwords have them.
func expandVariables(n node) (scalar, error) {
	s, err := n.scalar()
	s.text = variable().ReplaceAllStringFunc(s.text, func(reference string) string {
		name := reference[2 : len(reference)-1]
		value, set := os.LookupEnv(name)
		if !set {
			err = cmp.Or(err, n.errorf("the environment variable %s is not set", name))
		}
		return value
	})
	return s, err
}

// CheckBase returns a base IRI with its final slash.
func CheckBase(base string) (string, error) {
	u, err := url.Parse(base)
	switch {
	case err == nil && u.User != nil:
		return "", errors.New("must not hold a user name or password, since it starts every IRI")
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.ContainsAny(base, "?#"):
		return "", fmt.Errorf("expected an http or https URL without ? or #, such as https://example.com/lod/, not %q", base)
	}
	return rdf.IRI(strings.TrimSuffix(base, "/") + "/").Value(), nil
}

func (c *config) readClassMap(n node) error {
	return n.eachEntry(func(name string, value node) error {
		var types []rdf.Term
		texts, err := value.texts()
		if err != nil {
			return err
		}
		for _, s := range texts {
			t, err := c.term(s.text)
			if err != nil {
				return s.wrap(err)
			}
			types = append(types, t)
		}
		if class := c.classNamed(name); class != nil && types != nil && !c.noType {
			class.types = types
		}
		return nil
	})
}

// classNamed finds a class by its name, or else by that name in another letter case.
func (c *config) classNamed(name string) *class {
	if found := c.byName[name]; found != nil {
		return found
	}
	for _, candidate := range c.classes {
		if strings.EqualFold(candidate.name, name) {
			return candidate
		}
	}
	return nil
}

func (c *config) readObjectProperties(n node) error {
	return n.eachEntry(func(name string, value node) error {
		target, err := value.scalar()
		// No column can have a name with an undeclared prefix, so such an entry is merely unused.
		if predicate, undeclared := c.predicate(name); undeclared == nil {
			c.links[predicate] = target.text
		}
		return err
	})
}

func (c *config) readLicense(n node) error {
	s, err := n.scalar()
	if s.text == "" {
		return err
	}
	licence := rdf.Text(s.text)
	if rdf.IsAbsolute(s.text) {
		licence = c.reference(s.text)
	}
	c.stateOfBase(rdf.IRI(builtIn["cc"]+"license"), licence)
	return nil
}

func (c *config) readMetadata(n node) error {
	return n.eachEntry(func(name string, value node) error {
		texts, err := value.texts()
		if err != nil {
			return err
		}
		for _, s := range texts {
			p, err := c.parseProperty(name)
			if err != nil {
				return s.wrap(err)
			}
			object, fault := c.object(p, database.Value{Kind: database.Text, Text: s.text})
			if fault != "" {
				return s.errorf("%q %s", s.text, fault)
			}
			if !object.IsZero() {
				c.stateOfBase(p.predicate, object)
			}
		}
		return nil
	})
}

func (c *config) stateOfBase(predicate, object rdf.Term) {
	base := rdf.TrustedIRI(c.base)
	c.about = append(c.about, rdf.Quad{Subject: base, Predicate: predicate, Object: object, Graph: base})
}
