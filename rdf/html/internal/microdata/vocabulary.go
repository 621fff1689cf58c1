package microdata

import (
	"strings"

	"github.com/triplify/triplify/rdf"
)

// registry lists the vocabularies that need more than the general rules. The first that fits counts.
type registry []rdf.MicrodataVocabulary

// builtIn is the registry of the note, with schema.org under https too.
var builtIn = registry{
	{Prefix: "http://schema.org/", Implies: map[string][]string{"additionalType": {rdf.RDFType}}},
	{Prefix: "https://schema.org/", Implies: map[string][]string{"additionalType": {rdf.RDFType}}},
	{Prefix: "http://microformats.org/profile/hcard"},
}

// namespace returns what goes before the property names of an item with this type.
func (r registry) namespace(class string) string {
	for _, v := range r {
		if strings.HasPrefix(class, v.Prefix) {
			return v.Prefix + separator(v.Prefix)
		}
	}
	end := strings.IndexByte(class, '#')
	if end < 0 {
		end = strings.LastIndexByte(class, '/')
	}
	if end < 0 {
		return class + "#"
	}
	return class[:end+1]
}

func separator(prefix string) string {
	if strings.HasSuffix(prefix, "/") || strings.HasSuffix(prefix, "#") {
		return ""
	}
	return "#"
}

// implied returns the properties that are stated with a predicate.
func (r registry) implied(predicate string) []string {
	for _, v := range r {
		if rest, ok := strings.CutPrefix(predicate, v.Prefix); ok {
			if name, ok := strings.CutPrefix(rest, separator(v.Prefix)); ok && v.Implies[name] != nil {
				return v.Implies[name]
			}
		}
	}
	return nil
}
