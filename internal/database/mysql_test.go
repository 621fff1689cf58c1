package database

import (
	"crypto/tls"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/triplify/triplify/internal/dbtest"
)

func TestTheDefaultsOfAMySQLServerChangeNothing(t *testing.T) {
	db := dbtest.New(t, dbtest.MySQL)
	db.Run(t, `CREATE TABLE t (id CHAR(9) PRIMARY KEY, n BIGINT UNSIGNED); INSERT INTO t VALUES ('é😀', 18446744073709551615);
		CREATE USER plain IDENTIFIED BY 'a@b/c:d?'; GRANT SELECT ON t TO plain;
		SET GLOBAL init_connect = 'SET NAMES latin1, autocommit = 0, completion_type = CHAIN, sql_select_limit = 0,
			sql_mode = "ANSI,ONLY_FULL_GROUP_BY,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH"'`)
	defer db.Run(t, "SET GLOBAL init_connect = ''; DROP USER plain")
	c := connect(t, strings.Replace(db.URL, "tester:"+dbtest.Password, "plain:a@b%2Fc:d%3F", 1)+"?strict=true&parseTime=true&charset=latin1")
	s := Select{From: c.query(`SELECT id, n AS "a:b" FROM t`), Where: []Condition{IsExactly(0, "é😀")}}
	c.want("é😀|18446744073709551615", s)
	for _, n := range []string{"1", "2"} {
		db.Run(t, "UPDATE t SET n = "+n)
		c.want("é😀|"+n, s)
		if err := c.Snapshot(t.Context(), func(*Reader) error { return nil }); err != nil {
			t.Fatal(err)
		}
		c.want("é😀|"+n, s)
	}
	if schema, err := c.Schema(t.Context()); err != nil || len(schema) != 1 {
		t.Errorf("got %v, %v", schema, err)
	}
}

// Behind a load balancer, the connection that would end a query may reach another server.
func TestNoConnectionOfAnotherMySQLServerIsKilled(t *testing.T) {
	db := dbtest.New(t, dbtest.MySQL)
	var conns [2]*mySQLConn
	for i := range conns {
		opened, err := connect(t, db.URL).dialect.connect(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		conns[i] = opened.(*mySQLConn)
	}
	left, bystander := conns[0], conns[1]
	defer bystander.close()
	left.cutOff, left.session = true, mySQLSession{id: bystander.session.id, server: "another"}
	if left.close(); bystander.exec(t.Context(), "DO 1") != nil {
		t.Error("it was killed")
	}
}

func TestMySQLTakesTheTLSOptionsOfItsOwnClient(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.StartTLS()
	defer server.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for url, trusted := range map[string]bool{
		"db.test/d?ssl-mode=REQUIRED":                            true,
		"db.test/d?ssl-mode=VERIFY_CA":                           false,
		"db.test/d?ssl-mode=verify_ca&ssl-ca=" + authority:       true,
		"db.test/d?ssl-mode=VERIFY_IDENTITY&ssl-ca=" + authority: false,
		"example.com/d?ssl-ca=" + authority:                      true,
		"example.com/d?tls=true":                                 false,
	} {
		config := connect(t, "mysql://"+url).dialect.(mySQL).config
		conn, err := tls.Dial("tcp", server.Listener.Addr().String(), config.TLS)
		if trusted != (err == nil) || config.AllowFallbackToPlaintext {
			t.Errorf("%s: got %v", url, err)
		}
		if err == nil {
			_ = conn.Close()
		}
	}
	for _, query := range []string{"ssl-mode=maybe", "ssl-ca=missing.pem", "ssl-mode=DISABLED&ssl-ca=" + authority} {
		if _, err := Open("mysql://db.test/d?"+query, 1); err == nil {
			t.Errorf("%s is taken", query)
		}
	}
	if os.Getenv("TRIPLIFY_MYSQLD") == "" { // MySQL makes itself a certificate
		if err := connect(t, dbtest.New(t, dbtest.MySQL).URL+"?ssl-mode=REQUIRED").Ping(t.Context()); !errors.Is(err, ErrRefused) {
			t.Errorf("a server without TLS gave %v", err)
		}
	}
}
