package importer

import (
	"strings"
	"unicode"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/transfer/csv"
)

// mostColumns bounds what the columns take of the Go heap.
const mostColumns = 20_000

// column is one column of a source.
type column struct {
	index  int
	header string
	// name is the header without what it declares, and key the property that takes the values, if any does.
	name, key string
	// exact is set if the name's letter case was meant.
	exact bool
	role  role
	space string // in which an id is unique, as in :ID(Person)
	// labels, zone and crs are from Neo4j's options, as in :ID{label:Person}, seen:datetime{timezone:Europe/Oslo} and at:point{crs:WGS-84}.
	labels    []string
	zone, crs string
	// isLiteral is set for a header that declares nothing, and isPosition for an id that is its row's number.
	isLiteral, isPosition bool
	keepsSpaces           bool
	valueType
	declared bool
	tally
	note   string
	asJSON bool // it fills a jsonb column

	// These are for proposing links.
	refers   *referent
	linkNote string
	keys     *keySpace
	isNoKey  bool
}

func (s *source) readHeader() {
	names := s.Names
	if names == nil {
		mem := s.job.mem.NewChild("header", ctx.AllocSet, ctx.SmallSizes)
		r := csv.Open(mem, s.text, s.dialect)
		if !skipToHeader(r) {
			panic(s.unusable("it is empty"))
		}
		for i := range min(r.Len(), mostColumns+1) {
			text, _ := r.Field(i)
			names = append(names, strings.Clone(strings.TrimSpace(text)))
		}
		s.headerLine = r.Line()
		mem.Delete()
		if !s.headerIsGiven {
			s.checkHeader(names)
		}
	}
	for len(names) <= mostColumns && names[len(names)-1] == "" { // spreadsheets pad it
		names = names[:len(names)-1]
	}
	for _, name := range names {
		s.add(name, false)
	}
}

func (s *source) add(header string, isLiteral bool) *column {
	if len(s.columns) == mostColumns {
		panic(s.unusable("it has more than %d columns", mostColumns))
	}
	c := &column{index: len(s.columns), header: header, name: header, isLiteral: isLiteral, exact: s.KeepCase || s.isJSON(), tally: tally{shared: everyReading}}
	if !isLiteral {
		c.readConventions(s.job.scratch.Context)
	}
	s.columns, s.cells = append(s.columns, c), append(s.cells, cell{})
	return c
}

// markers are the headers, and the endings of headers, by which Gremlin, Neo4j and APOC give a column its role.
var markers = map[string]role{
	"~id": roleID, "~label": roleLabel, "~from": roleSource, "~to": roleTarget,
	":id": roleID, ":label": roleLabel, ":type": roleType, ":start_id": roleSource, ":end_id": roleTarget, ":ignore": roleSkip,
	"_id": roleID, "_labels": roleLabel, "_type": roleType, "_start": roleSource, "_end": roleTarget,
}

// readConventions takes apart headers such as ~id, code:ID(Airport), age:int and tags:String(set)[].
func (c *column) readConventions(scratch *ctx.Context) {
	c.role = markers[strings.ToLower(c.header)]
	if c.role != roleProperty {
		c.name = ""
		return
	}
	rest, options := c.header, ""
	if opening, closing := strings.LastIndexByte(rest, '{'), strings.LastIndexByte(rest, '}'); opening > 0 && closing > opening &&
		(closing == len(rest)-1 || rest[closing+1] == '(') {
		rest, options = rest[:opening]+rest[closing+1:], rest[opening+1:closing]
	}
	at := strings.LastIndexByte(rest, ':')
	if at < 0 {
		return
	}
	name := strings.TrimSpace(rest[:at])
	ending, inBrackets, _ := strings.Cut(strings.TrimSpace(rest[at+1:]), "(")
	inBrackets, afterBrackets, _ := strings.Cut(inBrackets, ")")
	c.readOptions(options)
	role := markers[":"+strings.ToLower(ending)]
	if role != roleProperty && (name == "" || role == roleID || ending == strings.ToUpper(ending)) { // not rdf:type
		c.name, c.role, c.space = name, role, inBrackets
		return
	}
	if t, known := typeNamed(ending + afterBrackets); known && name != "" {
		c.name, c.valueType, c.declared = name, t, true
		c.keepsSpaces = t.scalar == typeString
		c.exact = c.exact || ending == strings.ToLower(ending)
		// An export writes a key that would not survive as a JSON string.
		if name[0] == '"' && name[len(name)-1] == '"' {
			_ = fault.Catch(func() { c.name = strings.Clone(datum.ParseText(scratch, name).Str()) })
		}
	}
}

// readOptions reads what Neo4j's headers have in braces.
func (c *column) readOptions(options string) {
	for option := range strings.SplitSeq(options, ",") {
		name, value, _ := strings.Cut(option, ":")
		value = strings.Trim(value, ` '"`)
		switch strings.ToLower(strings.TrimSpace(name)) {
		case "label":
			c.labels = splitLabels(value)
		case "timezone":
			c.zone = value
		case "crs":
			c.crs = value
		case "id-type":
			c.valueType, c.declared = typeNamed(value)
		}
	}
}

// folded puts NAME and First Name in lower case, and leaves firstName alone.
func folded(name string) string {
	afterLower := false
	for _, r := range name {
		if afterLower && unicode.IsUpper(r) {
			return name
		}
		afterLower = unicode.IsLower(r)
	}
	return strings.ToLower(name)
}

// find returns the column that a user means by a name, or nil.
func (s *source) find(name string) *column {
	var alike *column
	for _, c := range s.columns {
		if c.header == name || c.name == name {
			return c
		}
		if alike == nil && (strings.EqualFold(c.header, name) || strings.EqualFold(c.name, name)) {
			alike = c
		}
	}
	return alike
}

// findAfter returns the next column with the same header, or nil.
func (s *source) findAfter(c *column) *column {
	for _, later := range s.columns[c.index+1:] {
		if later.header == c.header {
			return later
		}
	}
	return nil
}

func (s *source) headers() string {
	const most = 20
	var headers []string
	for _, c := range s.columns[:min(len(s.columns), most)] {
		headers = append(headers, c.header)
	}
	if len(s.columns) > most {
		headers = append(headers, "...")
	}
	return strings.Join(headers, ", ")
}
