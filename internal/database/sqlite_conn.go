package database

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"strconv"
	"time"

	"modernc.org/libc"
	_ "modernc.org/sqlite" // sets the library up
	lib "modernc.org/sqlite/lib"
)

// sqliteConn calls SQLite's own API. The database/sql driver will not do here: it parses the text
// of date columns, which loses whether they had a zone, and cannot interrupt a query between rows.
type sqliteConn struct {
	tls      *libc.TLS
	db       uintptr
	prepared map[string]uintptr
	inTx     bool
	failed   bool
	row      rowBuffer
}

// sqliteTransient is SQLITE_TRANSIENT: SQLite copies the bound value.
const sqliteTransient = ^uintptr(0)

func (s sqlite) connect(ctx context.Context) (conn, error) {
	c := &sqliteConn{tls: libc.NewTLS(), prepared: map[string]uintptr{}}
	var code int32
	c.withText(s.path, func(path uintptr) {
		c.db = c.outPointer(func(out uintptr) {
			code = lib.Xsqlite3_open_v2(c.tls, path, out, lib.SQLITE_OPEN_READONLY|lib.SQLITE_OPEN_NOMUTEX, 0)
		})
	})
	err := c.check(code)
	if err == nil {
		c.configure(lib.SQLITE_DBCONFIG_DQS_DML, 0)     // or a misspelt "column" is taken for a string
		c.configure(lib.SQLITE_DBCONFIG_ENABLE_QPSG, 1) // or a statement is planned anew for each value
		err = c.exec(ctx, "SELECT count(*) FROM sqlite_schema")
		if code = lib.Xsqlite3_errcode(c.tls, c.db); code == lib.SQLITE_READONLY || code == lib.SQLITE_CANTOPEN {
			err = fmt.Errorf("%w (a file in WAL mode needs its -wal and -shm files beside it, or a folder in which they can be made)", err)
		}
	}
	if err != nil {
		c.close()
		return nil, s.explain(err)
	}
	return c, nil
}

