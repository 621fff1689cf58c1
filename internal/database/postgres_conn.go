package database

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// postgresSettings fix how values are spelled. The parameter says whether they end with the
// transaction.
const postgresSettings = `SELECT set_config('TimeZone', 'UTC', $1), set_config('DateStyle', 'ISO', $1),
	set_config('IntervalStyle', 'iso_8601', $1), set_config('bytea_output', 'hex', $1),
	set_config('extra_float_digits', '3', $1)`

const postgresBegin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"

// postgresConn works in one of two ways. On a direct connection it keeps settings and prepared
// statements for the session. Behind a pooler the next transaction may run on another server
// connection, so each batch brings its own transaction and settings, and nothing outlives it.
type postgresConn struct {
	pg        *pgconn.PgConn
	direct    bool
	seesLocks bool              // which a server may forbid
	prepared  map[string]string // names by SQL
	row       rowBuffer
}

func (p postgres) connect(ctx context.Context) (conn, error) {
	pg, err := pgconn.ConnectConfig(ctx, p.config)
	if err != nil {
		return nil, err
	}
	c := &postgresConn{pg: pg, prepared: map[string]string{}}
	if err := c.configure(ctx); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (postgres) refuses(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	// The user, the database, the right to connect, or the name or value of a setting in the URL.
	return ok && (strings.HasPrefix(pgErr.Code, "28") || slices.Contains([]string{"3D000", "42501", "42704", "22023"}, pgErr.Code) ||
		strings.HasPrefix(pgErr.Message, "unsupported startup parameter")) // from PgBouncer
}

func (c *postgresConn) configure(ctx context.Context) error {
	// A pooler makes up the process id that it announces.
	results, err := c.pg.Exec(ctx, `SELECT pg_backend_pid(), has_table_privilege('pg_catalog.pg_locks', 'SELECT')
		AND has_function_privilege('pg_catalog.pg_lock_status()', 'EXECUTE')`).ReadAll()
	if err != nil {
		return err
	}
	c.seesLocks = string(results[0].Rows[0][1]) == "t"
	if c.direct = string(results[0].Rows[0][0]) == strconv.FormatUint(uint64(c.pg.PID()), 10); !c.direct {
		return nil
	}
	return c.pg.Exec(ctx, strings.ReplaceAll(postgresSettings, "$1", "false")+
		", set_config('application_name', coalesce(nullif(current_setting('application_name'), ''), 'triplify'), false)"+
		"; SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY").Close()
}

func (c *postgresConn) describe(ctx context.Context, s statement) ([]Column, error) {
	described, err := c.pg.Prepare(ctx, "", s.sql, nil)
	if err != nil {
		return nil, c.classify(err)
	}
	columns := make([]Column, len(described.Fields))
	for i, field := range described.Fields {
		columns[i] = Column{Name: field.Name, typeID: field.DataTypeOID}
	}
	return columns, nil
}

func (c *postgresConn) run(ctx context.Context, statements []statement, each RowFunc) error {
	if c.pg.TxStatus() == 'I' { // the statements are a snapshot of their own
		return c.sendConfirmed(ctx, statements, each)
	}
	return c.send(ctx, statements, each)
}

func (c *postgresConn) send(ctx context.Context, statements []statement, each RowFunc) error {
	if len(c.prepared) > maxPrepared {
		clear(c.prepared)
		if err := c.pg.Exec(ctx, "DEALLOCATE ALL").Close(); err != nil {
			return c.classify(err)
		}
	}
	var batch pgconn.Batch
	first := 0 // the index of the first result with columns; the settings give one
	ownTransaction := !c.direct && c.pg.TxStatus() == 'I'
	if ownTransaction {
		queueBegin(&batch)
		first = -1
	}
	for i := range statements {
		if err := c.queue(ctx, &batch, &statements[i]); err != nil {
			return c.classify(err)
		}
	}
	if ownTransaction {
		batch.ExecParams("ROLLBACK", nil, nil, nil, nil)
	}

	results := c.pg.ExecBatch(ctx, &batch)
	for i := first; results.NextResult(); {
		rows := results.ResultReader()
		if len(rows.FieldDescriptions()) == 0 {
			continue // BEGIN or ROLLBACK
		}
		for rows.NextRow() {
			if i < 0 {
				continue
			}
			if err := each(i, c.decode(&statements[i], rows.Values())); err != nil {
				c.abandon(results)
				return err
			}
		}
		i++
	}
	err := c.classify(results.Close())
	if ownTransaction && err != nil && c.usable() {
		c.end(ctx) // the error made the server skip the ROLLBACK
	}
	return err
}

func queueBegin(batch *pgconn.Batch) {
	batch.ExecParams(postgresBegin, nil, nil, nil, nil)
	batch.ExecParams(postgresSettings, [][]byte{[]byte("true")}, nil, nil, nil)
}

func (c *postgresConn) queue(ctx context.Context, batch *pgconn.Batch, s *statement) error {
	args := make([][]byte, len(s.args))
	for i, arg := range s.args {
		switch arg.Kind {
		case Null:
		case Binary:
			args[i] = hex.AppendEncode([]byte(`\x`), []byte(arg.Text))
		default:
			args[i] = append([]byte{}, arg.Text...)
		}
	}
	if !c.direct {
		batch.ExecParams(s.sql, args, nil, nil, nil)
		return nil
	}
	name, ok := c.prepared[s.sql]
	if !ok {
		name = "s" + strconv.Itoa(len(c.prepared))
		if _, err := c.pg.Prepare(ctx, name, s.sql, nil); err != nil {
			return err
		}
		c.prepared[s.sql] = name
	}
	batch.ExecPrepared(name, args, nil, nil)
	return nil
}

func (c *postgresConn) decode(s *statement, cells [][]byte) []Value {
	for i, cell := range cells {
		if cell == nil {
			c.row.cell(Null)
			continue
		}
		column := s.column(i)
		c.row.text = appendPostgres(c.row.text, column, cell)
		c.row.cell(column.Kind)
	}
	return c.row.take()
}

// abandon ends a query without reading its remaining rows. The failed read makes pgconn cancel
// the query on the server and close the connection.
func (c *postgresConn) abandon(results *pgconn.MultiResultReader) {
	_ = c.pg.Conn().Close()
	_ = results.Close()
	c.close()
}

func (c *postgresConn) classify(err error) error {
	if err == nil {
		return nil
	}
	pgErr, _ := errors.AsType[*pgconn.PgError](err)
	switch {
	case pgErr == nil || c.pg.IsClosed():
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	case pgErr.Routine == "RevalidateCachedQuery":
		return fmt.Errorf("%w: %w", errStalePlan, err)
	case strings.HasPrefix(pgErr.Code, "22") && strings.Contains(pgErr.Where, "$"):
		// A data exception whose context names a parameter.
		return fmt.Errorf("%w: %w", ErrBadValue, err)
	}
	return err
}

func (c *postgresConn) begin(ctx context.Context) error {
	var batch pgconn.Batch
	queueBegin(&batch)
	return c.classify(c.pg.ExecBatch(ctx, &batch).Close())
}

// replacedTables finds, among the relations of users that the transaction has read and so locked,
// those whose file is not the one that its snapshot knows. The first condition spares the server
// listing its locks if nobody has been writing since the snapshot.
const replacedTables = `SELECT o.type, o.identity FROM (
	SELECT l.relation FROM pg_catalog.pg_locks l
	WHERE age((txid_snapshot_xmin(txid_current_snapshot()) % 4294967296)::text::xid) > 0
		AND l.pid = pg_backend_pid() AND l.relation >= 16384
		AND pg_relation_filenode(l.relation) <> coalesce((SELECT relfilenode FROM pg_catalog.pg_class WHERE oid = l.relation), 0)
	OFFSET 0) replaced, pg_identify_object('pg_catalog.pg_class'::regclass, relation, 0) o`

func (c *postgresConn) confirm(ctx context.Context) error { return c.sendConfirmed(ctx, nil, nil) }

// sendConfirmed sends the last statements of a transaction. A table that is truncated, rewritten or
// swapped in after a snapshot began looks empty to it (the manual's "Concurrency Control: Caveats"),
// and a query takes its snapshot before it waits for a lock.
func (c *postgresConn) sendConfirmed(ctx context.Context, statements []statement, each RowFunc) (failure error) {
	own := len(statements)
	if c.seesLocks {
		statements = append(slices.Clip(statements), statement{sql: replacedTables})
	}
	if len(statements) == 0 {
		return nil
	}
	err := c.send(ctx, statements, func(i int, row []Value) error {
		if i < own {
			return each(i, row)
		}
		if row[0].Text == "table" {
			failure = fmt.Errorf("%w: the table %s was truncated or replaced during the reading; try again", ErrUnavailable, row[1].Text)
		}
		return nil
	})
	return cmp.Or(err, failure)
}

func (c *postgresConn) end(ctx context.Context) {
	if c.pg.Exec(ctx, "ROLLBACK").Close() != nil {
		c.close()
	}
}

func (c *postgresConn) usable() bool { return !c.pg.IsClosed() && !c.pg.IsBusy() }

func (c *postgresConn) close() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_ = c.pg.Close(ctx)
	select {
	case <-c.pg.CleanupDone(): // a cancelled query holds its place in the pool until it has ended
	case <-ctx.Done():
	}
}
