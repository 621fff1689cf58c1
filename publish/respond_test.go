package publish

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/triplify/triplify/internal/compression"
	"github.com/triplify/triplify/internal/dbtest"
)

func TestETags(t *testing.T) {
	s, db := serveBlog(t, "")
	first := s.get("post/1")
	s.wantHeader(first, "Cache-Control", "no-cache")
	etag := first.header.Get("ETag")
	for _, field := range []string{etag, `"other", ` + strings.TrimPrefix(etag, "W/"), "*"} {
		unchanged := s.do(http.StatusNotModified, http.MethodGet, "post/1", "If-None-Match", field, "Accept-Encoding", "gzip")
		s.wantHeader(unchanged, "ETag", etag)
		s.wantHeader(unchanged, "Vary", "Accept, Accept-Encoding")
	}
	s.get("post/1", "If-None-Match", etag, "Accept", "text/n3")
	db.Run(t, "UPDATE posts SET title = 'Changed'")
	s.get("post/1", "If-None-Match", etag)
}

func TestPreconditions(t *testing.T) {
	s, _ := serveBlog(t, large(new(dbtest.DB), 2000)+"TTL: 1h")
	for _, path := range []string{"post/1", "large"} {
		s.get(path, "If-Match", "*", "If-None-Match", `"other",`)
		s.wantHeader(s.do(http.StatusNotModified, http.MethodGet, path, "If-None-Match", "*"), "Cache-Control", "max-age=3600")
		failed := s.do(http.StatusPreconditionFailed, http.MethodGet, path, "If-Match", `"other"`, "If-None-Match", "*")
		s.wantHeader(failed, "Cache-Control", "no-store")
	}
	s.do(http.StatusPreconditionFailed, http.MethodGet, "post/1", "If-Match", s.get("post/1").header.Get("ETag"))
	s.do(http.StatusNotFound, http.MethodGet, "post/9", "If-Match", `"other"`)
}

func TestTheWellKnownRedirectOnlyReads(t *testing.T) {
	s := serve(t, dbtest.New(t, dbtest.SQLite), "{base: 'https://x.test/', queries: {t: SELECT 1}}")
	s.wantHeader(s.do(http.StatusMethodNotAllowed, http.MethodPost, "/.well-known/void"), "Allow", "GET, HEAD, OPTIONS")
}

// large is a class whose listing is streamed.
func large(db *dbtest.DB, rows int) string {
	return fmt.Sprintf("  large: SELECT n, '%s' AS text FROM %s\n", strings.Repeat("x", 1000), strings.Replace(db.Numbers(rows), " ORDER BY 1", "", 1))
}

func TestHead(t *testing.T) {
	s, _ := serveBlog(t, large(new(dbtest.DB), 2000))
	full, head := s.get("post/1"), s.do(http.StatusOK, http.MethodHead, "post/1")
	s.wantHeader(head, "Content-Length", strconv.Itoa(len(full.body)))
	s.wantHeader(head, "ETag", full.header.Get("ETag"))
	s.do(http.StatusNotFound, http.MethodHead, "post/9")
	for path, status := range map[string]int{"large/1": http.StatusOK, "-/style.css": http.StatusOK, "post/9?t-output=html": http.StatusNotFound} {
		s.wantHeader(s.do(status, http.MethodHead, path, "Accept-Encoding", "gzip"), "Content-Length", "")
	}
	for _, encoding := range []string{"identity", "gzip"} {
		stream := s.do(http.StatusOK, http.MethodHead, "large", "Accept-Encoding", encoding)
		s.wantHeader(stream, "Content-Type", "application/n-triples")
		s.wantHeader(stream, "Content-Length", "")
	}
}

func TestCORS(t *testing.T) {
	s, _ := serveBlog(t, "")
	for _, r := range []reply{s.get("post/1"), s.do(http.StatusNotFound, http.MethodGet, "post/9"), s.do(http.StatusNoContent, http.MethodOptions, "post/1")} {
		s.wantHeader(r, "Access-Control-Allow-Origin", "*")
	}
}

func TestCompression(t *testing.T) {
	s, _ := serveBlog(t, large(new(dbtest.DB), 2000))
	for _, path := range []string{"large/1", "large"} {
		for _, encoding := range []string{"gzip", "zstd"} {
			got := s.get(path, "Accept-Encoding", encoding)
			s.wantHeader(got, "Content-Encoding", encoding)
			content, err := compression.NewReader(strings.NewReader(got.body))
			if err != nil {
				t.Fatal(err)
			}
			if text, err := io.ReadAll(content); err != nil || string(text) != s.get(path).body {
				t.Errorf("%s in %s differs; error %v", path, encoding, err)
			}
			_ = content.Close()
		}
	}
}

func TestTTL(t *testing.T) {
	s, db := serveBlog(t, "TTL: 1h")
	s.wantHeader(s.get("post/1"), "Cache-Control", "max-age=3600")
	s.do(http.StatusNotFound, http.MethodGet, "post/3")
	db.Run(t, "UPDATE posts SET title = 'Changed'; INSERT INTO posts (id) VALUES (3)")
	cached := s.get("post/1")
	if s.want(cached, firstPost); cached.header.Get("Age") == "" {
		t.Error("a cached answer has no Age")
	}
	s.want(s.get("post/1", "Accept", "text/turtle"), `<post/1> a vocabulary:post; dc:title "Changed" .`)
	s.get("post/3")

	brief := serve(t, db, blogConfig+"TTL: 50ms")
	brief.get("post/1")
	db.Run(t, "UPDATE posts SET title = 'Again'")
	eventually(t, "the answer has expired", func() bool { return strings.Contains(brief.get("post/1").body, "Again") })
}

func TestTheCacheIsBounded(t *testing.T) {
	s, _ := serveBlog(t, large(new(dbtest.DB), 100)+"TTL: 1h\ncacheSize: 1")
	for i := range 30 {
		s.get(fmt.Sprint("large?ignored=", i))
	}
	s.handler.cache.answers.CleanUp()
	if size := s.handler.cache.answers.WeightedSize(); size == 0 || size > 1<<20 {
		t.Errorf("the cache holds %d bytes", size)
	}
}
