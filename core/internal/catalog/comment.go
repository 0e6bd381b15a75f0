package catalog

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
)

// Comment is a place for one in a Table. Kind, Relation and Part are as in sqlast.Comment.
type Comment struct {
	Kind, Relation, Part string
	Text                 *string
}

// Comments lists the places of all that a table has or could have, but those of its foreign keys.
func (t *Table) Comments() (comments []Comment) {
	if !t.IsSequence {
		comments = append(comments, Comment{strings.ToUpper(t.Kind()), t.Name, "", &t.Comment})
	}
	for i := range t.Columns {
		c := &t.Columns[i]
		if !t.IsSequence {
			comments = append(comments, Comment{"COLUMN", t.Name, c.Name, &c.Comment})
		}
		if c.Sequence != nil {
			comments = append(comments, Comment{"SEQUENCE", c.Sequence.Name, "", &c.SequenceComment})
		}
	}
	for i := range t.Indexes {
		x := &t.Indexes[i]
		comments = append(comments, Comment{"INDEX", x.Name, "", &x.Comment})
		if x.Kind >= UniqueKey {
			comments = append(comments, Comment{"CONSTRAINT", t.Name, x.Name, &x.KeyComment})
		}
	}
	for i := range t.Checks {
		comments = append(comments, Comment{"CONSTRAINT", t.Name, t.Checks[i].Name, &t.Checks[i].Comment})
	}
	return comments
}

// CommentOn returns the place of a table's foreign key's comment.
func (k *ForeignKey) CommentOn(table string) Comment {
	return Comment{"CONSTRAINT", table, k.Name, &k.Comment}
}

// IsTarget reports whether a statement is about this place.
func (c Comment) IsTarget(s *sqlast.Comment) bool {
	return c.Kind == s.Kind && c.Relation == s.Relation.Text && c.Part == s.Part.Text
}

func appendComments(statements []string, comments ...Comment) []string {
	for _, c := range comments {
		name := Quote(c.Relation)
		switch {
		case *c.Text == "":
			continue
		case c.Kind == "COLUMN":
			name += "." + Quote(c.Part)
		case c.Kind == "CONSTRAINT":
			name = Quote(c.Part) + " ON " + name
		}
		statements = append(statements, "COMMENT ON "+c.Kind+" "+name+" IS "+QuoteString(*c.Text))
	}
	return statements
}
