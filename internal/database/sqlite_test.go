package database

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/triplify/triplify/internal/dbtest"
)

func TestASQLitePathIsTakenAsItIs(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	path := filepath.Join(t.TempDir(), "a b#c%41é&mode=rwc.db")
	if err := connect(t, "sqlite:"+path).Ping(t.Context()); !errors.Is(err, ErrRefused) || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	db.Run(t, "CREATE TABLE t AS SELECT 7 AS n; VACUUM INTO '"+path+"'")
	c := connect(t, "sqlite:"+path)
	c.want("7", Select{From: c.query("SELECT n FROM t")})
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestASQLiteValueHasItsOwnKind(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	db.Run(t, `CREATE TABLE t (v BOOLEAN); INSERT INTO t VALUES (1), (2), (1.5), (9e999), ('a' || char(0) || 'b'), (x''), (NULL)`)
	c := connect(t, db.URL)
	rows, err := c.ReadAll(t.Context(), Select{From: c.query("SELECT v FROM t")})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []Value{{Boolean, "true"}, {Integer, "2"}, {Double, "1.5"}, {Double, "Infinity"}, {Text, "a\x00b"}, {Binary, ""}, {}} {
		if got := rows[0][i][0]; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestASQLiteReaderWaitsForAWriterUntilItsTimeIsUp(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	db.SetMaxOpenConns(1)
	db.Run(t, "PRAGMA journal_mode = delete; CREATE TABLE t AS SELECT 1 AS n")
	c := connect(t, db.URL)
	s := Select{From: c.query("SELECT n FROM t")}
	db.Run(t, "BEGIN EXCLUSIVE; UPDATE t SET n = 2")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := c.ReadAll(ctx, s); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	time.AfterFunc(20*time.Millisecond, func() { _, _ = db.Exec("COMMIT") })
	c.want("2", s)
}

func TestAFileThatIsNoDatabaseIsNamed(t *testing.T) {
	if err := connect(t, "sqlite:sqlite_test.go").Ping(t.Context()); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), "sqlite_test.go: file is not a database") {
		t.Errorf("got %v", err)
	}
}
