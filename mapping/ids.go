package mapping

import (
	"net/url"
	"slices"
	"strings"

	"github.com/triplify/triplify/rdf"
)

// escapeID form-encodes an id as PHP does, but keeps slashes where the path survives
// normalisation. Clients remove even an escaped "." or ".." segment, so those ids are put in
// parentheses, which are escaped in every other id.
func escapeID(id string) string {
	if id == "." || id == ".." {
		return "(" + id + ")"
	}
	plain := 0
	for plain < len(id) && unreserved(id[plain]) {
		plain++
	}
	if plain == len(id) {
		return id
	}
	keepSlashes := true
	for segment := range strings.SplitSeq(id, "/") {
		keepSlashes = keepSlashes && segment != "" && segment != "." && segment != ".."
	}
	escaped := append(make([]byte, 0, len(id)+16), id[:plain]...)
	for _, c := range []byte(id[plain:]) {
		switch {
		case unreserved(c), c == '/' && keepSlashes:
			escaped = append(escaped, c)
		case c == ' ':
			escaped = append(escaped, '+')
		default:
			escaped = appendPercent(escaped, c)
		}
	}
	return string(escaped)
}

func unescapeID(escaped string) (string, bool) {
	if escaped == "(.)" || escaped == "(..)" {
		return escaped[1 : len(escaped)-1], true
	}
	id, err := url.QueryUnescape(escaped)
	return id, err == nil
}

func unreserved(c byte) bool {
	return c-'0' <= 9 || c|0x20-'a' < 26 || c == '-' || c == '_' || c == '.'
}

const hexDigits = "0123456789ABCDEF"

func appendPercent(dst []byte, c byte) []byte {
	return append(dst, '%', hexDigits[c>>4], hexDigits[c&15])
}

// cleanIRI is rdf.IRI, and also escapes what RFC 3987 forbids by its place: a "%" that starts no
// escape, brackets after the host, and any "#" after the first.
func cleanIRI(iri string) rdf.Term {
	if !strings.ContainsAny(iri, "%[]") && strings.Count(iri, "#") < 2 {
		return rdf.IRI(iri)
	}
	pathStart := 0
	if scheme, rest, ok := strings.Cut(iri, "://"); ok {
		pathStart = len(scheme) + len("://") + strings.IndexAny(rest+"/", "/?#")
	}
	isHex := func(i int) bool { return i < len(iri) && (iri[i]-'0' <= 9 || iri[i]|0x20-'a' < 6) }
	fragment := strings.IndexByte(iri, '#')
	var clean []byte
	for i, c := range []byte(iri) {
		if c == '%' && (!isHex(i+1) || !isHex(i+2)) || c == '#' && i > fragment || (c == '[' || c == ']') && i >= pathStart {
			clean = appendPercent(clean, c)
		} else {
			clean = append(clean, c)
		}
	}
	return rdf.IRI(string(clean))
}

// ownIRI returns the IRI of an id that is a whole URL or has a declared prefix.
func (n *namespaces) ownIRI(id string) (rdf.Term, bool) {
	colon := strings.IndexByte(id, ':')
	if colon < 0 {
		return rdf.Term{}, false
	}
	if strings.HasPrefix(id[colon:], "://") && rdf.IsAbsolute(id) {
		return cleanIRI(id), true
	}
	iri, ok := n.expand(id)
	return cleanIRI(iri), ok
}

// subject returns the resource with an id, in the class whose documents' names start with prefix.
func (n *namespaces) subject(prefix, id string) rdf.Term {
	if own, ok := n.ownIRI(id); ok {
		return own
	}
	return rdf.TrustedIRI(prefix + escapeID(id))
}

// document returns the subject and the name of the document with an id.
func (n *namespaces) document(c *class, id string) (subject, name rdf.Term) {
	name = rdf.TrustedIRI(c.prefix + escapeID(id))
	if own, ok := n.ownIRI(id); ok {
		return own, name
	}
	return name, name
}

// classPrefix returns what the names of the documents of a class start with.
func (n *namespaces) classPrefix(class string) string { return n.base + escapeID(class) + "/" }

// splitPath divides a path below the base into a class, which need not exist, and an id.
func splitPath(path string) (key Key, ok bool) {
	class, id, _ := strings.Cut(strings.TrimSuffix(path, "/"), "/")
	class, classOK := unescapeID(class)
	id, idOK := unescapeID(id)
	return Key{class, id}, classOK && idOK
}

// spellings returns the ids that stand for an IRI by themselves.
func (n *namespaces) spellings(iri string) []string {
	ids := []string{iri}
	for prefix, namespace := range n.prefixes {
		if local, ok := strings.CutPrefix(iri, namespace); ok {
			ids = append(ids, prefix+":"+local)
		}
	}
	return ids
}

// mints reports whether the first query of a class seems to make ids whose IRIs start with some text,
// as CONCAT('base:node/', id) does.
func (n *namespaces) mints(c *class, start string) bool {
	return slices.ContainsFunc(n.spellings(start), c.own[0].source.Mentions)
}

// minted reports whether any class mints IRIs below the name of a class, which need not exist.
func (c *config) minted(name string) bool {
	return slices.ContainsFunc(c.classes, func(other *class) bool { return c.mints(other, c.classPrefix(name)) })
}

// owners returns the documents that an IRI below the base is published by, if any of them exists.
// It returns none if the IRI lies in no class.
func (r *renderer) owners(iri string) []Key {
	path, below := strings.CutPrefix(iri, r.base)
	path, _, _ = strings.Cut(path, "#")
	key, ok := splitPath(path)
	if !below || !ok || key.ID == "" || r.byName[key.Class] == nil {
		return nil
	}
	owners := []Key{key}
	for _, c := range r.classes {
		if (c.name == key.Class || c.mints[key.Class]) && r.hasTextIDs(c) {
			for _, id := range r.spellings(iri) {
				owners = append(owners, Key{c.name, id})
			}
		}
	}
	return owners
}

// names returns the subject and the name of a document. Its class need not have queries.
func (m *Mapping) names(key Key) (subject, name rdf.Term) {
	c := m.byName[key.Class]
	if c == nil {
		c = &class{prefix: m.classPrefix(key.Class)}
	}
	return m.document(c, key.ID)
}

// DocumentName returns the name of a document, which need not exist.
func (m *Mapping) DocumentName(key Key) rdf.Term {
	_, name := m.names(key)
	return name
}

// KeyOf reads an IRI of the form CLASS/ID below the base. Neither class nor id need exist.
func (m *Mapping) KeyOf(iri string) (Key, bool) {
	path, below := strings.CutPrefix(iri, m.base)
	key, ok := splitPath(path)
	return key, below && ok && key.ID != "" && !strings.ContainsAny(path, "?#")
}
