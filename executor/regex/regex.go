// Package regex matches Java's regular expressions, for Cypher, and PostgreSQL's, for SQL.
//
// A parser for each dialect makes one kind of tree, which is compiled to a Thompson
// automaton. A lazy DFA over that answers whether there is a match, and its threads find where.
// Go's regexp cannot stand in for it: it lacks lookaround, both dialects' line and
// word boundaries and PostgreSQL's rules for captures, and it allocates for each match.
// Backreferences and atomic groups need backtracking, so they are errors.
package regex

import (
	"strings"
	"sync"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// Options says how a pattern is read. With none it is Java's; all but Locate are for PostgreSQL's.
type Options uint16

// The options.
const (
	// Postgres reads an advanced regular expression.
	Postgres Options = 1 << iota
	// Locate readies a pattern for Find and Divide.
	Locate
	// IgnoreCase is the flag i.
	IgnoreCase
	newlineStops   // a dot or a negated bracket does not match a newline
	newlineAnchors // ^ and $ match at each line
	expanded       // white space and comments are skipped
	literal        // no character is special
)

// Compiled patterns live on the Go heap, where memory_limit does not reach, so they have limits of their own.
const (
	maxSourceBytes = 16 << 10
	// maxSize counts the parts of a pattern with its repeats written out.
	maxSize  = 50_000
	maxDepth = 100
	// The cache counts in parts too. Each byte of a pattern may make a node, and even the smallest takes entrySize.
	maxCachedSize = 2 * maxSize
	nodeSize      = 8
	entrySize     = 200
)

// Pattern is a compiled regular expression. It never changes.
type Pattern struct {
	key
	root *node
	// programs has the one that reads forward and, with Locate, the one that reads backward.
	programs [2]program
	// lookarounds has each after those within it.
	lookarounds []*node
	// required is a text that every match contains, or empty.
	required string
	groups   int
	size     int
	// names has that of each of a Java pattern's groups, which may be empty.
	names                []string
	capturesInLookaround bool
}

type key struct {
	source  string
	options Options
}

// Is reports whether p is what Compile would give.
func (p *Pattern) Is(source string, options Options) bool {
	return p != nil && p.key == key{source, options}
}

// Size is the work that compiling it took.
func (p *Pattern) Size() int { return p.size }

// Groups is the number of capturing groups, with Locate.
func (p *Pattern) Groups() int { return p.groups }

// cache is shared by every database of a process.
var cache struct {
	sync.Mutex
	patterns map[key]*Pattern
	size     int
}

// Compile panics with a *fault.Error for a pattern that is wrong, unsupported or too large.
func Compile(source string, options Options) *Pattern {
	cache.Lock()
	defer cache.Unlock()
	if p := cache.patterns[key{source, options}]; p != nil {
		return p
	}
	p := compile(strings.Clone(source), options)
	weight := p.size + nodeSize*len(source) + entrySize
	cache.size += weight
	if cache.patterns == nil || cache.size > maxCachedSize {
		// Starting afresh is cheap: the patterns still in use come back at one compilation each.
		cache.patterns, cache.size = map[key]*Pattern{}, weight
	}
	cache.patterns[p.key] = p
	return p
}

func compile(source string, options Options) *Pattern {
	if len(source) > maxSourceBytes {
		panic(tooLarge("a regular expression may be at most %d kB long", maxSourceBytes>>10))
	}
	p := &Pattern{key: key{source, options}}
	if options&Postgres != 0 {
		p.root, p.groups = parsePostgres(source, options)
	} else {
		p.parseJava()
	}
	p.programs[forward] = p.assemble(p.root, forward)
	p.required = requiredText(p.root, options&Postgres != 0 && !startsAnchored(p.programs[forward].code))
	if options&Locate != 0 {
		p.programs[backward] = p.assemble(p.root, backward)
	}
	return p
}

func tooLarge(format string, args ...any) *fault.Error {
	return fault.New(fault.Limit, "PatternTooLarge", format, args...)
}
