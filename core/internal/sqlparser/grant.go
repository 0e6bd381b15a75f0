package sqlparser

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

// writtenPrivilege is one as it was read, before the kind of its object is known.
type writtenPrivilege struct {
	word    ast.Name
	columns []ast.Name
}

// grant reads what follows GRANT or REVOKE.
func (p *parser) grant(revoke bool) *sqlast.Grant {
	g := &sqlast.Grant{Revoke: revoke}
	p.refuse("grant options are", "grant option")
	var written []writtenPrivilege
	p.each(func() {
		word := p.label()
		if word.Text == "all" {
			p.accept("privileges")
		}
		written = append(written, writtenPrivilege{word, p.optionalNames()})
	})
	p.refuse("granting one role to another is", "to", "from")
	p.expect("on")
	p.grantedObjects(g)
	for _, privilege := range written {
		g.Items = append(g.Items, privilege.item(g.OnSequences))
	}
	if revoke {
		p.expect("from")
	} else {
		p.expect("to")
	}
	p.each(func() { g.Grantees = append(g.Grantees, p.grantee()) })
	p.refuse("grant options are", "with grant option", "granted by")
	if revoke {
		p.cascades() // only the owner grants, so no grant depends on another
	}
	return g
}

func (p *parser) grantedObjects(g *sqlast.Grant) {
	g.OnSequences = p.is("all sequences")
	if p.acceptAny("all tables", "all sequences") {
		p.expect("in schema")
		schema := p.name()
		if schema.Text != "public" {
			panic(unsupported(schema.Offset, `schema "%s" does not exist: schemas other than public are not supported`, schema.Text))
		}
		return
	}
	// Before TO, FROM or a comma, a word such as "schema" is a table's name.
	if !among(p.wordAt(1), " to from , . ") {
		p.refuse("privileges on anything but tables and sequences are",
			"schema", "database", "function", "procedure", "routine", "type", "domain", "all", "graph", "property graph")
		g.OnSequences = p.accept("sequence")
	}
	if !g.OnSequences {
		p.accept("table")
	}
	p.each(func() { g.Names = append(g.Names, p.objectName()) })
}

func (w writtenPrivilege) item(onSequence bool) sqlast.GrantItem {
	invalid := func(format string, args ...any) *fault.Error {
		return fault.New(fault.Semantic, "InvalidGrantOperation", format, args...).At(w.word.Offset)
	}
	possible, object := sqlast.TablePrivileges, "table"
	switch {
	case onSequence && w.columns != nil:
		panic(invalid("column privileges are only valid for relations"))
	case onSequence:
		possible, object = sqlast.SequencePrivileges, "sequence"
	case w.columns != nil:
		possible, object = sqlast.ColumnPrivileges, "column"
	}
	word := strings.ToUpper(w.word.Text)
	at := slices.Index(sqlast.PrivilegeWords[:], word)
	switch {
	case word == "ALL":
		return sqlast.GrantItem{Privileges: possible, Columns: w.columns}
	case among(word, " REFERENCES TRIGGER MAINTAIN "):
		panic(unsupported(w.word.Offset, "the privilege %s is not supported, since only the owner can change the schema", word))
	case at < 0:
		panic(syntaxError(w.word.Offset, `unrecognized privilege type "%.60s"`, w.word.Text))
	case possible&(1<<at) == 0:
		panic(invalid("invalid privilege type %s for %s", word, object))
	default:
		return sqlast.GrantItem{Privileges: 1 << at, Columns: w.columns}
	}
}

func (p *parser) grantee() sqlast.Grantee {
	p.accept("group")
	if p.accept("public") {
		return sqlast.Grantee{}
	}
	spelling, isWord := p.textOf(p.token), p.kind == lexer.Word
	name := p.name()
	if !isWord {
		spelling = name.Text
	}
	return sqlast.Grantee{Name: name, Spelling: strings.Clone(spelling)}
}
