package connection

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/dialect"
)

// cacheEntry is a text that has been parsed, and if it is a query, perhaps planned.
type cacheEntry struct {
	parsed ast.Statement
	command.CachedPlan
	columns []string
	// writes is whether a query does, which no change of the catalog alters. It is known once isBound.
	writes, isBound bool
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
	if entry := c.young[s.text]; entry != nil {
		return entry
	}
	entry := c.old[s.text]
	if entry == nil {
		entry = &cacheEntry{parsed: dialect.Parse(s.text, s.Spend)}
	}
	if len(s.text) > longestCached {
		return entry
	}
	if c.young == nil || len(c.young) == generationTexts || c.youngBytes > generationBytes {
		*c = planCache{young: map[string]*cacheEntry{}, old: c.young}
	}
	c.young[s.text], c.youngBytes = entry, c.youngBytes+len(s.text)
	return entry
}
