package state

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/internal/lazyregexp"
)

// IsServer reports whether a location names a PostgreSQL database rather than a folder.
func IsServer(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

var connectionText = lazyregexp.New(`(?i)(^|[\s/\\])(postgres(ql)?:|mysql:|(host|dbname|password)=)`)

// CheckLocation refuses what is meant for a server and is not a postgres:// URL. As the name of a
// folder, it would show a password and share nothing.
func CheckLocation(location string) error {
	if IsServer(location) {
		return nil
	}
	if scheme, _, isURL := strings.Cut(location, "://"); isURL && !strings.ContainsAny(scheme, ":=") {
		return fmt.Errorf("state cannot be kept at a %s:// URL: name a folder or a postgres:// URL", scheme)
	} else if isURL || connectionText().MatchString(location) {
		return errors.New("the state looks like a mistyped server: write postgres://user:password@host:5432/database")
	}
	return nil
}

// Pool returns the connections of records that are on a server, and else nil.
func (db *DB) Pool() *pgxpool.Pool { return db.pool }

// Schema returns the schema of records that are on a server. Queries need not name it.
func (db *DB) Schema() string { return db.schema }

const (
	defaultPrefix = "triplify"
	maxConns      = 16
	minConns      = 4 // some work needs a connection while it holds another
	// patience is how long a Patient component waits for a server that is away.
	patience = 10 * time.Minute
)

// River puts the schema's name in those of its channels, which leaves 46 bytes.
var validPrefix = lazyregexp.New(`^[a-z][a-z0-9_]{0,31}$`)

func serverConfig(location string, c Component) (config *pgxpool.Config, schema string, err error) {
	if config, err = pgxpool.ParseConfig(location); err != nil { // whose text may show the password
		return nil, "", errors.New("the state's URL is not valid; write it as postgres://user:password@host:5432/database, " +
			"with any @ / ? # or % in the password percent-encoded")
	}
	conn := config.ConnConfig
	prefix := cmp.Or(conn.RuntimeParams["schema"], defaultPrefix)
	if !validPrefix().MatchString(prefix) {
		return nil, "", fmt.Errorf("the state's schema=%q must be up to 32 lower-case letters, digits and underscores, and start with a letter", prefix)
	}
	schema = prefix + "_" + c.Name
	delete(conn.RuntimeParams, "schema")
	settings := map[string]string{
		"application_name": "triplify " + c.Name,
		// Our queries are written for their indexes, and meet tables that have outgrown their statistics.
		"enable_seqscan": "off", "jit": "off", "max_parallel_workers_per_gather": "0",
		// A copy is read in one statement, and a lock is waited for in one.
		"statement_timeout": "0", "lock_timeout": "0",
		// A machine that vanishes, or a process that hangs, must not keep its locks.
		"tcp_keepalives_idle": "10", "tcp_keepalives_interval": "5", "tcp_keepalives_count": "3",
		"idle_in_transaction_session_timeout": "10min",
	}
	maps.Copy(settings, conn.RuntimeParams)
	settings["search_path"], settings["client_encoding"], settings["default_transaction_isolation"] = schema, "UTF8", "read committed"
	conn.RuntimeParams = settings
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, 10*time.Second)
	dialer := net.Dialer{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 10 * time.Second, Interval: 5 * time.Second, Count: 3}}
	conn.DialFunc = dialer.DialContext
	conn.ValidateConnect = func(ctx context.Context, conn *pgconn.PgConn) error { return validate(ctx, conn, schema) }
	if !strings.Contains(location, "pool_max_conns=") {
		config.MaxConns = maxConns
	}
	config.MaxConns = max(config.MaxConns, minConns)
	config.MaxConnIdleTime = time.Minute
	return config, schema, nil
}

var (
	errReadOnly = errors.New("it is read-only; state must be on a primary")
	errPooler   = errors.New("state needs a connection to PostgreSQL itself, not to a pooler such as PgBouncer")
)

// validate refuses a connection, so that the next host of the URL is tried.
func validate(ctx context.Context, conn *pgconn.PgConn, schema string) error {
	const query = "SELECT current_setting('transaction_read_only'), current_setting('search_path'), current_setting('server_version_num')::int < 140000"
	result := conn.ExecParams(ctx, query, nil, nil, nil, nil).Read()
	switch {
	case result.Err != nil:
		return result.Err
	case string(result.Rows[0][0]) == "on":
		return errReadOnly
	case string(result.Rows[0][1]) != schema:
		return errPooler
	case string(result.Rows[0][2]) == "t":
		return errors.New("state needs PostgreSQL 14 or later")
	}
	return nil
}

