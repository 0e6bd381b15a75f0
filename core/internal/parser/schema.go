package parser

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/index/semantic"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/lexer"
)

var ruleWords = [schema.Kinds]struct{ one, many string }{
	{"INDEX", "INDEXES"}, {"CONSTRAINT", "CONSTRAINTS"}, {"GENERATED", "GENERATED"}, {"POLICY", "POLICIES"}, {"TRIGGER", "TRIGGERS"},
}

// indexWords are those that may stand before INDEX.
var indexWords = [...]struct {
	word   string
	method semantic.Method
	form   schema.Form
}{
	{word: "RANGE"}, {word: "TEXT", form: schema.TextIndex}, {word: "POINT", form: schema.PointIndex}, {word: "LOOKUP", form: schema.LookupIndex},
	{word: "VECTOR", method: semantic.Vector}, {word: "FULLTEXT", method: semantic.FullText},
}

// schemaStatement reads CREATE, DROP or SHOW of a rule or a role, or returns nil.
func (p *parser) schemaStatement() ast.Statement {
	offset := p.offset()
	if p.peek(1).kind != lexer.Word || p.peek(2).kind == lexer.Equal { // as in CREATE index = ()
		return nil
	}
	switch {
	case p.acceptWords("CREATE ROLE"):
		role := &ast.CreateRole{}
		role.Name, role.IfNotExists = p.guardedName("IF NOT EXISTS")
		return role
	case p.acceptWords("DROP ROLE"):
		role := &ast.DropRole{}
		role.Name, role.IfExists = p.guardedName("IF EXISTS")
		return role
	case p.acceptWords("SHOW ROLES"):
		return &ast.ShowRoles{}
	}
	for _, index := range indexWords {
		if p.keyword == lexer.Create && p.spells(1, index.word) && p.acceptWords("CREATE "+index.word+" INDEX") {
			return p.createRule(offset, schema.Declaration{Kind: schema.Index, Method: index.method, Form: index.form})
		}
	}
	for kind := range schema.Kinds {
		switch words := ruleWords[kind]; {
		case p.keyword == lexer.Create && p.acceptWords("CREATE "+words.one):
			return p.createRule(offset, schema.Declaration{Kind: kind})
		case p.keyword == lexer.Drop && p.acceptWords("DROP "+words.one):
			return p.dropRule(kind)
		case p.keyword == lexer.Show && kind > schema.Constraint && (p.acceptWords("SHOW "+words.many) || p.acceptWords("SHOW "+words.one)):
			return &ast.ShowRules{Kind: kind}
		}
	}
	return nil
}

func (p *parser) dropRule(kind schema.Kind) *ast.DropRule {
	const guard = "IF EXISTS"
	drop := &ast.DropRule{Kind: kind, IfExists: p.acceptWords(guard)}
	if p.kind == lexer.Parameter && kind <= schema.Constraint {
		drop.Name.Offset = p.offset()
		drop.NameFrom = p.atom()
	} else {
		drop.Name = p.name()
	}
	drop.IfExists = drop.IfExists || p.acceptWords(guard)
	return drop
}

// guardedName reads a name, with a guard before it, as in PostgreSQL, or after it, as in Neo4j.
func (p *parser) guardedName(guard string) (name ast.Name, guarded bool) {
	guarded = p.acceptWords(guard)
	name = p.name()
	return name, guarded || p.acceptWords(guard)
}

func (p *parser) createRule(offset int, declared schema.Declaration) *ast.CreateRule {
	const guard = "IF NOT EXISTS"
	rule, kind := &ast.CreateRule{Offset: offset, Declaration: declared, IfNotExists: p.acceptWords(guard)}, declared.Kind
	if p.keyword == lexer.On && (p.peek(1).kind == lexer.LeftParen || p.peek(1).kind == lexer.Colon) {
		panic(unsupported(offset, "this older form is not supported; write FOR (n:Label), then ON (n.key) or REQUIRE n.key IS UNIQUE"))
	}
	if isUnnamed := p.spells(0, "FOR") && p.peek(1).kind == lexer.LeftParen; !isUnnamed || kind > schema.Constraint {
		if kind <= schema.Constraint && p.kind == lexer.Parameter {
			rule.NameFrom = p.atom()
		} else {
			rule.Name = p.name().Text
		}
		rule.IfNotExists = rule.IfNotExists || p.acceptWords(guard)
	}
	p.expectWords("FOR")
	p.ruleTarget(rule)
	switch kind {
	case schema.Index:
		p.index(rule)
	case schema.Constraint:
		p.constraint(rule)
	case schema.Generated:
		p.generated(rule)
	case schema.Policy:
		p.policy(rule)
	default:
		p.trigger(rule)
	}
	if kind <= schema.Constraint && p.acceptWords("OPTIONS") {
		rule.Options = p.expr()
	}
	rule.Text = p.textFrom(offset)
	return rule
}

