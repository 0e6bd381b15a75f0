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
	case p.acceptWords("CREATE RANGE INDEX"):
		return p.createRule(offset, schema.Index, 0)
	case p.acceptWords("CREATE VECTOR INDEX"):
		return p.createRule(offset, schema.Index, semantic.Vector)
	case p.acceptWords("CREATE FULLTEXT INDEX"):
		return p.createRule(offset, schema.Index, semantic.FullText)
	case p.acceptWords("SHOW FULLTEXT INDEXES"), p.acceptWords("SHOW FULLTEXT INDEX"):
		return &ast.ShowRules{Kind: schema.Index, Method: semantic.FullText}
	case p.acceptWords("SHOW VECTOR INDEXES"), p.acceptWords("SHOW VECTOR INDEX"):
		return &ast.ShowRules{Kind: schema.Index, Method: semantic.Vector}
	}
	for kind := range schema.Kinds {
		switch words := ruleWords[kind]; {
		case p.keyword == lexer.Create && p.acceptWords("CREATE "+words.one):
			return p.createRule(offset, kind, 0)
		case p.keyword == lexer.Drop && p.acceptWords("DROP "+words.one):
			drop := &ast.DropRule{Kind: kind}
			drop.Name, drop.IfExists = p.guardedName("IF EXISTS")
			return drop
		case p.keyword == lexer.Show && (p.acceptWords("SHOW "+words.many) || p.acceptWords("SHOW "+words.one)):
			return &ast.ShowRules{Kind: kind}
		}
	}
	return nil
}

// guardedName reads a name, with a guard before it, as in PostgreSQL, or after it, as in Neo4j.
func (p *parser) guardedName(guard string) (name ast.Name, guarded bool) {
	guarded = p.acceptWords(guard)
	name = p.name()
	return name, guarded || p.acceptWords(guard)
}

func (p *parser) createRule(offset int, kind schema.Kind, method semantic.Method) *ast.CreateRule {
	const guard = "IF NOT EXISTS"
	rule := &ast.CreateRule{Offset: offset, Declaration: schema.Declaration{Kind: kind, Method: method}, IfNotExists: p.acceptWords(guard)}
	if p.keyword == lexer.On && (p.peek(1).kind == lexer.LeftParen || p.peek(1).kind == lexer.Colon) {
		panic(unsupported(offset, "this older form is not supported; write FOR (n:Label), then ON (n.key) or REQUIRE n.key IS UNIQUE"))
	}
	if isUnnamed := p.spells(0, "FOR") && p.peek(1).kind == lexer.LeftParen; !isUnnamed || kind > schema.Constraint {
		if method != 0 && p.kind == lexer.Parameter {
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
		p.expectWords("REQUIRE")
		rule.Keys = p.ruleKeys(rule)
		p.expectKeyword(lexer.Is)
		rule.Unique = p.expectWords("UNIQUE", "NOT NULL") == 0
	case schema.Generated:
		p.generated(rule)
	case schema.Policy:
		p.policy(rule)
	default:
		p.trigger(rule)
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
		p.expect(lexer.Colon)
		rule.Label = p.name().Text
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
	if rule.Method == semantic.FullText {
		p.expectWords("EACH")
		p.expect(lexer.LeftBracket)
		rule.Keys = p.keyList(rule, true)
		p.expect(lexer.RightBracket)
	} else {
		rule.Keys = p.ruleKeys(rule)
	}
	if rule.Method == semantic.Vector && len(rule.Keys) > 1 {
		panic(syntaxError(offset, "a vector index has one property"))
	}
	if rule.Method != 0 && p.acceptWords("OPTIONS") {
		rule.Options = p.expr()
	}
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
		owner := p.name()
		if owner.Text != rule.Variable.Text {
			panic(syntaxErrorCoded("UndefinedVariable", owner.Offset, "%s is not the variable of the pattern after FOR", owner.Text))
		}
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

func (p *parser) bracketedExpr() ast.Expr {
	p.expect(lexer.LeftParen)
	e := p.expr()
	p.expect(lexer.RightParen)
	return e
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
