package sqlparser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
)

func (p *parser) createView(orReplace bool) *sqlast.CreateView {
	p.expect("view")
	c := &sqlast.CreateView{OrReplace: orReplace, Name: p.objectName(), Columns: p.optionalNames()}
	if p.accept("with") {
		p.eachInParentheses(func() { p.viewOption(c) })
	}
	p.expect("as")
	c.TextOffset, c.Query = p.offset(), p.query()
	c.Text = strings.Clone(p.text[c.TextOffset:p.lastEnd()])
	p.refuse("WITH CHECK OPTION, like writing to a view, is", "with check", "with local", "with cascaded")
	return c
}

func (p *parser) viewOption(c *sqlast.CreateView) {
	name, value := p.label(), "on"
	if p.accept("=") {
		value = p.optionValue()
	}
	switch name.Text {
	case "security_invoker":
		c.Invoker = isOn(name, value)
	case "security_barrier":
		c.Barrier = isOn(name, value)
	default:
		panic(unsupported(name.Offset, "the view option %s is not supported", name.Text))
	}
}

func (p *parser) dropView() *sqlast.Drop {
	drop := p.drop(false)
	drop.View = true
	return drop
}
