package catalog

import (
	"fmt"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

// Statements returns the SQL that makes every table and its grants again, without its rows or
// the positions of its sequences.
func (c Catalog) Statements() (statements []string) {
	c = c.WithoutViews()
	statements = c.SequenceStatements()
	for _, t := range c {
		statements = append(statements, t.Statements()...)
	}
	statements = append(statements, c.ForeignKeyStatements()...) // once all the tables are there
	for _, grant := range c.Grants() {
		statements = append(statements, grant.Statement())
	}
	return statements
}

// ForeignKeyStatements returns the SQL that adds the foreign keys among these tables.
func (c Catalog) ForeignKeyStatements() (statements []string) {
	for _, t := range c {
		for _, key := range t.ForeignKeys {
			if c.Table(key.Parent) != nil {
				statements = appendComments(append(statements, key.Statement(t.Name)), key.CommentOn(t.Name))
			}
		}
	}
	return statements
}

// Statements returns the SQL that makes a table with its indexes and comments, but not its foreign keys or grants.
// Any SequenceStatements must come first.
func (t *Table) Statements() (statements []string) {
	if t.View != nil {
		statements = []string{ViewStatement(t.Name, t.ColumnNames(), t.View.CreateView)}
	} else if !t.IsSequence {
		statements = t.tableStatements()
	}
	return appendComments(statements, t.Comments()...)
}

func (t *Table) tableStatements() []string {
	var parts, after []string
	for _, column := range t.Columns {
		parts = append(parts, column.definition())
		if column.Sequence != nil && column.Identity == sqlast.NoIdentity {
			after = append(after, fmt.Sprintf("ALTER SEQUENCE %s OWNED BY %s.%s",
				lexer.QuoteSQLName(column.Sequence.Name), lexer.QuoteSQLName(t.Name), lexer.QuoteSQLName(column.Name)))
		}
	}
	for _, x := range t.Indexes {
		words := [...]string{PlainIndex: "INDEX", UniqueIndex: "UNIQUE INDEX", UniqueKey: "UNIQUE", PrimaryKey: "PRIMARY KEY"}[x.Kind]
		if x.Kind >= UniqueKey {
			parts = append(parts, fmt.Sprintf("CONSTRAINT %s %s %s", Quote(x.Name), words, List(x.Columns)))
		} else {
			after = append(after, fmt.Sprintf("CREATE %s %s ON %s %s", words, Quote(x.Name), Quote(t.Name), List(x.Columns)))
		}
	}
	for _, check := range t.Checks {
		parts = append(parts, fmt.Sprintf("CONSTRAINT %s CHECK (%s)", Quote(check.Name), check.Condition.Text))
	}
	return append([]string{fmt.Sprintf("CREATE TABLE %s (%s)", Quote(t.Name), strings.Join(parts, ", "))}, after...)
}

// Statement returns the SQL that adds a foreign key to its table.
func (k *ForeignKey) Statement(table string) string {
	text := fmt.Sprintf("ALTER TABLE %s ADD CONSTRAINT %s FOREIGN KEY %s REFERENCES %s %s ON DELETE %s ON UPDATE %s",
		Quote(table), Quote(k.Name), List(k.Columns), Quote(k.Parent), List(k.ParentColumns),
		sqlast.ActionWords[k.OnDelete], sqlast.ActionWords[k.OnUpdate])
	if k.Deferred {
		text += " DEFERRABLE INITIALLY DEFERRED"
	}
	return text
}

func (c *Column) definition() string {
	text := Quote(c.Name) + " " + c.Type.String()
	switch {
	case c.Identity != sqlast.NoIdentity:
		when := [...]string{sqlast.ByDefault: "BY DEFAULT", sqlast.Always: "ALWAYS"}[c.Identity]
		text += fmt.Sprintf(" GENERATED %s AS IDENTITY (SEQUENCE NAME %s%s)", when, Quote(c.Sequence.Name), sequenceOptions(c.Sequence))
	case c.Generated.Expr != nil:
		text += " GENERATED ALWAYS AS (" + c.Generated.Text + ") STORED"
	case c.Default.Expr != nil:
		text += " DEFAULT (" + c.Default.Text + ")"
	}
	if c.NotNull {
		text += " NOT NULL"
	}
	return text
}

// Quote writes a name so that SQL reads it back as it is.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// QuoteString writes a string so that SQL reads it back as it is.
func QuoteString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// List writes some names in parentheses.
func List(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = Quote(name)
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}
