package pgwire

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/lexer"
)

// analyze asks the engine what a statement takes and gives.
func (c *connection) analyze(s *statement, parameterTypes []uint32) error {
	if c.deallocated(s) != nil {
		s.kind = wire.Description{Command: "DEALLOCATE"}
		return nil
	}
	columns, kind, err := c.session.Describe(s.Text, parameterTypes)
	if err == nil {
		s.columns, s.kind = columns, *kind
	}
	return err
}

func (c *connection) parse(m message) error {
	var parse pgproto3.Parse
	if err := m.decode(&parse); err != nil {
		return err
	}
	if parse.Name != "" && c.statements[parse.Name] != nil {
		return refuse("PreparedStatementExists", "prepared statement %.100q already exists", parse.Name)
	}
	c.dropStatement(parse.Name)
	s, script := &statement{source: parse.Query}, lexer.Split(parse.Query)
	if len(script) > 1 {
		return refuse("UnexpectedSyntax", "cannot insert multiple commands into a prepared statement")
	}
	for i, oid := range parse.ParameterOIDs {
		if oid == unknownOID {
			parse.ParameterOIDs[i] = 0
		}
	}
	s.kind.ParameterTypes = parse.ParameterOIDs
	if len(script) == 1 {
		s.Statement = script[0]
		if err := c.analyze(s, parse.ParameterOIDs); err != nil {
			return s.locate(err)
		}
	}
	if err := c.keepStatement(parse.Name, s); err != nil {
		return err
	}
	c.send(&pgproto3.ParseComplete{})
	return nil
}

func (c *connection) bind(m message) error {
	var bind pgproto3.Bind
	if err := m.decode(&bind); err != nil {
		return err
	}
	s, err := c.statementNamed(bind.PreparedStatement)
	if err != nil {
		return err
	}
	if bind.DestinationPortal != "" && c.portals[bind.DestinationPortal] != nil {
		return refuse("PortalExists", "portal %.100q already exists", bind.DestinationPortal)
	}
	c.dropPortal(bind.DestinationPortal)
	p := &portal{statement: s}
	p.parameters, err = c.encodeParameters(&bind, s.kind.ParameterTypes)
	if err == nil {
		p.formats, err = eachFormat(bind.ResultFormatCodes, len(s.columns))
	}
	if err == nil {
		err = c.keepPortal(bind.DestinationPortal, p)
	}
	if err == nil {
		c.send(&pgproto3.BindComplete{})
	}
	return err
}

// eachFormat takes none for all text, and one for all the same.
func eachFormat(codes []int16, count int) ([]int16, error) {
	switch {
	case slices.ContainsFunc(codes, func(code int16) bool { return code != pgproto3.TextFormat && code != pgproto3.BinaryFormat }):
		return nil, refuse("InvalidArgumentValue", "unsupported format code")
	case len(codes) == 0:
		return make([]int16, count), nil
	case len(codes) == 1:
		return slices.Repeat(codes, count), nil
	case len(codes) != count:
		return nil, refuse("ProtocolViolation", "bind message has %d formats for %d values", len(codes), count)
	default:
		return codes, nil
	}
}

// encodeParameters gives the engine the text of each, under its number.
func (c *connection) encodeParameters(bind *pgproto3.Bind, types []uint32) ([]byte, error) {
	if len(bind.Parameters) != len(types) {
		return nil, refuse("ProtocolViolation", "bind message supplies %d parameters, but prepared statement %.100q requires %d",
			len(bind.Parameters), bind.PreparedStatement, len(types))
	}
	formats, err := eachFormat(bind.ParameterFormatCodes, len(types))
	if err != nil || len(types) == 0 {
		return nil, err
	}
	encoded := msgp.AppendMapHeader(nil, uint32(len(types)))
	for i, value := range bind.Parameters {
		encoded = msgp.AppendString(encoded, strconv.Itoa(i+1))
		if value == nil {
			encoded = msgp.AppendNil(encoded)
			continue
		}
		if formats[i] == pgproto3.BinaryFormat {
			value, err = c.appendText(nil, types[i], value)
		}
		if err != nil || len(encoded)+len(value) > maxKeptBytes {
			return nil, refuse("InvalidBinaryRepresentation", "incorrect binary data format in bind parameter %d: %v", i+1, cmp.Or(err, errTooLong))
		}
		encoded = msgp.AppendStringFromBytes(encoded, value)
	}
	return encoded, nil
}

func (c *connection) describe(m message) error {
	var describe pgproto3.Describe
	if err := m.decode(&describe); err != nil {
		return err
	}
	var err error
	p := &portal{}
	switch describe.ObjectType {
	case 'S':
		p.statement, err = c.statementNamed(describe.Name)
		if err == nil {
			c.send(&pgproto3.ParameterDescription{ParameterOIDs: p.kind.ParameterTypes})
		}
	case 'P':
		p, err = c.portalNamed(describe.Name)
	default:
		err = violation("invalid DESCRIBE message subtype %d", describe.ObjectType)
	}
	switch {
	case err != nil:
		return err
	case len(p.columns) == 0 || p.kind.Command == "COPY":
		c.send(&pgproto3.NoData{})
	default:
		c.describeRows(p.columns, &p.kind, p.formats)
	}
	return nil
}

func (c *connection) execute(m message) error {
	var execute pgproto3.Execute
	if err := m.decode(&execute); err != nil {
		return err
	}
	p, err := c.portalNamed(execute.Portal)
	if err != nil {
		return err
	}
	if p.Text == "" {
		c.send(&pgproto3.EmptyQueryResponse{})
		return nil
	}
	// All before the next Sync succeeds or fails as one. A write that is alone there needs no transaction around it.
	hasSequel := false
	if p.kind.Writes && c.session.Transaction() == "" {
		next, err := c.peek()
		if err != nil {
			return err
		}
		hasSequel = next.kind() != 'S'
	}
	tag, err := c.run(p, max(0, int(int32(execute.MaxRows))), hasSequel)
	switch {
	case err != nil:
		return p.locate(err)
	case tag == "":
		c.send(&pgproto3.PortalSuspended{})
	default:
		c.send(&pgproto3.CommandComplete{CommandTag: []byte(tag)})
	}
	return nil
}

func (c *connection) closeObject(m message) error {
	var object pgproto3.Close
	if err := m.decode(&object); err != nil {
		return err
	}
	switch object.ObjectType {
	case 'S':
		c.dropStatement(object.Name)
	case 'P':
		c.dropPortal(object.Name)
	default:
		return violation("invalid CLOSE message subtype %d", object.ObjectType)
	}
	c.send(&pgproto3.CloseComplete{})
	return nil
}
