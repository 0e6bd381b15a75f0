package pgwire

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/binary"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/xdg-go/scram"

	"github.com/ebbgraph/ebb/host/internal/service"
)

// What a first message has in place of a version.
const (
	cancelRequest = 1234<<16 | 5678
	sslRequest    = 1234<<16 | 5679
	gssRequest    = 1234<<16 | 5680
)

const mechanism = "SCRAM-SHA-256"

// reported is the settings that a client is told of, and relies on. None can be changed.
var reported = [...][2]string{
	{"server_version", "17.0"}, {"server_encoding", "UTF8"}, {"client_encoding", "UTF8"},
	{"DateStyle", "ISO, MDY"}, {"IntervalStyle", "postgres"}, {"TimeZone", "UTC"},
	{"integer_datetimes", "on"}, {"standard_conforming_strings", "on"}, {"in_hot_standby", "off"},
}

// startUp reads the socket with no buffer, so that nothing that came in the clear is left over once TLS has begun.
func (c *connection) startUp() error {
	for {
		body, err := readFirstMessage(c.socket)
		if err != nil {
			return err
		}
		switch code := binary.BigEndian.Uint32(body); {
		case code == sslRequest && c.socket.NeedsTLS():
			_, err = c.socket.Write([]byte("S"))
			if err == nil {
				err = c.socket.StartTLS()
			}
		case code == sslRequest, code == gssRequest:
			_, err = c.socket.Write([]byte("N"))
		case code == cancelRequest:
			c.server.cancel(body)
			return io.EOF
		case c.socket.NeedsTLS():
			return refuse("TLSRequired", "the server requires TLS; connect with sslmode=require or verify-full")
		case code>>16 != 3:
			return refuse("UnsupportedFeature", "unsupported frontend protocol %d.%d: the server speaks 3.0 to 3.2", code>>16, code&0xffff)
		default:
			return c.logIn(body)
		}
		if err != nil {
			return err
		}
	}
}

func readFirstMessage(in io.Reader) ([]byte, error) {
	var length uint32
	if err := binary.Read(in, binary.BigEndian, &length); err != nil {
		return nil, err
	}
	if length < 8 || length > service.MaxLoginMessage {
		return nil, violation("invalid length of startup packet")
	}
	body := make([]byte, length-4)
	_, err := io.ReadFull(in, body)
	return body, err
}

func (s *Server) cancel(body []byte) {
	var request pgproto3.CancelRequest
	if request.Decode(body) != nil {
		return
	}
	found, _ := s.cancellable.Load(request.ProcessID)
	if target, exists := found.(*connection); exists && subtle.ConstantTimeCompare(target.secret, request.SecretKey) == 1 {
		target.session.Interrupt()
	}
}

// negotiate reads the startup message, and tells a client that has asked for more what the server speaks.
func (c *connection) negotiate(body []byte) (*pgproto3.StartupMessage, error) {
	asked, version := binary.BigEndian.Uint32(body), uint32(pgproto3.ProtocolVersion30)
	if asked >= pgproto3.ProtocolVersion32 {
		version = pgproto3.ProtocolVersion32
	}
	binary.BigEndian.PutUint32(body, version)
	var startup pgproto3.StartupMessage
	if err := startup.Decode(body); err != nil {
		return nil, violation("invalid startup packet: %v", err)
	}
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(startup.Parameters)) {
		if strings.HasPrefix(name, "_pq_.") {
			unknown = append(unknown, name)
			delete(startup.Parameters, name)
		}
	}
	if version != asked || unknown != nil {
		c.send(&pgproto3.NegotiateProtocolVersion{NewestMinorProtocol: version, UnrecognizedOptions: unknown})
	}
	return &startup, nil
}

