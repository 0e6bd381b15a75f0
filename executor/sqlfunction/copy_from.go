package sqlfunction

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/executor/transfer/csv"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

// CopyFormat is how COPY's data is written.
type CopyFormat struct {
	IsCSV    bool
	Encoding string
	// Delimiter is 0 for the format's own, or for whichever the header of a CSV file has.
	Delimiter     rune
	Quote, Escape byte
	// Null is what stands for null, when it is not in quotes.
	Null                string
	Header, MatchHeader bool
}

// CopyFrom is the data that a COPY reads: its Input or, if that is nil, the file with its Name.
type CopyFrom struct {
	CopyFormat
	Input       func() io.ReaderAt
	Files       hostio.Files
	Name, Table string
	Fields      []Field
}

// Field is a column that is copied.
type Field struct {
	Name                                string
	Type                                sqltype.Type
	NotNull                             bool
	ForceQuote, ForceNull, ForceNotNull bool
}

// records is a *csv.Reader or a *copyRecords.
type records interface {
	Next() bool
	Len() int
	Field(i int) (text string, quoted bool)
	Line() int
}

// Procedure gives the records, each converted to the types of the fields.
func (c *CopyFrom) Procedure() *function.Procedure {
	return &function.Procedure{Name: "COPY", Columns: slices.Repeat(sqltype.TakesAny, len(c.Fields)), Run: c.read}
}

// isSpreadsheet reports whether the data is a plain CSV file, which is read as people save them.
func (c *CopyFrom) isSpreadsheet() bool {
	return c.Input == nil && c.IsCSV && c.Quote == '"' && c.Escape == '"'
}

func (c *CopyFrom) open(mem *ctx.Context) records {
	if c.Input != nil {
		return newCopyRecords(mem, c, c.Input())
	}
	file := textfile.Find(mem, c.Files, c.Name, "", textfile.Encoding{Label: webLabel(c.Encoding), Option: "ENCODING"})
	if !c.isSpreadsheet() {
		return newCopyRecords(mem, c, file)
	}
	dialect := csv.Dialect{Separator: c.Delimiter}
	if c.Header {
		dialect = csv.Sniff(mem, file, dialect)
	}
	dialect.Separator = cmp.Or(dialect.Separator, ',')
	return csv.Open(mem, file, dialect)
}

func (c *CopyFrom) read(env *function.Env, _ []datum.Value, emit func(...datum.Value) bool) {
	mem := env.Mem.NewChild("CSV reader", ctx.AllocSet, ctx.DefaultSizes)
	defer mem.Delete()
	reader, row := c.open(mem), make([]datum.Value, len(c.Fields))
	if c.Header && reader.Next() && c.MatchHeader {
		c.matchHeader(reader)
	}
	var at int // the field being converted
	convert := func() {
		for at = range row {
			row[at] = c.value(env, reader, at)
		}
	}
	for more := true; more && reader.Next(); env.Spend(reader.Len()) {
		if c.isPadding(reader, 0) && len(row) > 1 { // as a spreadsheet saves a row that once had something in it
			continue
		} else if !c.isPadding(reader, len(row)) {
			panic(c.malformed(reader, "extra data after last expected column"))
		}
		mark := env.Mem.Mark()
		if raised := fault.Catch(convert); raised != nil {
			raised.Message = fmt.Sprintf("%s (COPY %s, line %d, column %s)", raised.Message, c.Table, reader.Line(), c.Fields[at].Name)
			panic(raised)
		}
		more = emit(row...)
		env.Mem.Rewind(mark)
	}
}

// webLabel gives the web's name for one of PostgreSQL's encodings. Most have the same in both.
func webLabel(encoding string) string {
	encoding = strings.ToLower(encoding)
	if page, isWindows := strings.CutPrefix(encoding, "win"); isWindows && !strings.HasPrefix(page, "dows") {
		return "windows-" + page
	}
	return strings.ReplaceAll(strings.Replace(encoding, "utf8", "utf-8", 1), "euc_", "euc-")
}

// isPadding reports whether a record has nothing from one field on. Only a spreadsheet pads with empty fields.
func (c *CopyFrom) isPadding(reader records, from int) bool {
	for i := from; i < reader.Len(); i++ {
		if text, quoted := reader.Field(i); text != "" || quoted || !c.isSpreadsheet() {
			return false
		}
	}
	return true
}

func (c *CopyFrom) value(env *function.Env, reader records, i int) datum.Value {
	field := &c.Fields[i]
	if i >= reader.Len() {
		panic(fault.New(fault.File, "BadCopyFileFormat", `missing data for column "%s"`, field.Name))
	}
	// A spreadsheet may put quotes around an empty cell too, and only a text can be empty.
	text, quoted := reader.Field(i)
	if text != c.Null || quoted && !field.ForceNull && (text != "" || field.Type.Kind.IsText()) || !quoted && field.ForceNotNull {
		return sqltype.Parse(env, text, field.Type)
	}
	if field.NotNull {
		panic(fault.New(fault.Constraint, "NotNullViolation", `null value in column "%s" of relation "%s" violates not-null constraint`, field.Name, c.Table))
	}
	return datum.Null
}

func (c *CopyFrom) matchHeader(reader records) {
	if reader.Len() < len(c.Fields) || !c.isPadding(reader, len(c.Fields)) {
		panic(c.malformed(reader, fmt.Sprintf("wrong number of fields in header line: got %d, expected %d", reader.Len(), len(c.Fields))))
	}
	for i, field := range c.Fields {
		if name, _ := reader.Field(i); name != field.Name {
			panic(c.malformed(reader, fmt.Sprintf(`column name mismatch in header line field %d: got "%.60s", expected "%s"`, i+1, name, field.Name)))
		}
	}
}

func (c *CopyFrom) malformed(reader records, message string) *fault.Error {
	return fault.New(fault.File, "BadCopyFileFormat", "%s (COPY %s, line %d)", message, c.Table, reader.Line())
}
