package database

import (
	"bufio"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/triplify/triplify/internal/lazyregexp"
)

// mySQLConn speaks the binary protocol through the driver, without database/sql in between.
type mySQLConn struct {
	server   mySQL
	conn     driver.Conn
	socket   net.Conn
	session  mySQLSession
	lost     bool // the connection has failed
	cutOff   bool // we left a query that may still be running on the server
	prepared map[string]driver.Stmt
	row      rowBuffer
}

// Server errors that mean more than a failed query.
var (
	mySQLRefusals = []uint16{
		1044, 1045, 1049, 1130, 1698, 3159, // access denied, unknown database, TLS is required
		1064, 1193, 1231, 1232, 1253, 1273, // a setting or collation in the URL
	}
	mySQLHiddenPlans = []uint16{1345}                   // EXPLAIN of a view needs more rights than SELECT
	mySQLStalePlans  = []uint16{1412, 1615}             // a table is newer than the snapshot, or the statement
	mySQLEndings     = []uint16{1053, 1152, 1927, 4031} // shutdown, aborted, killed, idle for too long
)

// allRows lifts any limit that the server would silently put on results.
const allRows = "sql_select_limit = 18446744073709551615"

// mySQLSettings undo the defaults of a server that would change results. Without autocommit, a
// connection would see the database as at its first query for ever.
const mySQLSettings = "SET autocommit = 1, completion_type = 0, time_zone = '+00:00', group_concat_max_len = 1073741824, " +
	"max_sort_length = 4096, sql_mode = REPLACE(@@sql_mode, 'PAD_CHAR_TO_FULL_LENGTH', ''), " + allRows

