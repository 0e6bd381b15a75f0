package pgwire

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
)

// run sends a portal's next rows, or all of them if limit is 0. It returns its tag, or nothing if it has rows left.
// hasSequel says that other statements follow, with which it must succeed or fail.
func (c *connection) run(p *portal, limit int, hasSequel bool) (tag string, err error) {
	switch name := c.deallocated(p.statement); {
	case (p.result != nil || p.tag != "") && c.session.Transaction() == wire.TransactionFailed:
		return "", refuse("TransactionFailed", "current transaction is aborted, commands ignored until end of transaction block")
	case p.tag != "":
		return tagOf(p.tag, 0), nil
	case name != nil:
		c.dropStatement(*name)
		return "DEALLOCATE", nil
	case p.result == nil:
		err = c.start(p, hasSequel)
	}
	count := int64(0)
	switch {
	case err != nil:
	case p.result.Copy() == nil:
		count, err = c.sendRows(p, limit)
	case p.result.Copy().In:
		limit, err = 0, c.copyIn(p.result, &p.input)
	default:
		limit = 0
		count, err = c.copyOut(p.result)
	}
	switch {
	case err != nil:
		p.close()
		p.tag = "ROLLBACK"                             // it must not run again
		if client.Describe(err).Code == "RolledBack" { // PostgreSQL takes that for no error
			return p.tag, nil
		}
		return "", err
	case limit > 0 && count == int64(limit):
		if p.result.Kind.Writes { // it must not be undone by being left unread
			p.result.Finish()
		}
		return "", p.result.Err()
	}
	p.tag = p.result.Kind.Command
	if len(p.result.Columns()) == 0 || p.tag != "SELECT" && p.tag != "COPY" {
		count = p.result.Affected()
	}
	p.close()
	c.conclude(p.tag)
	return tagOf(p.tag, count), nil
}

func (c *connection) start(p *portal, hasSequel bool) (err error) {
	if p.kind.Ends {
		c.closePortals()
	}
	// A COPY may come to a mark for the end of its data before its client has said that it is done.
	if (hasSequel || p.kind.Command == "COPY") && p.kind.Writes && c.session.Transaction() == "" {
		if err := c.session.Exec("BEGIN"); err != nil {
			return err
		}
		c.isImplicit = true
	}
	p.result, err = c.session.Start(client.Statement{
		Text: p.Text, Encoded: p.parameters, Cells: wire.CellsPostgres, Input: &p.input,
		Terms: &wire.Terms{ParameterTypes: p.kind.ParameterTypes, ResultTypes: p.kind.Types},
	})
	switch {
	case err != nil:
		return err
	case len(p.result.Columns()) > math.MaxInt16:
		return refuse("TooManyColumns", "a result can have at most %d columns", math.MaxInt16)
	case p.describesRows && len(p.result.Columns()) > 0 && p.result.Copy() == nil:
		c.describeRows(p.result.Columns(), &p.result.Kind, nil)
	}
	return nil
}

// conclude follows a statement that has succeeded.
func (c *connection) conclude(command string) {
	if command == "BEGIN" || c.session.Transaction() == "" {
		c.isImplicit = false
	}
	if command == "DEALLOCATE ALL" || command == "DISCARD ALL" {
		c.dropStatements()
	}
}

func (c *connection) commitImplicit() error {
	if !c.isImplicit {
		return nil
	}
	c.closePortals()
	if err := c.session.Exec("COMMIT"); err != nil {
		return err
	}
	c.isImplicit = false
	return nil
}

func tagOf(command string, count int64) string {
	switch command {
	case "INSERT":
		return fmt.Sprintf("INSERT 0 %d", count)
	case "SELECT", "UPDATE", "DELETE", "COPY":
		return fmt.Sprintf("%s %d", command, count)
	default:
		return cmp.Or(command, "OK")
	}
}

func (c *connection) describeRows(columns []string, kind *wire.Description, formats []int16) {
	fields := make([]pgproto3.FieldDescription, min(len(columns), math.MaxInt16))
	for i := range fields {
		oid := kind.Types[i]
		fields[i] = pgproto3.FieldDescription{Name: []byte(withoutNUL(columns[i])), DataTypeOID: oid, DataTypeSize: cmp.Or(typeSizes[oid], -1), TypeModifier: kind.Modifiers[i]}
		if formats != nil {
			fields[i].Format = formats[i]
		}
	}
	c.send(&pgproto3.RowDescription{Fields: fields})
}

// withoutNUL readies a text for a field that a NUL would end.
func withoutNUL(text string) string { return strings.ReplaceAll(text, "\x00", "\uFFFD") }

func (c *connection) sendRows(p *portal, limit int) (count int64, err error) {
	for ; (limit == 0 || count < int64(limit)) && p.result.Next(); count++ {
		if err := c.sendTuple('D', "", p.result.Row(), p.result.Kind.Types, p.formats); err != nil {
			return count, err
		}
	}
	return count, p.result.Err()
}

// sendTuple writes a message that holds a row: a DataRow, or the CopyData of a binary COPY.
func (c *connection) sendTuple(kind byte, prefix string, cells []byte, types []uint32, formats []int16) (err error) {
	out := append(append(c.scratch[:0], kind, 0, 0, 0, 0), prefix...)
	out = binary.BigEndian.AppendUint16(out, uint16(len(types)))
	for i, oid := range types {
		var text []byte
		text, cells = cutCell(cells)
		out, err = c.appendField(out, oid, text, i < len(formats) && formats[i] == pgproto3.BinaryFormat)
		if err != nil {
			return refuse("InvalidBinaryRepresentation", "column %d has no binary form: %v", i+1, err)
		}
	}
	binary.BigEndian.PutUint32(out[1:], uint32(len(out)-1))
	c.out.Write(out)
	if cap(out) <= c.out.Size() {
		c.scratch = out
	}
	return nil
}

// cutCell gives nil for NULL.
func cutCell(cells []byte) (text, rest []byte) {
	if msgp.IsNil(cells) {
		return nil, cells[1:]
	}
	text, rest, err := msgp.ReadStringZC(cells)
	if err != nil {
		panic(err) // the engine writes nothing else
	}
	return text, rest
}
