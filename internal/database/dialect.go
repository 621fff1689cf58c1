package database

import "context"

// dialect is what differs between the kinds of database before a statement is sent.
type dialect interface {
	catalog
	grammar() *grammar
	connect(ctx context.Context) (conn, error)
	// refuses reports whether an error of connect will stay, however long one waits.
	refuses(err error) bool

	// refine completes the columns of a described query.
	refine(ctx context.Context, r *Reader, q *Query) error
	// forms returns each value that a column may hold when its text is the given one.
	forms(c *Column, text string) []Value
	// operand returns the SQL, with a "?" in it, and the argument that compare v with a column.
	operand(c *Column, v Value) (string, Value)
	// parameter returns the SQL, with a "?" in it, for a pattern's value of some kind.
	parameter(kind Kind) string
	// sortable returns an expression of a column that sorts and compares in one order.
	sortable(c *Column) string
	// exact returns an expression for the text of a column, which compares byte for byte.
	exact(c *Column) string
	// concat joins text expressions.
	concat(parts []string) string
	// sorts reports whether the plan for a statement sorts or copies its rows before the first one.
	sorts(ctx context.Context, r *Reader, s statement) (bool, error)
}

// grammar is the fixed part of a dialect.
type grammar struct {
	identifierQuote  string
	numbered         bool // placeholders are $1, $2… rather than ?
	unionBatches     bool // there is no pipelining, so a batch is sent as one UNION ALL
	maxName          int  // the server silently cuts names to this many bytes; 0 for no limit
	singleQuoteAlias bool // AS 'name' is allowed
	pipesAreOr       bool // || does not join text

	rowID string // the hidden column that numbers rows, if any

	backslashEscapes bool   // in every string, and not only in E'…'
	stringQuotes     string // what opens a string
	nameQuotes       string // what opens a quoted name
	dollarQuotes     bool
	hashComments     bool // and "--" starts a comment only before white space
	nestedComments   bool
}

// conn is one connection. Errors that end it wrap ErrUnavailable.
type conn interface {
	// describe returns the columns of a query without running it.
	describe(ctx context.Context, s statement) ([]Column, error)
	// run streams the rows of statements in turn.
	run(ctx context.Context, statements []statement, each RowFunc) error
	// begin and end bracket a snapshot. If end fails, the connection is no longer usable.
	begin(ctx context.Context) error
	// confirm fails unless all that the snapshot has read so far was of one moment.
	confirm(ctx context.Context) error
	end(ctx context.Context)
	usable() bool
	close()
}

// statement is SQL that is ready to be sent.
type statement struct {
	sql       string
	args      []Value
	variables []Value   // to set first
	columns   []*Column // how to read each result column; nil reads all as text
}

var textColumn = Column{Kind: Text}

func (s *statement) column(i int) *Column {
	if s.columns == nil {
		return &textColumn
	}
	return s.columns[i]
}

// readBuffer is how many bytes a connection takes from its socket at once.
const readBuffer = 64 << 10

// maxPrepared is how many prepared statements a connection keeps before it starts afresh.
const maxPrepared = 256