// ruleTarget reads (n:Label) or ()-[r:TYPE]-().
func (p *parser) ruleTarget(rule *ast.CreateRule) {
	element := func(closer lexer.Kind) {
		if p.isName() {
			rule.Variable = p.name()
		}
		if rule.Form != schema.LookupIndex {
			p.expect(lexer.Colon)
			rule.Label = p.name().Text
		}
		for rule.Method != 0 && p.accept(lexer.Bar) {
			rule.OtherLabels = append(rule.OtherLabels, p.name().Text)
		}
		p.expect(closer)
	}
	p.expect(lexer.LeftParen)
	rule.Entity = datum.KindVertex
	if !p.accept(lexer.RightParen) {
		element(lexer.RightParen)
		return
	}
	rule.Entity = datum.KindEdge
	p.accept(lexer.Less)
	p.expect(lexer.Minus)
	p.expect(lexer.LeftBracket)
	element(lexer.RightBracket)
	p.expect(lexer.Minus)
	p.accept(lexer.Greater)
	p.expect(lexer.LeftParen)
	p.expect(lexer.RightParen)
}

func (p *parser) index(rule *ast.CreateRule) {
	p.expectKeyword(lexer.On)
	offset := p.offset()
	switch {
	case rule.Form == schema.LookupIndex:
		p.lookupSubject(rule)
	case rule.Method == semantic.FullText:
		p.expectWords("EACH")
		p.expect(lexer.LeftBracket)
		rule.Keys = p.keyList(rule, true)
		p.expect(lexer.RightBracket)
	default:
		rule.Keys = p.ruleKeys(rule)
	}
	if len(rule.Keys) > 1 && rule.Method == semantic.Vector {
		panic(syntaxError(offset, "a vector index has one property"))
	} else if len(rule.Keys) > 1 && rule.Form != schema.RangeIndex {
		panic(syntaxError(offset, "a text or a point index has one property"))
	}
}

// lookupSubject reads [EACH] labels(n) or [EACH] type(r).
func (p *parser) lookupSubject(rule *ast.CreateRule) {
	p.acceptWords("EACH")
	if rule.Entity == datum.KindEdge {
		p.expectWords("type")
	} else {
		p.expectWords("labels")
	}
	p.expect(lexer.LeftParen)
	p.ruleVariable(rule)
	p.expect(lexer.RightParen)
}

// constraint reads REQUIRE keys, and then IS [NODE | RELATIONSHIP] (UNIQUE | KEY), IS NOT NULL or a type predicate.
func (p *parser) constraint(rule *ast.CreateRule) {
	p.expectWords("REQUIRE")
	offset := p.offset()
	rule.Keys = p.ruleKeys(rule)
	if p.kind != lexer.ColonColon {
		p.expectKeyword(lexer.Is)
	}
	if p.accept(lexer.ColonColon) || p.acceptKeyword(lexer.Typed) {
		if len(rule.Keys) > 1 {
			panic(syntaxError(offset, "a constraint on a type has one property"))
		}
		rule.WrittenType = p.typeUnion()
		return
	}
	offset = p.offset()
	if entity := p.entityWord(); entity != "" && (entity == "NODE") != (rule.Entity == datum.KindVertex) {
		panic(syntaxError(offset, "the pattern after FOR is %s, so %s does not fit it", rule.Entity.WithArticle(), entity))
	}
	const unique, notNull = 0, 2
	asked := p.expectWords("UNIQUE", "KEY", "NOT NULL")
	rule.Unique, rule.NotNull = asked != notNull, asked != unique
}