func openServer(ctx context.Context, location string, c Component, mode mode) (*DB, error) {
	location, err := database.EscapePassword(location)
	if err != nil {
		return nil, fmt.Errorf("state: %w", err)
	}
	config, schema, err := serverConfig(location, c)
	if err != nil {
		return nil, err
	}
	db := &DB{schema: schema, url: sourceURL(location, schema), patient: c.Patient}
	if err := db.connect(ctx, config, c, mode); err != nil {
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && strings.HasPrefix(refusal.Message, "unsupported startup parameter") {
			err = errPooler
		}
		conn := config.ConnConfig
		return nil, errors.Join(fmt.Errorf("state %s:%d/%s, schema %s: %w", conn.Host, conn.Port, conn.Database, schema, err), db.Close())
	}
	return db, nil
}

// sourceURL returns a state's URL without the parameters that are ours or the pool's.
func sourceURL(location, schema string) string {
	address, query, _ := strings.Cut(location, "?")
	parameters := slices.DeleteFunc(strings.Split(query, "&"), func(p string) bool {
		return p == "" || strings.HasPrefix(p, "schema=") || strings.HasPrefix(p, "search_path=") || strings.HasPrefix(p, "pool_")
	})
	return address + "?" + strings.Join(append(parameters, "search_path="+schema), "&")
}

func (db *DB) connect(ctx context.Context, config *pgxpool.Config, c Component, mode mode) (err error) {
	if db.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return err
	}
	if err := db.pool.Ping(ctx); err != nil { // a wrong URL is not waited for
		return err
	}
	db.DB = sql.OpenDB(connector{stdlib.GetPoolConnector(db.pool), c.Patient})
	db.SetMaxIdleConns(0) // the pool keeps them
	if err := db.makeSchema(ctx, mode); err != nil {
		return err
	}
	if err := db.migrate(ctx, c); err != nil || mode != locked {
		return err
	}
	lock, err := db.takeServerLock(ctx, briefly)
	if err == nil {
		db.release, db.owner = lock.release, lock.owner
	}
	return err
}

func (db *DB) updateServer(ctx context.Context, change func(*sql.Tx) error) error {
	for tries := 1; ; tries++ {
		begun := false
		err := db.transact(ctx, func(tx *sql.Tx) error {
			var owner string
			const turn = "SELECT owner, set_config('idle_in_transaction_session_timeout', '1min', true) FROM triplify_state FOR UPDATE"
			if err := tx.QueryRowContext(ctx, turn).Scan(&owner, new(string)); err != nil {
				return err
			}
			if db.owner != "" && owner != db.owner {
				return fmt.Errorf("the state was out of reach for a while, and now %w", ErrLocked)
			}
			begun = true
			return change(tx)
		})
		// The pool may hold connections from before a restart.
		if err == nil || begun || !db.patient || !Passing(err) || ctx.Err() != nil || tries == 2 {
			return err
		}
		db.pool.Reset()
	}
}

// makeSchema makes the schema and the one row that stands for its format version and its locks.
func (db *DB) makeSchema(ctx context.Context, mode mode) error {
	return db.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", "making "+db.schema); err != nil {
			return err
		}
		var hasSchema, hasTable bool
		err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = $1),
			EXISTS (SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = 'triplify_state')`, db.schema).Scan(&hasSchema, &hasTable)
		switch {
		case err != nil || hasTable:
			return err
		case mode == existing:
			return ErrMissing
		case !hasSchema: // one that was made for us needs no right to make more
			if _, err := tx.ExecContext(ctx, "CREATE SCHEMA "+db.schema); err != nil {
				return err
			}
		}
		_, err = tx.ExecContext(ctx, "CREATE TABLE "+db.schema+".triplify_state AS SELECT 0 AS version, text '' AS owner")
		return err
	})
}

type connector struct {
	driver.Connector
	patient bool
}

func (c connector) Connect(ctx context.Context) (conn driver.Conn, err error) {
	connect := func() error {
		conn, err = c.Connector.Connect(ctx)
		return err
	}
	if connect() != nil && c.patient {
		limited, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		err = Retry(limited, connect)
	}
	if err != nil {
		return nil, err
	}
	return textConn{conn.(*stdlib.Conn)}, nil
}

// textConn keeps a stranger's bytes, as in a title or an error, from failing a statement.
type textConn struct{ *stdlib.Conn }

func (textConn) CheckNamedValue(arg *driver.NamedValue) error {
	if text, ok := arg.Value.(string); ok {
		arg.Value = Text(text)
	}
	return nil
}

// Text replaces what PostgreSQL refuses in text: NUL, and bytes that are not UTF-8.
func Text(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
