// Package robots reads robots.txt files by RFC 9309, and their Crawl-delay lines.
package robots

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"
)

// MaxSize is how much of a file is read (RFC 9309, section 2.5).
const MaxSize = 500 << 10

// Rules are what one file asks of one crawler. The zero value allows everything.
type Rules struct {
	// Delay is the least time between two requests, or zero if the file names none.
	Delay time.Duration

	written, decoded []rule
}

// Parse returns the rules for the crawler with the given product token: those of the groups that
// name it or, if none does, those of the groups for "*". A line that makes no sense is skipped.
func Parse(text []byte, agent string) Rules {
	if len(text) > MaxSize {
		// Half a line could allow more than the whole of it.
		text = text[:bytes.LastIndexAny(text[:MaxSize], "\r\n")+1]
	}
	for _, b := range []byte("\uFEFF") {
		text = bytes.TrimPrefix(text, []byte{b})
	}

	var (
		own, general       Rules
		named              bool // some group names the agent
		forUs, forAll      bool // whom the current group is for
		groupHasRulesSoFar bool
	)
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		key, value := record(line)
		switch key {
		case "user-agent":
			if groupHasRulesSoFar {
				forUs, forAll, groupHasRulesSoFar = false, false, false
			}
			forUs = forUs || strings.EqualFold(productToken(value), agent)
			forAll = forAll || value == "*" || strings.HasPrefix(value, "* ")
			named = named || forUs
			continue
		case "allow", "disallow":
			groupHasRulesSoFar = true // no other record ends a list of agents (section 2.2.4)
		}
		if forUs {
			own.add(key, value)
		} else if forAll {
			general.add(key, value)
		}
	}
	if named {
		return own
	}
	return general
}

// record splits a line into its key, in lower case, and its value.
func record(line []byte) (key, value string) {
	line, _, _ = bytes.Cut(line, []byte("#"))
	k, v, found := bytes.Cut(line, []byte(":"))
	if !found {
		return "", ""
	}
	return strings.ToLower(string(bytes.TrimSpace(k))), string(bytes.TrimSpace(v))
}

// productToken returns the name in a value such as "FooBot/1.2".
func productToken(value string) string {
	rest := strings.TrimLeft(value, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-")
	return value[:len(value)-len(rest)]
}

func (r *Rules) add(key, value string) {
	switch {
	case value == "":
	case key == "allow", key == "disallow":
		pattern := escapePattern(value)
		r.written = append(r.written, rule{respell(pattern, false), key == "allow"})
		r.decoded = append(r.decoded, rule{respell(pattern, true), key == "allow"})
	case key == "crawl-delay":
		if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 && !math.IsInf(seconds, 0) {
			r.Delay = max(r.Delay, time.Duration(min(seconds, math.MaxInt32)*float64(time.Second)))
		}
	}
}

// Allows reports whether the crawler may ask for a target: the path and query of a URL,
// percent-encoded as they are sent.
//
// RFC 9309 takes "%7E" and "~" for the same, and widely used matchers do not. Site owners rely on
// either, so a target has to be allowed on both readings.
func (r Rules) Allows(target string) bool {
	target = escapeSpecial(target)
	return target == "/robots.txt" ||
		allows(r.written, respell(target, false)) && allows(r.decoded, respell(target, true))
}
