// Package blog makes the database that the benchmarks publish, and times programs on it.
package blog

import (
	"fmt"
	"strings"
	"time"

	"github.com/triplify/triplify/internal/dbtest"
)

// Posts is the usual size: with 400,000 tag links and 300,000 comments, about 3.1M triples.
const Posts = 200_000

// The SELECTs of Config.
const (
	SelectPosts = `SELECT id, title AS "dc:title", content AS "sioc:content", author AS "sioc:has_creator->user", ` +
		`created AS "dcterms:created", modified AS "dcterms:modified" FROM posts`
	SelectTags     = `SELECT post AS id, tag AS "sioc:topic->tag" FROM post_tags`
	SelectComments = `SELECT id, post AS "sioc:reply_of->post", author AS "sioc:has_creator->user", ` +
		`content AS "sioc:content", created AS "dcterms:created" FROM comments`
	SelectUsers = `SELECT id, name AS "sioc:name" FROM users`
)

// Config maps the blog. More keys can be appended to it.
const Config = `base: http://example.com/
classMap: {post: "sioc:Post", comment: "sioct:Comment", user: "sioc:UserAccount"}
queries:
  post:
    - ` + SelectPosts + `
    - ` + SelectTags + `
  comment: ` + SelectComments + `
  user: ` + SelectUsers + `
  update: SELECT modified, id AS "update:updatedResource->post", author AS "update:updatedBy->user" FROM posts
`

const (
	tenYears     = 315_360_000 // seconds
	modifiedStep = 104_729
)

// Modified returns when a post was last changed.
func Modified(post int) time.Time {
	return time.Date(2008, 1, 1, 0, 0, post*modifiedStep%tenYears, 0, time.UTC)
}

// Fill makes the tables of a blog with some number of posts, which were changed over ten years.
func Fill(t dbtest.T, db *dbtest.DB, posts int) {
	t.Helper()
	timestamp := db.Pick("DATETIME", "TIMESTAMP", "DATETIME")
	at := func(step int) string {
		seconds := fmt.Sprintf("%s * %d %% %d", db.Pick("n", "n::bigint", "n"), step, tenYears)
		return fmt.Sprintf(db.Pick("datetime('2008-01-01', (%s) || ' seconds')", "timestamp '2008-01-01' + (%s) * interval '1 second'",
			"'2008-01-01' + INTERVAL (%s) SECOND"), seconds)
	}
	text := func(size int) string {
		const sentence = `Linked Data is "published" one résumé at a time, and read by crawlers that follow its links. `
		return fmt.Sprintf("SUBSTR('%s', 1 + n %% 50, %d + n %% 100)", strings.Repeat(sentence, 5), size-50)
	}
	for _, statement := range []string{
		"CREATE TABLE users (id INTEGER PRIMARY KEY, name VARCHAR(60))",
		"INSERT INTO users SELECT n, CONCAT('user', n) FROM " + db.Numbers(1000),
		"CREATE TABLE posts (id INTEGER PRIMARY KEY, title VARCHAR(200), content TEXT, author INTEGER, created " + timestamp + ", modified " + timestamp + ")",
		fmt.Sprintf("INSERT INTO posts SELECT n, CONCAT('Post number ', n), %s, 1 + n %% 1000, %s, %s FROM %s", text(250), at(1499), at(modifiedStep), db.Numbers(posts)),
		"CREATE INDEX posts_by_time ON posts (modified)",
		"CREATE TABLE post_tags (post INTEGER, tag INTEGER, PRIMARY KEY (post, tag))",
		"INSERT INTO post_tags SELECT id, k + id % 250 FROM posts, (SELECT 1 AS k UNION ALL SELECT 251) two ORDER BY 1, 2",
		"CREATE TABLE comments (id INTEGER PRIMARY KEY, post INTEGER, author INTEGER, content TEXT, created " + timestamp + ")",
		fmt.Sprintf("INSERT INTO comments SELECT n, 1 + n * 7 %% %d, 1 + n * 13 %% 1000, %s, %s FROM %s", posts, text(100), at(997), db.Numbers(posts*3/2)),
		db.Pick("ANALYZE", "VACUUM ANALYZE", "ANALYZE TABLE users, posts, post_tags, comments"),
	} {
		db.Run(t, statement)
	}
}