// explain says why a file cannot be read, for which SQLite has few words.
func (s sqlite) explain(err error) error {
	if _, missing := os.Stat(s.path); missing != nil {
		return missing
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

func (sqlite) refuses(err error) bool { return !errors.Is(err, errSQLiteBusy) }

func (c *sqliteConn) configure(option, value int32) {
	args := libc.NewVaList(value, uintptr(0))
	defer libc.Xfree(c.tls, args)
	lib.Xsqlite3_db_config(c.tls, c.db, option, args)
}

// withText lends use a C copy of text.
func (c *sqliteConn) withText(text string, use func(uintptr)) {
	size := len(text) + 1
	p := c.tls.Alloc(size)
	defer c.tls.Free(size)
	buffer := libc.GoBytes(p, size)
	buffer[copy(buffer, text)] = 0
	use(p)
}

// outPointer returns the pointer that call stores.
func (c *sqliteConn) outPointer(call func(out uintptr)) uintptr {
	p := c.tls.Alloc(8)
	defer c.tls.Free(8)
	call(p)
	if bits.UintSize == 32 {
		return uintptr(binary.NativeEndian.Uint32(libc.GoBytes(p, 4)))
	}
	return uintptr(binary.NativeEndian.Uint64(libc.GoBytes(p, 8)))
}

var errSQLiteBusy = errors.New("the file is locked by a writer")

func (c *sqliteConn) check(code int32) error {
	switch code {
	case lib.SQLITE_OK, lib.SQLITE_DONE:
		return nil
	case lib.SQLITE_BUSY:
		return errSQLiteBusy
	}
	return errors.New(libc.GoString(lib.Xsqlite3_errmsg(c.tls, c.db)))
}

// guard runs use, which it interrupts when ctx ends.
func (c *sqliteConn) guard(ctx context.Context, use func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	finished, stopped := make(chan struct{}), make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(stopped)
		tls := libc.NewTLS()
		defer tls.Close()
		for { // an interrupt between two statements has no effect
			lib.Xsqlite3_interrupt(tls, c.db)
			select {
			case <-finished:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
	defer func() {
		if close(finished); !stop() {
			<-stopped
			c.failed = true
		}
	}()
	return use()
}

// patiently repeats a call for as long as a writer locks the file.
func patiently(ctx context.Context, call func() error) error {
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, 20*time.Millisecond) {
		if err := call(); !errors.Is(err, errSQLiteBusy) || ctx.Err() != nil {
			return err
		}
		time.Sleep(pause)
	}
}

func (c *sqliteConn) prepare(sql string) (stmt uintptr, err error) {
	if stmt, ok := c.prepared[sql]; ok {
		return stmt, nil
	}
	if len(c.prepared) > maxPrepared {
		c.finalizeAll()
	}
	c.withText(sql, func(text uintptr) {
		stmt = c.outPointer(func(out uintptr) {
			err = c.check(lib.Xsqlite3_prepare_v3(c.tls, c.db, text, -1, lib.SQLITE_PREPARE_PERSISTENT, out, 0))
		})
	})
	if err == nil {
		c.prepared[sql] = stmt
	}
	return stmt, err
}

func (c *sqliteConn) describe(ctx context.Context, s statement) (columns []Column, err error) {
	err = patiently(ctx, func() error {
		stmt, err := c.prepare(s.sql)
		if err != nil {
			return err
		}
		for i := range lib.Xsqlite3_column_count(c.tls, stmt) {
			columns = append(columns, Column{
				Name:  libc.GoString(lib.Xsqlite3_column_name(c.tls, stmt, i)),
				Kind:  sqliteKind(libc.GoString(lib.Xsqlite3_column_decltype(c.tls, stmt, i))),
				Loose: true,
			})
		}
		return nil
	})
	return columns, err
}

func (c *sqliteConn) run(ctx context.Context, statements []statement, each RowFunc) error {
	if err := c.checkFile(); err != nil {
		return err
	}
	return c.guard(ctx, func() error {
		if len(statements) > 1 && !c.inTx {
			// One transaction takes the file's lock once, and gives one state.
			if err := c.exec(ctx, "BEGIN"); err != nil {
				return err
			}
			defer c.end(ctx)
		}
		for i := range statements {
			if err := patiently(ctx, func() error { return c.stream(&statements[i], i, each) }); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *sqliteConn) exec(ctx context.Context, sql string) error {
	return patiently(ctx, func() error {
		return c.stream(&statement{sql: sql}, 0, func(int, []Value) error { return nil })
	})
}

func (c *sqliteConn) stream(s *statement, i int, each RowFunc) error {
	stmt, err := c.prepare(s.sql)
	if err != nil {
		return err
	}
	defer lib.Xsqlite3_reset(c.tls, stmt)
	for n, arg := range s.args {
		if err := c.check(c.bind(stmt, int32(n+1), arg)); err != nil {
			return err
		}
	}
	for {
		if code := lib.Xsqlite3_step(c.tls, stmt); code != lib.SQLITE_ROW {
			return c.check(code)
		}
		for n := range lib.Xsqlite3_column_count(c.tls, stmt) {
			c.row.cell(c.decode(lib.Xsqlite3_column_value(c.tls, stmt, n), s.column(int(n)).Kind))
		}
		if err := each(i, c.row.take()); err != nil {
			return err
		}
	}
}

func (c *sqliteConn) bind(stmt uintptr, n int32, v Value) (code int32) {
	if v.Kind == Boolean {
		v = Value{Integer, map[string]string{"true": "1", "false": "0"}[v.Text]}
	}
	switch native := nativeArgument(v).(type) {
	case nil:
		return lib.Xsqlite3_bind_null(c.tls, stmt, n)
	case int64:
		return lib.Xsqlite3_bind_int64(c.tls, stmt, n, native)
	case uint64:
		return lib.Xsqlite3_bind_double(c.tls, stmt, n, float64(native))
	case float64:
		return lib.Xsqlite3_bind_double(c.tls, stmt, n, native)
	}
	bind := lib.Xsqlite3_bind_text
	if v.Kind == Binary {
		bind = lib.Xsqlite3_bind_blob
	}
	c.withText(v.Text, func(p uintptr) { code = bind(c.tls, stmt, n, p, int32(len(v.Text)), sqliteTransient) })
	return code
}

// decode appends a value to the row and returns its kind: the declared one if the value suits it.
func (c *sqliteConn) decode(value uintptr, declared Kind) Kind {
	switch lib.Xsqlite3_value_type(c.tls, value) {
	case lib.SQLITE_INTEGER:
		n := lib.Xsqlite3_value_int64(c.tls, value)
		if declared == Boolean && (n == 0 || n == 1) {
			c.row.text = strconv.AppendBool(c.row.text, n == 1)
			return Boolean
		}
		if c.row.text = strconv.AppendInt(c.row.text, n, 10); declared == Decimal {
			return Decimal
		}
		return Integer
	case lib.SQLITE_FLOAT:
		f := lib.Xsqlite3_value_double(c.tls, value)
		if declared == Decimal {
			c.row.text = strconv.AppendFloat(c.row.text, f, 'f', -1, 64)
			return Decimal
		}
		c.row.text = appendDouble(c.row.text, f, 64)
		return Double
	case lib.SQLITE_BLOB:
		c.appendBytes(lib.Xsqlite3_value_blob(c.tls, value), value)
		return Binary
	case lib.SQLITE_TEXT:
		text := c.appendBytes(lib.Xsqlite3_value_text(c.tls, value), value)
		if (declared == Date || declared == DateTime) && len(text) >= 10 && text[4] == '-' && text[7] == '-' ||
			declared == Time && len(text) >= 5 && text[2] == ':' {
			return declared
		}
		return Text
	}
	return Null
}

func (c *sqliteConn) appendBytes(p, value uintptr) []byte {
	bytes := libc.GoBytes(p, int(lib.Xsqlite3_value_bytes(c.tls, value)))
	c.row.text = append(c.row.text, bytes...)
	return bytes
}

func (c *sqliteConn) begin(ctx context.Context) error {
	err := c.checkFile()
	if err == nil {
		err = c.exec(ctx, "BEGIN")
	}
	c.inTx = err == nil
	return err
}

func (*sqliteConn) confirm(context.Context) error { return nil }

// checkFile ends a connection whose file has been replaced by another.
func (c *sqliteConn) checkFile() error {
	if c.inTx {
		return nil
	}
	moved := c.tls.Alloc(4)
	defer c.tls.Free(4)
	if lib.Xsqlite3_file_control(c.tls, c.db, 0, lib.SQLITE_FCNTL_HAS_MOVED, moved) == lib.SQLITE_OK && binary.NativeEndian.Uint32(libc.GoBytes(moved, 4)) != 0 {
		c.failed = true
		return fmt.Errorf("%w: the file was replaced", ErrUnavailable)
	}
	return nil
}

func (c *sqliteConn) end(ctx context.Context) {
	c.inTx = false
	if c.exec(ctx, "ROLLBACK") != nil {
		c.failed = true
	}
}

func (c *sqliteConn) usable() bool { return !c.failed }

func (c *sqliteConn) finalizeAll() {
	for _, stmt := range c.prepared {
		lib.Xsqlite3_finalize(c.tls, stmt)
	}
	clear(c.prepared)
}

func (c *sqliteConn) close() {
	c.finalizeAll()
	lib.Xsqlite3_close_v2(c.tls, c.db)
	c.tls.Close()
}
