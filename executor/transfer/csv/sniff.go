package csv

import (
	"io"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

// Sniffing reads the start of the file with each separator, and keeps the one that makes the best table.
const (
	sniffedRecords = 50
	sniffedBytes   = 256 << 10
	// Commas come last, since they are the likeliest to be mere text.
	separators = "\t;|,"
)

// shape is what sniffing notes of a record that has any text.
type shape struct {
	line                   int
	fields, filled, extent int  // extent is the fields up to the last that is filled
	numeric, hasNumber     bool // its first field starts with a digit, or any does
	spaced                 bool // a space follows each separator
	oneWord                bool // its first field has no space
	afterGap               bool // a blank line comes before it
}

// Sniff completes a dialect from the file: its separator, if that is 0, and the
// line of its header, if that is 0 and a title comes first. mem is an AllocSet.
func Sniff(mem *ctx.Context, file textfile.Text, given Dialect) Dialect {
	best, bestScore, bestWidth := given, 0, 0
	candidates := string(given.Separator)
	if given.Separator == 0 {
		best.Separator, candidates = ',', separators
	}
	var room [sniffedRecords]shape
	for _, separator := range candidates {
		if separator == '|' && given.Headerless && given.Separator == 0 {
			continue
		}
		tried := given
		tried.Separator = separator
		shapes := readShapes(mem, file, &tried, room[:0])
		width := commonest(shapes, func(s shape) int { return s.fields })
		if given.FirstLine == 0 && len(shapes) > 0 {
			mayBeLists := given.Separator == 0 && (separator == '|' || separator == ';' && shapes[0].oneWord)
			shapes = shapes[titleRecords(shapes, mayBeLists):]
		}
		score := 0
		for _, s := range shapes {
			if s.fields == width {
				score++
			}
		}
		if 2*score < len(shapes) || score == 0 || shapes[0].fields == 1 {
			continue
		}
		// Bars often separate a list's items, within a field of a table that fits as well.
		barsAreText := best.Separator == '|' && !shapes[0].spaced
		if score > bestScore || score == bestScore && (width > bestWidth || barsAreText) {
			best, bestScore, bestWidth = tried, score, width
			best.FirstLine, best.SkipSpaces = shapes[0].line, given.SkipSpaces || shapes[0].spaced
		}
	}
	return best
}

// readShapes also notes in dialect the separator that the file itself may name.
func readShapes(parent *ctx.Context, file textfile.Text, dialect *Dialect, shapes []shape) []shape {
	mem := parent.NewChild("sniffing", ctx.AllocSet, ctx.SmallSizes)
	defer mem.Delete()
	spaceless := *dialect
	spaceless.SkipSpaces = true
	file.ReaderAt = io.NewSectionReader(file.ReaderAt, 0, sniffedBytes)
	r := Open(mem, file, spaceless)
	for tries, more, nextLine := 0, true, 0; more && tries < sniffedRecords; tries++ {
		if raised := fault.Catch(func() { more = r.Next() }); raised != nil {
			// A line in another encoding is no title to pass over: the reading proper must meet it.
			_, more = r.Recover()
			more = more && raised.Code != "InvalidEncoding" && raised.Code != "NulByte"
		} else if s := r.shape(); more && s.filled > 0 {
			s.afterGap, nextLine = s.line > nextLine, r.line
			shapes = append(shapes, s)
		}
	}
	dialect.Separator = r.separator
	return shapes
}

func (r *Reader) shape() shape {
	s := shape{line: r.Line(), fields: r.Len(), spaced: true}
	for i, f := range r.fields.Items() {
		text, _ := r.Field(i)
		text = strings.TrimSpace(text)
		if text == "" {
			continue
		}
		s.filled++
		s.oneWord = s.oneWord || i == 0 && !strings.Contains(text, " ")
		if text[0]-'0' <= 9 {
			s.numeric, s.hasNumber = s.numeric || s.filled == 1, true
		}
		s.extent = i + 1
		if f.quoted {
			f.from--
		}
		s.spaced = s.spaced && (i == 0 || r.input.ByteAt(int(f.from)-1) == ' ')
	}
	s.spaced = s.spaced && s.extent > 1
	return s
}

// commonest returns the most frequent value of figure that is above one, or 0.
func commonest(shapes []shape, figure func(shape) int) (best int) {
	most := 0
	for _, s := range shapes {
		count := 0
		for _, other := range shapes {
			if figure(other) == figure(s) {
				count++
			}
		}
		if figure(s) > 1 && (count > most || count == most && figure(s) > best) {
			best, most = figure(s), count
		}
	}
	return best
}

// titleRecords counts the records above the header, which is the first as wide as the
// table. They must be single cells, or be set off by a blank line, or the header must stand
// out from the rows: else they may be a header that is too short, for the user to hear of.
// Where the separator may be that of a list's items, a single cell may as well head one column.
func titleRecords(shapes []shape, mayBeLists bool) int {
	extent := commonest(shapes, func(s shape) int { return s.extent })
	at := slices.IndexFunc(shapes, func(s shape) bool { return s.filled > 1 && s.extent >= extent })
	standsOut := func(at int) bool { return at+1 < len(shapes) && !shapes[at].hasNumber && shapes[at+1].hasNumber }
	switch {
	case at == 0 && standsOut(1) && shapes[0].spaced && !shapes[1].spaced && shapes[1].filled >= extent:
		return 1 // a title whose commas happen to fit the table
	case at <= 0 || shapes[at].numeric:
		return 0
	case shapes[at].afterGap, standsOut(at) && shapes[0].extent < extent-1, standsOut(at) && shapes[0].spaced:
		return at
	case mayBeLists && at == 1 && shapes[0].fields == 1 && !standsOut(at):
		return 0
	case shapes[at].spaced, slices.ContainsFunc(shapes[:at], func(s shape) bool { return s.filled > 1 || s.extent > 1 }):
		return 0
	default:
		return at
	}
}
