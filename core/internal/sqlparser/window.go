package sqlparser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/framing"
)

// over reads what makes a call a window function's, or returns nil.
func (p *parser) over() *sqlast.Window {
	if !p.accept("over") {
		return nil
	}
	if p.is("(") {
		return p.window()
	}
	return &sqlast.Window{At: p.at(), Base: p.name(), IsBase: true}
}

// windows reads a WINDOW clause, if there is one.
func (p *parser) windows() (windows []*sqlast.Window) {
	if !p.accept("window") {
		return nil
	}
	p.each(func() {
		name := p.name()
		p.expect("as")
		w := p.window()
		w.Name, windows = name, append(windows, w)
	})
	return windows
}

func (p *parser) window() *sqlast.Window {
	w := &sqlast.Window{At: p.at()}
	p.expect("(")
	if p.isName() && !among(p.word, " partition range rows groups ") {
		w.Base = p.name()
	}
	if p.accept("partition by") {
		p.each(func() { w.PartitionBy = append(w.PartitionBy, p.expr()) })
	}
	w.OrderBy, w.Frame = p.orderBy(), p.frame()
	p.expect(")")
	return w
}

func (p *parser) frame() *sqlast.Frame {
	offset, unit := p.offset(), p.acceptOneOf(framing.UnitWords[:])
	if unit < 0 {
		return nil
	}
	f, hasEnd := &sqlast.Frame{Unit: framing.Unit(unit)}, p.accept("between")
	f.Bounds[0], f.Offsets[0] = p.bound()
	f.Bounds[1] = framing.CurrentRow
	if hasEnd {
		p.expect("and")
		f.Bounds[1], f.Offsets[1] = p.bound()
	}
	switch start, end := f.Bounds[0], f.Bounds[1]; {
	case start == framing.UnboundedFollowing:
		panic(syntaxError(offset, "frame start cannot be UNBOUNDED FOLLOWING"))
	case end == framing.UnboundedPreceding:
		panic(syntaxError(offset, "frame end cannot be UNBOUNDED PRECEDING"))
	case start > end && !hasEnd:
		panic(syntaxError(offset, "frame starting from following row cannot end with current row"))
	case start > end && start == framing.CurrentRow:
		panic(syntaxError(offset, "frame starting from current row cannot have preceding rows"))
	case start > end:
		panic(syntaxError(offset, "frame starting from following row cannot have preceding rows"))
	}
	if p.accept("exclude") {
		exclusion := p.acceptOneOf(framing.ExclusionWords[:])
		if exclusion < 0 {
			panic(p.expected(strings.Join(framing.ExclusionWords[:], " or ")))
		}
		f.Exclude = framing.Exclusion(exclusion)
	}
	return f
}

func (p *parser) bound() (kind framing.Bound, offset ast.Expr) {
	switch {
	case p.accept("unbounded preceding"):
		return framing.UnboundedPreceding, nil
	case p.accept("unbounded following"):
		return framing.UnboundedFollowing, nil
	case p.accept("current row"):
		return framing.CurrentRow, nil
	}
	offset = p.expr()
	if p.accept("preceding") {
		return framing.Preceding, offset
	}
	p.expect("following")
	return framing.Following, offset
}
