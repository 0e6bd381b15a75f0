package bolt

import (
	"errors"
	"math"
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
)

// The tags of requests, and then those of responses.
const (
	helloTag     = 0x01
	goodbyeTag   = 0x02
	resetTag     = 0x0f
	runTag       = 0x10
	beginTag     = 0x11
	commitTag    = 0x12
	rollbackTag  = 0x13
	discardTag   = 0x2f
	pullTag      = 0x3f
	telemetryTag = 0x54
	routeTag     = 0x66
	logonTag     = 0x6a
	logoffTag    = 0x6b

	successTag = 0x70
	recordTag  = 0x71
	ignoredTag = 0x7e
	failureTag = 0x7f
)

var requests = map[byte]struct {
	name   string
	fields int
}{
	helloTag: {"HELLO", 1}, goodbyeTag: {"GOODBYE", 0}, resetTag: {"RESET", 0}, runTag: {"RUN", 3}, beginTag: {"BEGIN", 1},
	commitTag: {"COMMIT", 0}, rollbackTag: {"ROLLBACK", 0}, discardTag: {"DISCARD", 1}, pullTag: {"PULL", 1},
	telemetryTag: {"TELEMETRY", 1}, routeTag: {"ROUTE", 3}, logonTag: {"LOGON", 1}, logoffTag: {"LOGOFF", 0},
}

// all is the n that asks for every record, and the qid that means the latest query.
const all = -1

// request has those fields of a message that Ebb has a use for.
type request struct {
	tag byte
	// refusal is why a request that is well formed cannot be carried out.
	refusal error

	scheme, principal, credentials string
	patchesUTC                     bool

	query      string
	parameters []byte // in agtype's binary form
	database   string
	readOnly   bool
	timeout    time.Duration
	address    string

	n, qid int64
}

func (r *request) name() string { return requests[r.tag].name }

// parseRequest returns an error only for a message that breaks the protocol.
func parseRequest(message []byte) (*request, error) {
	if len(message) < 2 {
		return nil, violation("a message is too short")
	}
	r, u := &request{tag: message[1], qid: all}, &unpacker{rest: message[2:]}
	if known, isKnown := requests[r.tag]; !isKnown || message[0] != tinyStructure+byte(known.fields) {
		return nil, violation("no request starts with the bytes % x", message[:2])
	}
	switch r.tag {
	case runTag:
		r.query = u.string()
		r.parameters = u.parameters()
		r.readOptions(u)
	case routeTag:
		r.readOptions(u)
		u.skip() // the bookmarks
		r.readOptions(u)
	case telemetryTag:
		u.skip()
	case helloTag, logonTag, beginTag, pullTag, discardTag:
		r.readOptions(u)
	}
	switch {
	case u.err == nil && len(u.rest) > 0:
		return nil, violation("%s has bytes after its end", r.name())
	case errors.Is(u.err, errViolation), u.err != nil && r.tag != runTag:
		return nil, u.err
	case u.err != nil:
		r.refusal = u.err
	}
	return r, nil
}

// readOptions reads a dictionary of any request's. No two use one key in different senses.
func (r *request) readOptions(u *unpacker) {
	if u.acceptNull() {
		return
	}
	for n := u.size(tinyMap, map8); n > 0 && u.err == nil; n-- {
		if key := u.string(); !u.acceptNull() {
			r.readOption(u, key)
		}
	}
}

func (r *request) readOption(u *unpacker, key string) {
	switch key {
	case "scheme":
		r.scheme = u.string()
	case "principal":
		r.principal = u.string()
	case "credentials":
		r.credentials = u.string()
	case "patch_bolt":
		for n := u.size(tinyList, list8); n > 0 && u.err == nil; n-- {
			r.patchesUTC = u.string() == "utc" || r.patchesUTC
		}
	case "db":
		r.database = u.string()
	case "mode":
		r.readOnly = u.string() == "r"
	case "tx_timeout":
		r.timeout = time.Duration(min(max(u.int(), 0), math.MaxInt32)) * time.Millisecond
	case "imp_user":
		if u.string() != "" {
			r.refusal = client.Refuse(fault.Permission, "Impersonation", errors.New("impersonation is not supported; log in as the role"))
		}
	case "address":
		r.address = u.string()
	case "n":
		r.n = u.int()
	case "qid":
		r.qid = u.int()
	default: // bookmarks too: a statement sees every commit before it
		u.skip()
	}
}
