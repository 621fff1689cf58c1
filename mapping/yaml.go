package mapping

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"gopkg.in/yaml.v3"
)

// ConfigError is a fault at a place in the configuration.
type ConfigError struct {
	File string
	Line int
	Key  string // as in queries.post[0]; may be empty
	Err  error
}

func (e *ConfigError) Error() string {
	return place{e.File, e.Line, e.Key}.String() + ": " + e.Err.Error()
}

func (e *ConfigError) Unwrap() error { return e.Err }

type place struct {
	file string
	line int
	key  string
}

func (p place) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s:%d: %s", p.file, p.line, p.key), ": ")
}

func (p place) wrap(err error) error { return &ConfigError{p.file, p.line, p.key, err} }

func (p place) errorf(format string, args ...any) error { return p.wrap(fmt.Errorf(format, args...)) }

// node is a value in the file. Its methods take values as PHP's json_encode writes them: numbers
// and truth as strings, and an empty list for an empty map.
type node struct {
	place
	yaml *yaml.Node
}

// scalar is text and where it came from.
type scalar struct {
	place
	text string
}

func (n node) child(value *yaml.Node, line int, key string) node {
	if value.Kind == yaml.AliasNode {
		value = value.Alias
	}
	return node{place{n.file, line, strings.TrimPrefix(n.key+key, ".")}, value}
}

func (n node) isEmpty() bool {
	return n.yaml.Tag == "!!null" || n.yaml.Value == "" && len(n.yaml.Content) == 0
}

// eachEntry visits the entries of a map in order.
func (n node) eachEntry(visit func(key string, value node) error) error {
	if n.yaml.Kind != yaml.MappingNode && !n.isEmpty() {
		return n.errorf(`expected keys with values, as in "name: value"`)
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(n.yaml.Content, 2) {
		key := strings.TrimSpace(pair[0].Value)
		value := n.child(pair[1], pair[0].Line, "."+key)
		if first, repeated := lines[key]; repeated {
			return value.errorf("this key is also on line %d", first)
		}
		lines[key] = value.line
		if err := visit(key, value); err != nil {
			return err
		}
	}
	return nil
}

// fields returns the entries of a map with known keys, which match in any letter case.
func (n node) fields(known ...string) (map[string]node, error) {
	fields := map[string]node{}
	return fields, n.eachEntry(func(key string, value node) error {
		i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, key) })
		if i < 0 {
			value.key = n.key
			return value.errorf("unknown key %q (did you mean %q?)", key, nearest(key, known))
		}
		if first, repeated := fields[known[i]]; repeated {
			return value.errorf("this key is also on line %d", first.line)
		}
		fields[known[i]] = value
		return nil
	})
}

// items yields the items of a list, or else the node itself.
func (n node) items() iter.Seq[node] {
	return func(yield func(node) bool) {
		if n.yaml.Kind != yaml.SequenceNode {
			yield(n)
			return
		}
		for i, item := range n.yaml.Content {
			if !yield(n.child(item, item.Line, fmt.Sprintf("[%d]", i))) {
				return
			}
		}
	}
}

func (n node) scalar() (scalar, error) {
	switch {
	case n.isEmpty():
		return scalar{place: n.place}, nil
	case n.yaml.Kind != yaml.ScalarNode:
		return scalar{}, n.errorf("expected one value, not a list or map")
	}
	return scalar{n.place, strings.TrimSpace(n.yaml.Value)}, nil
}

// texts returns the items of a list, or else the node itself, without those that are empty.
func (n node) texts() (texts []scalar, err error) {
	for item := range n.items() {
		s, err := item.scalar()
		if err != nil {
			return nil, err
		}
		if s.text != "" {
			texts = append(texts, s)
		}
	}
	return texts, nil
}

func (n node) boolean() (bool, error) {
	s, err := n.scalar()
	switch strings.ToLower(s.text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0", "":
		return false, err
	}
	return false, n.errorf("expected true or false, not %q", s.text)
}

func (n node) integer(lowest, highest int) (int, error) {
	s, err := n.scalar()
	if err != nil {
		return 0, err
	}
	i, err := strconv.Atoi(s.text)
	if err != nil || i < lowest || i > highest {
		return 0, n.errorf("expected a whole number from %d to %d, not %q", lowest, highest, s.text)
	}
	return i, nil
}

// duration takes seconds, or a number with a unit.
func (n node) duration() (time.Duration, error) {
	s, err := n.scalar()
	if err != nil || strings.EqualFold(s.text, "false") {
		return 0, err
	}
	text := strings.ReplaceAll(s.text, " ", "")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return 0, n.errorf("expected seconds, or a time such as 90s, 5m or 2h, not %q", s.text)
	}
	return d, nil
}

// nearest returns the name that a misspelt one most likely stands for.
func nearest(name string, names []string) string {
	name = strings.ToLower(name[:min(len(name), 64)])
	distance := func(known string) int {
		if known = strings.ToLower(known); strings.HasPrefix(known, name) || len(name) > 3 && strings.Contains(known, name) {
			return 0
		}
		return levenshtein.ComputeDistance(name, known)
	}
	return slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
}
