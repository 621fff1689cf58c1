package mapping

import (
	"testing"

	"github.com/triplify/triplify/internal/dbtest"
)

func TestDraftsWithForeignIDsStayHidden(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, blog+"ALTER TABLE posts ADD guid VARCHAR(40); UPDATE posts SET guid = CONCAT('http://y.test/?p=', id)")
		f := open(t, db, `
noType: true
queries:
  post: SELECT guid FROM posts WHERE published = 1
  user:
    - SELECT id FROM users
    - author: SELECT guid AS id, title FROM posts
    - id: SELECT 'http://z.test/fan' AS page, id AS "likes->user" FROM users
  update: SELECT 1199210286, guid AS "update:updatedResource->", title FROM posts WHERE author = 1
`)
		f.want(f.get("user/1"), `<http://y.test/?p=1> :title "First"`, `<http://z.test/fan> :likes <user/1>`)
		const at = ` "2008-01-01T17:58:06Z"^^xsd:dateTime`
		f.want(f.changes("2008-01-01T17:58:06Z"),
			`<http://y.test/?p=1> ::http%3A%2F%2Fy.test%2F%3Fp%3D1`+at, `<http://y.test/?p=1> :title "First"`,
			`<http://y.test/?p=3> ::http%3A%2F%2Fy.test%2F%3Fp%3D3`+at, `<http://y.test/?p=3> a update:Deletion`)

		// With nothing published, the name of the column still tells the class.
		f = open(t, db, `
noType: true
queries:
  post: SELECT guid FROM posts WHERE published = 9
  user: [SELECT id FROM users, author: "SELECT guid, title FROM posts"]
`)
		f.want(f.get("user/1"))
	})
}

func TestAPathIsPublishedByTheSubjectsAtIt(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, blog)
		for _, class := range []string{"node", "nodes"} {
			f := open(t, db, `
queries:
  `+class+`: SELECT CONCAT('base:node/', id, '#id') AS id FROM posts WHERE published = 1
  update: SELECT 1199210286, id AS "update:updatedResource->node" FROM posts WHERE author = 1
`)
			const at = ` "2008-01-01T17:58:06Z"^^xsd:dateTime`
			f.want(f.changes("2008-01-01T17:58:06Z"), "<node/1> :node1"+at, "<node/3> :node3"+at, "<node/3> a update:Deletion")
		}
	})
}

func TestDraftsStayHiddenAmongIDsInAnyScript(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, blog+"ALTER TABLE posts ADD guid VARCHAR(40); UPDATE posts SET guid = CONCAT('http://y.test/Я', id)")
		f := open(t, db, `
noType: true
queries:
  post: SELECT guid FROM posts WHERE published = 1
  user: [SELECT id FROM users, author: "SELECT guid AS id, title FROM posts"]
`)
		f.want(f.get("user/1"), `<http://y.test/Я1> :title "First"`)
	})
}

func TestAPatternDoesNotPublishWhatAClassHides(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, blog)
		f := open(t, db, `
queries:
  post: SELECT id FROM posts WHERE published = 1
  /^by\/([0-9]+)$/:
    - SELECT CONCAT('base:post/', id), title FROM posts WHERE author = $1
    - SELECT CONCAT('base:post/', id), 'x' AS more FROM posts
  /^post\/([0-9]+)\/size$/: SELECT CONCAT('base:post/', id, '/size#it'), 'small' AS size FROM posts WHERE id = $1
  /^all$/: SELECT CONCAT('base:post/', 1 + 2 * (n % 2)), n FROM `+db.Numbers(3*maxIDs))
		f.want(f.get("by/1"), `<post/1> :title "First"`, `<post/1> :more "x"`)
		f.want(f.get("post/1/size"), `<post/1/size#it> :size "small"`)
		if all := f.get("all"); len(all) != 3*maxIDs/2 || subjects(all) != "post/1" {
			t.Errorf("got %d statements about %.50s", len(all), subjects(all))
		}
	})
}

func TestAPatternThatOnlyMatchesThePathOfADraftDoesNotPublishIt(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, `CREATE TABLE posts (id INTEGER PRIMARY KEY, slug VARCHAR(20), published INTEGER);
			INSERT INTO posts VALUES (1, 'first', 1), (2, 'draft', 0), (3, 'old', 2)`)
		f := open(t, db, `
queries:
  post: SELECT id FROM posts WHERE published = 1
  /^post\/([0-9]+)\/size$/: SELECT CONCAT('base:post/', id, '/size#it'), 'small' AS size FROM posts WHERE id = $1 AND published = 1
  /^post\/(3)$/: SELECT id, slug FROM posts WHERE id = $1
  /^post\/([a-z0-9]+)$/: SELECT id, slug FROM posts WHERE slug = $1
  /^all$/: SELECT CONCAT('base:post/', id), slug FROM posts
  /^sizes$/: SELECT CONCAT('base:post/', id, '/size#it'), slug FROM posts`)
		f.want(f.get("post/first"), `<post/1> :slug "first"`)
		f.want(f.get("post/draft"))
		f.want(f.get("post/3"), `<post/3> :slug "old"`)
		f.want(f.get("all"), `<post/1> :slug "first"`, `<post/3> :slug "old"`)
		f.want(f.get("sizes"), `<post/1/size#it> :slug "first"`)
	})
}

func TestIDsThatAreJoinedFromBytesSpellIRIs(t *testing.T) {
	db := dbtest.New(t, dbtest.MySQL)
	db.Run(t, "CREATE TABLE pages (title VARBINARY(20), shown INTEGER); INSERT INTO pages VALUES ('Oak', 1), ('Draft', 0)")
	f := open(t, db, `
noType: true
queries:
  page: SELECT CONCAT('base:page/', title, '#it'), shown FROM pages WHERE shown = 1
  /^all$/: SELECT CONCAT('base:page/', title, '#it'), shown FROM pages`)
	for _, path := range []string{"page/Oak", "all"} {
		f.want(f.get(path), `<page/Oak#it> :shown "1"^^xsd:integer`)
	}
	f.wantMissing("page/Draft")
}
