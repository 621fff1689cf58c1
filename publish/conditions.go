package publish

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strings"
)

// entityTag is weak because it stands for every compression of the body (RFC 9110, section 8.8.1).
func entityTag(contentType string, body []byte) string {
	sum := sha256.Sum256(body)
	sum = sha256.Sum256(append(sum[:], contentType...))
	return `W/"` + base64.RawURLEncoding.EncodeToString(sum[:15]) + `"`
}

var errWeakTags = statusError{http.StatusPreconditionFailed, "If-Match needs a strong entity tag, and answers have weak ones"}

// precondition returns the status for a request whose answer has a tag, or "" for none (RFC 9110,
// section 13.2.2). Answers have no date of modification, so conditions on one do not apply.
func precondition(r *http.Request, etag string) int {
	switch required := r.Header["If-Match"]; {
	case required != nil && !matches(required, ""):
		return http.StatusPreconditionFailed
	case matches(r.Header["If-None-Match"], etag):
		return http.StatusNotModified
	}
	return http.StatusOK
}

// matches reports whether some fields are "*" or, by the weak comparison, hold a tag.
func matches(fields []string, etag string) bool {
	for _, field := range fields {
		for tag := range strings.SplitSeq(field, ",") {
			if tag = strings.TrimSpace(tag); tag == "*" || etag != "" && strings.TrimPrefix(tag, "W/") == strings.TrimPrefix(etag, "W/") {
				return true
			}
		}
	}
	return false
}
