package ddl

import (
	"cmp"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
)

func (c *Change) comment(s *sqlast.Comment) {
	indexed, _ := c.Catalog.Index(s.Relation.Text)
	numbered, _ := c.Catalog.SequenceColumn(s.Relation.Text)
	table := cmp.Or(indexed, numbered)
	if table == nil {
		table = c.Relation(s.Relation)
	}
	table = c.edit(table)
	places := table.Comments()
	for i := range table.ForeignKeys {
		places = append(places, table.ForeignKeys[i].CommentOn(table.Name))
	}
	for _, place := range places {
		if place.IsTarget(s) {
			*place.Text = s.Text
			return
		}
	}
	switch s.Kind {
	case "CONSTRAINT":
		panic(invalid("UndefinedObject", s.Part, `constraint "%s" for table "%s" does not exist`, s.Part.Text, s.Relation.Text))
	case "COLUMN":
		sqlbinder.ColumnOf(c.Relation(s.Relation), s.Part)
	}
	panic(invalid("WrongObjectType", s.Relation, `"%s" is not %s`, s.Relation.Text, strings.Replace("a "+strings.ToLower(s.Kind), "a i", "an i", 1)))
}
