package connection

import (
	"strconv"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/dialect"
	"github.com/ebbgraph/ebb/core/internal/sqlparser"
)

// cacheEntry is a text that has been parsed, and if it is a query, perhaps planned.
type cacheEntry struct {
	parsed ast.Statement
	command.CachedPlan
	columns []string
	// writes is whether a query did when it was bound in the catalog boundIn, which is nil until it has been.
	writes  bool
	boundIn *database.Catalog
}

// planCache holds recent texts in two generations. When the young one is full it
// becomes the old one, and whatever was not used meanwhile is forgotten.
type planCache struct {
	young, old map[string]*cacheEntry
	youngBytes int
}

const (
	generationTexts = 256
	generationBytes = 64 << 10
	longestCached   = 16 << 10
)

// lookUp parses a statement's text, unless it is prepared or that has been done lately.
func (c *planCache) lookUp(s *statement) *cacheEntry {
	if s.prepared != nil {
		return s.prepared.cacheEntry
	}
	key := cacheKey(s)
	if entry := c.young[key]; entry != nil {
		return entry
	}
	entry, mayKeep := c.old[key], true
	if entry == nil {
		entry, mayKeep = parse(s)
	}
	if len(key) > longestCached || !mayKeep {
		return entry
	}
	if c.young == nil || len(c.young) == generationTexts || c.youngBytes > generationBytes {
		*c = planCache{young: map[string]*cacheEntry{}, old: c.young}
	}
	c.young[key], c.youngBytes = entry, c.youngBytes+len(key)
	return entry
}

// cacheKey has the parameters' types too, after a byte that no statement holds.
func cacheKey(s *statement) string {
	if s.described == nil || len(s.described.terms.ParameterTypes) == 0 {
		return s.text
	}
	key := []byte(s.text)
	for _, oid := range s.described.terms.ParameterTypes {
		key = strconv.AppendUint(append(key, 0xff), uint64(oid), 10)
	}
	return string(key)
}

// parse also reports whether the result may be kept: not if it has a password, or stands for more than its text.
func parse(s *statement) (_ *cacheEntry, mayKeep bool) {
	standsAlone := true
	given := sqlparser.Given{ParameterTypes: declaredTypes(s), PreparedCypher: func() (graph, query string) {
		prepared := s.conn.preparedCypher
		standsAlone = false
		if s.described == nil || !s.described.onlyDescribes {
			s.conn.preparedCypher = command.PreparedCypher{}
		}
		return prepared.Graph, prepared.Query
	}}
	entry := &cacheEntry{parsed: dialect.ParseGiven(s.text, given, s.Spend)}
	switch entry.parsed.(type) {
	case *ast.CreateRole, *ast.AlterRole:
		return entry, false
	default:
		return entry, standsAlone
	}
}
