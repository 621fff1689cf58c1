package blog

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/triplify/triplify/internal/dbtest"
)

// Connections is how many clients a full load has, and the size of the bare handler's pool.
const Connections = 16

// BareHandler names the floor that [Bench.Bare] is.
const BareHandler = "A bare `net/http` handler that runs the same prepared statements"

// Bare starts the floor for look-ups, and returns its address. For the path CLASS/ID it runs some
// prepared statements, with the id for each "?", and prints the cells as they come.
func (b *Bench) Bare(queries ...string) string {
	return b.Serve(append([]string{os.Args[0], "-bare", "ADDR", b.DB.URL}, queries...)...)
}

func serveBare(address, databaseURL string, queries []string) error {
	u, err := url.Parse(databaseURL)
	if err != nil {
		return err
	}
	kind := dbtest.DB{Kind: dbtest.Kind(u.Scheme)}
	db, err := sql.Open(kind.Pick("sqlite", "pgx", "mysql"), kind.Pick(u.Path, databaseURL, fmt.Sprintf("%s@tcp(%s)%s", u.User, u.Host, u.Path)))
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(Connections)
	db.SetMaxIdleConns(Connections)
	var statements []*sql.Stmt
	for _, query := range queries {
		for n := 1; kind.Kind == dbtest.Postgres && strings.Contains(query, "?"); n++ {
			query = strings.Replace(query, "?", "$"+strconv.Itoa(n), 1)
		}
		statement, err := db.Prepare(query)
		if err != nil {
			return err
		}
		statements = append(statements, statement)
	}
	return http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, text, _ := strings.Cut(r.URL.Path[1:], "/")
		var id any = text
		if n, err := strconv.Atoi(text); err == nil {
			id = n
		}
		for i, statement := range statements {
			if err := printRows(w, statement, slices.Repeat([]any{id}, strings.Count(queries[i], "?"))); err != nil {
				panic(err)
			}
		}
	}))
}

func printRows(w http.ResponseWriter, statement *sql.Stmt, args []any) error {
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	cells, targets := make([]sql.RawBytes, len(names)), make([]any, len(names))
	for i := range cells {
		targets[i] = &cells[i]
	}
	for err == nil && rows.Next() {
		err = rows.Scan(targets...)
		for _, cell := range cells {
			_, _ = w.Write(cell)
		}
	}
	if err != nil {
		return err
	}
	return rows.Err()
}
