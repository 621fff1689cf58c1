package robots

import (
	"fmt"
	"strconv"
	"strings"
)

type rule struct {
	pattern string
	allow   bool
}

// allows lets the longest matching pattern decide, and Allow win a tie (RFC 9309, section 2.2.2).
func allows(rules []rule, target string) bool {
	longest, allowed := 0, true
	for _, r := range rules {
		if n := len(r.pattern); (n > longest || n == longest && r.allow) && matches(r.pattern, target) {
			longest, allowed = n, r.allow
		}
	}
	return allowed
}

// matches reports whether target starts with pattern, where "*" stands for any text and a final "$"
// for the end. It never backtracks: the earliest match of each part leaves most for the others.
func matches(pattern, target string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	part, pattern, more := strings.Cut(pattern, "*")
	target, ok := strings.CutPrefix(target, part)
	for ok && more {
		if part, pattern, more = strings.Cut(pattern, "*"); !more && anchored {
			return strings.HasSuffix(target, part)
		}
		_, target, ok = strings.Cut(target, part)
	}
	return ok && (!anchored || target == "")
}

// escapePattern spells a pattern as a target is spelled: with what a URL cannot hold percent-encoded,
// and so a "$" that is not the last character.
func escapePattern(pattern string) string {
	escaped := make([]byte, 0, len(pattern))
	for i, c := range []byte(pattern) {
		if c <= ' ' || c > '~' || strings.IndexByte("<>\"{}|^`\\", c) >= 0 || c == '$' && i < len(pattern)-1 {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

// escapeSpecial spells the characters that are special in a pattern as one has to name them (RFC 9309,
// section 2.2.3).
func escapeSpecial(target string) string {
	return strings.ReplaceAll(strings.ReplaceAll(target, "*", "%2A"), "$", "%24")
}

// respell puts percent-escapes in upper case and, if asked to, decodes those of unreserved
// characters, and of ":" and "/" in a query (RFC 9309, section 2.2.2).
func respell(s string, decode bool) string {
	if !strings.Contains(s, "%") {
		return s
	}
	out, inQuery := make([]byte, 0, len(s)), false
	for i := 0; i < len(s); i++ {
		if s[i] != '%' || i+2 >= len(s) {
			out, inQuery = append(out, s[i]), inQuery || s[i] == '?'
			continue
		}
		c, err := strconv.ParseUint(s[i+1:i+3], 16, 8)
		switch {
		case err != nil:
			out = append(out, '%')
			continue
		case decode && (unreserved(byte(c)) || inQuery && (c == ':' || c == '/')):
			out = append(out, byte(c))
		default:
			out = fmt.Appendf(out, "%%%02X", c)
		}
		i += 2
	}
	return string(out)
}

func unreserved(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