func (c *connection) logIn(body []byte) error {
	startup, err := c.negotiate(body)
	if err != nil {
		return err
	}
	user, graph := startup.Parameters["user"], startup.Parameters["database"]
	account, err := c.socket.Account(user)
	if err == nil && account.Credentials != nil {
		err = c.authenticate(user, *account.Credentials)
	}
	if err != nil {
		return err
	}
	settings, err := settingsOf(startup.Parameters)
	if err != nil {
		return err
	}
	if !c.socket.HasGraph(graph) { // there is one database, whatever the client calls it
		graph = ""
	}
	c.session, err = c.socket.Open(account, graph, settings)
	if err != nil {
		return err
	}

	c.secret = make([]byte, 32)
	_, _ = rand.Read(c.secret) // it never fails
	if startup.ProtocolVersion < pgproto3.ProtocolVersion32 {
		c.secret = c.secret[:4]
	}
	c.server.cancellable.Store(c.socket.Number, c)
	isOwner := "off"
	if account.Role == "" {
		isOwner = "on"
	}
	c.send(&pgproto3.AuthenticationOk{})
	own := [][2]string{{"application_name", settings["application_name"]}, {"session_authorization", user}, {"is_superuser", isOwner}}
	for _, setting := range slices.Concat(reported[:], own) {
		c.send(&pgproto3.ParameterStatus{Name: setting[0], Value: setting[1]})
	}
	c.send(&pgproto3.BackendKeyData{ProcessID: c.socket.Number, SecretKey: c.secret})
	return nil
}

func (c *connection) authenticate(user string, credentials scram.StoredCredentials) error {
	wrong := refuse("WrongPassword", "password authentication failed for user %.100q", user)
	server, err := scram.SHA256.NewServer(func(string) (scram.StoredCredentials, error) { return credentials, nil })
	if err != nil {
		return err
	}
	conversation := server.NewConversation()
	var first pgproto3.SASLInitialResponse
	if err := c.challenge(&pgproto3.AuthenticationSASL{AuthMechanisms: []string{mechanism}}, &first); err != nil {
		return err
	}
	challenge, err := conversation.Step(string(first.Data))
	if err != nil || first.AuthMechanism != mechanism {
		return violation("malformed %s message", mechanism)
	}
	var proof pgproto3.SASLResponse
	if err := c.challenge(&pgproto3.AuthenticationSASLContinue{Data: []byte(challenge)}, &proof); err != nil {
		return err
	}
	signature, err := conversation.Step(string(proof.Data))
	if err != nil || !conversation.Valid() {
		return wrong
	}
	c.send(&pgproto3.AuthenticationSASLFinal{Data: []byte(signature)})
	return nil
}

func (c *connection) challenge(with pgproto3.BackendMessage, response pgproto3.FrontendMessage) error {
	c.send(with)
	if err := c.out.Flush(); err != nil {
		return err
	}
	m, err := readMessage(c.socket, service.MaxLoginMessage)
	switch {
	case err != nil:
		return err
	case m.kind() == 'X':
		return io.EOF
	case m.kind() != 'p':
		return violation("expected SASL response, got message type %d", m.kind())
	}
	return m.decode(response)
}

// settingsOf takes them from the parameter options, which is a command line, and then from the other parameters.
func settingsOf(parameters map[string]string) (map[string]string, error) {
	settings := map[string]string{}
	// A NUL, which no parameter can hold, stands for an escaped space meanwhile.
	for word := range strings.FieldsSeq(strings.NewReplacer(`\\`, `\`, `\ `, "\x00").Replace(parameters["options"])) {
		if word == "-c" {
			continue
		}
		name, value, isSetting := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(word, "--"), "-c"), "=")
		if !isSetting {
			return nil, refuse("UnexpectedSyntax", "invalid command-line argument for server process: %.100s", word)
		}
		settings[strings.ToLower(strings.ReplaceAll(name, "-", "_"))] = strings.ReplaceAll(value, "\x00", " ")
	}
	for name, value := range parameters {
		if name != "user" && name != "database" && name != "options" {
			settings[strings.ToLower(name)] = value
		}
	}
	return settings, nil
}