func (m mySQL) connect(ctx context.Context) (conn, error) {
	c, err := m.dial(ctx)
	if err != nil {
		return nil, err
	}
	if err = c.exec(ctx, mySQLSettings, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"); err == nil {
		c.session, err = c.identify(ctx)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (mySQL) refuses(err error) bool {
	return isMySQLError(err, mySQLRefusals) || errors.Is(err, mysql.ErrNoTLS)
}

// mySQLSession names a connection. Its id means nothing to another server behind the same address.
type mySQLSession struct{ id, server string }

func (c *mySQLConn) identify(ctx context.Context) (s mySQLSession, err error) {
	err = c.run(ctx, []statement{{sql: "SELECT CONNECTION_ID(), CONCAT_WS(' ', @@hostname, @@port, @@server_id)"}}, func(_ int, row []Value) error {
		s = mySQLSession{row[0].Text, row[1].Text}
		return nil
	})
	return s, err
}

func (m mySQL) dial(ctx context.Context) (*mySQLConn, error) {
	c := &mySQLConn{server: m, prepared: map[string]driver.Stmt{}}
	config := m.config.Clone()
	config.DialFunc = func(ctx context.Context, network, address string) (_ net.Conn, err error) {
		c.socket, err = new(net.Dialer).DialContext(ctx, network, address)
		return bufferedConn{c.socket, bufio.NewReaderSize(c.socket, readBuffer)}, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	c.conn, err = connector.Connect(ctx)
	return c, err
}

// bufferedConn saves the driver most of its system calls, since it reads 4 KB at a time.
type bufferedConn struct {
	net.Conn
	in *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.in.Read(p) }

// guard runs use, and cuts the connection if ctx ends first.
func (c *mySQLConn) guard(ctx context.Context, use func() error) error {
	stop := context.AfterFunc(ctx, func() { _ = c.socket.Close() })
	err := use()
	if !stop() {
		c.cutOff = true
	}
	return err
}

func (c *mySQLConn) exec(ctx context.Context, commands ...string) error {
	return c.guard(ctx, func() error {
		for _, command := range commands {
			if _, err := c.conn.(driver.ExecerContext).ExecContext(context.Background(), command, nil); err != nil {
				return c.classify(err)
			}
		}
		return nil
	})
}

var setOperation = lazyregexp.New(`(?i)\b(UNION|EXCEPT|INTERSECT)\b`)

func (c *mySQLConn) describe(ctx context.Context, s statement) ([]Column, error) {
	// MariaDB works out all of a UNION that is to give no rows, unless it is a subquery. That must
	// have distinct names, and changes those that no column of a table could have.
	if setOperation().MatchString(s.sql) {
		inner := s
		inner.sql = "SELECT * FROM (" + s.sql + ") t"
		columns, err := c.columnsOf(ctx, inner)
		renamed := func(c Column) bool { return strings.HasPrefix(c.Name, "Name_exp_") || len(c.Name) >= 64 }
		if !c.usable() || err == nil && !slices.ContainsFunc(columns, renamed) {
			return columns, err
		}
	}
	return c.columnsOf(ctx, s)
}

func (c *mySQLConn) columnsOf(ctx context.Context, s statement) (columns []Column, err error) {
	// The driver tells the columns only of a query that it runs.
	if err := c.exec(ctx, "SET sql_select_limit = 0"); err != nil {
		return nil, err
	}
	defer func() { c.lost = c.lost || c.exec(ctx, "SET "+allRows) != nil }()
	err = c.guard(ctx, func() error {
		rows, err := c.query(&s)
		if err != nil {
			return c.classify(err)
		}
		for i, name := range rows.Columns() {
			columns = append(columns, mySQLColumn(name, rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i)))
		}
		return c.classify(rows.Close())
	})
	return columns, err
}

func (c *mySQLConn) run(ctx context.Context, statements []statement, each RowFunc) error {
	return c.guard(ctx, func() error {
		for i := range statements {
			if err := c.stream(&statements[i], i, each); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *mySQLConn) stream(s *statement, i int, each RowFunc) error {
	if err := c.setVariables(s.variables); err != nil {
		return c.classify(err)
	}
	rows, err := c.query(s)
	if err != nil {
		return c.classify(err)
	}
	cells := make([]driver.Value, len(rows.Columns()))
	for {
		if err := rows.Next(cells); err != nil {
			if errors.Is(err, io.EOF) {
				err = rows.Close()
			}
			return c.classify(err)
		}
		for j, cell := range cells {
			c.decode(s.column(j), cell)
		}
		if err := each(i, c.row.take()); err != nil {
			c.cutOff = true // closing the rows would read them all
			return err
		}
	}
}

func (c *mySQLConn) setVariables(values []Value) error {
	if len(values) == 0 {
		return nil
	}
	assignments := make([]string, len(values))
	for i := range values {
		assignments[i] = variable(i) + " = ?"
	}
	rows, err := c.query(&statement{sql: "SET " + strings.Join(assignments, ", "), args: values})
	if err != nil {
		return err
	}
	return rows.Close()
}

func (c *mySQLConn) query(s *statement) (driver.Rows, error) {
	stmt, ok := c.prepared[s.sql]
	if !ok {
		if len(c.prepared) > maxPrepared {
			for _, old := range c.prepared {
				_ = old.Close() // a failure shows in the next call
			}
			clear(c.prepared)
		}
		var err error
		if stmt, err = c.conn.Prepare(s.sql); err != nil {
			return nil, err
		}
		c.prepared[s.sql] = stmt
	}
	args := make([]driver.NamedValue, len(s.args))
	for i, arg := range s.args {
		args[i] = driver.NamedValue{Ordinal: i + 1, Value: nativeArgument(arg)}
	}
	return stmt.(driver.StmtQueryContext).QueryContext(context.Background(), args)
}

// nativeArgument returns a value as nil, an integer, a float64 or a string.
func nativeArgument(v Value) driver.Value {
	switch v.Kind {
	case Null:
		return nil
	case Integer, Decimal, Double:
		if n, ok := integerArgument(v.Text); ok {
			return n
		}
		if f, err := strconv.ParseFloat(v.Text, 64); err == nil {
			return f
		}
	}
	return v.Text
}

func (c *mySQLConn) decode(column *Column, cell driver.Value) {
	text, kind := c.row.text, column.Kind
	switch v := cell.(type) {
	case nil:
		kind = Null
	case int64:
		text = strconv.AppendInt(text, v, 10)
	case float32:
		text = appendDouble(text, float64(v), 32)
	case float64:
		text = appendDouble(text, v, 64)
	case []byte:
		switch {
		case column.typeName == "BIT":
			var n uint64
			for _, b := range v {
				n = n<<8 | uint64(b)
			}
			text = strconv.AppendUint(text, n, 10)
		case column.Zoned:
			text = append(append(text, v...), utcOffset...)
		default:
			text = append(text, v...)
		}
	}
	c.row.text = text
	c.row.cell(kind)
}

func (c *mySQLConn) classify(err error) error {
	if isMySQLError(err, mySQLStalePlans) {
		return fmt.Errorf("%w: %w", errStalePlan, err)
	}
	if _, fromServer := errors.AsType[*mysql.MySQLError](err); err == nil || fromServer && !isMySQLError(err, mySQLEndings) {
		return err
	}
	c.lost = true
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

func isMySQLError(err error, numbers []uint16) bool {
	serverErr, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(numbers, serverErr.Number)
}

func (c *mySQLConn) begin(ctx context.Context) error {
	// The server gives up on a reader that pauses for a minute, as a dump into a pipe may.
	return c.exec(ctx, "SET net_write_timeout = 86400", "START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT")
}

func (*mySQLConn) confirm(context.Context) error { return nil }

func (c *mySQLConn) end(ctx context.Context) {
	if c.exec(ctx, "ROLLBACK", "SET net_write_timeout = DEFAULT") != nil {
		c.lost = true
	}
}

func (c *mySQLConn) usable() bool { return !c.lost && !c.cutOff }

// close also ends a query that was cut off, which the server would otherwise run to its end.
func (c *mySQLConn) close() {
	if !c.usable() {
		_ = c.socket.Close()
	}
	_ = c.conn.Close()
	if !c.cutOff || c.session.id == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if killer, err := c.server.dial(ctx); err == nil {
		if reached, _ := killer.identify(ctx); reached.server == c.session.server {
			_ = killer.exec(ctx, "KILL "+c.session.id) // it may have ended by itself
		}
		killer.close()
	}
}