// entityWord reads [NODE | REL | RELATIONSHIP], and returns it in full.
func (p *parser) entityWord() string {
	switch {
	case p.acceptWords("NODE"):
		return "NODE"
	case p.acceptWords("RELATIONSHIP"), p.acceptWords("REL"):
		return "RELATIONSHIP"
	}
	return ""
}

func (p *parser) ruleVariable(rule *ast.CreateRule) ast.Name {
	name := p.name()
	if name.Text != rule.Variable.Text {
		panic(syntaxErrorCoded("UndefinedVariable", name.Offset, "%s is not the variable of the pattern after FOR", name.Text))
	}
	return name
}

// ruleKeys reads n.a, or (n.a, n.b, ...).
func (p *parser) ruleKeys(rule *ast.CreateRule) []string {
	bracketed := p.accept(lexer.LeftParen)
	keys := p.keyList(rule, bracketed)
	if bracketed {
		p.expect(lexer.RightParen)
	}
	return keys
}

func (p *parser) keyList(rule *ast.CreateRule, bracketed bool) (keys []string) {
	const mostKeys = 32
	for more := true; more; more = bracketed && p.accept(lexer.Comma) {
		owner := p.ruleVariable(rule)
		p.expect(lexer.Dot)
		key := p.key()
		if slices.Contains(keys, key) {
			panic(syntaxError(owner.Offset, "the property %s is listed twice", key))
		} else if len(keys) == mostKeys {
			panic(limitError(owner.Offset, "an index or a constraint has at most %d properties", mostKeys))
		}
		keys = append(keys, key)
	}
	return keys
}

func (p *parser) generated(rule *ast.CreateRule) {
	p.expectKeyword(lexer.On)
	offset := p.offset()
	rule.Keys = p.ruleKeys(rule)
	if len(rule.Keys) > 1 {
		panic(syntaxError(offset, "a generated property has one key"))
	}
	p.expectKeyword(lexer.As)
	rule.Value = p.bracketedExpr()
	// As in PostgreSQL, it is virtual if neither is said.
	rule.Stored = p.kind == lexer.Word && p.expectWords("STORED", "VIRTUAL") == 0
}

func (p *parser) policy(rule *ast.CreateRule) {
	rule.Restrictive = p.acceptKeyword(lexer.As) && p.expectWords("PERMISSIVE", "RESTRICTIVE") == 1
	rule.Commands = schema.AllCommands
	if p.acceptKeyword(lexer.On) {
		rule.Commands = [...]schema.Commands{
			schema.Select, schema.Insert, schema.Update, schema.Delete, schema.AllCommands,
		}[p.expectWords("SELECT", "INSERT", "UPDATE", "DELETE", "ALL")]
	}
	for more := p.acceptKeyword(lexer.To); more; more = p.accept(lexer.Comma) {
		rule.Roles = append(rule.Roles, p.name().Text)
	}
	if offset := p.offset(); p.acceptWords("USING") {
		rule.Value = p.bracketedExpr()
		if rule.Commands == schema.Insert {
			panic(syntaxError(offset, "a policy on INSERT has no old entity to test; use WITH CHECK"))
		}
	}
	if offset := p.offset(); p.acceptKeyword(lexer.With) {
		p.expectWords("CHECK")
		rule.Check = p.bracketedExpr()
		if rule.Commands&(schema.Insert|schema.Update) == 0 {
			panic(syntaxError(offset, "a policy on SELECT or DELETE has no new entity to check; use USING"))
		}
	}
}

func (p *parser) trigger(rule *ast.CreateRule) {
	p.expectWords("AFTER")
	for more := true; more; more = p.acceptKeyword(lexer.Or) {
		rule.Commands |= [...]schema.Commands{schema.Insert, schema.Update, schema.Delete}[p.expectWords("INSERT", "UPDATE", "DELETE")]
	}
	rule.Deferred = p.acceptWords("DEFERRED")
	if p.acceptKeyword(lexer.When) {
		rule.Value = p.bracketedExpr()
	}
	p.expectWords("EXECUTE")
	p.expect(lexer.LeftBrace)
	rule.Body = p.query()
	p.expect(lexer.RightBrace)
}
