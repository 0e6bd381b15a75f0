// Package syscatalog describes a database as PostgreSQL's clients expect to find it, in pg_catalog,
// information_schema and ag_catalog. A few relations of its own list what the catalog has. All that
// users can name is defined over those in SQL, which the binder writes out as it would a view.
package syscatalog

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

// Objects is all that one catalog has, each with an object id. It never changes.
type Objects struct {
	list   []*object
	byOID  map[int64]*object
	byName map[objectName]*object
}

// objectName tells an object from every other. Its class is the relation that lists it, and its scope a schema or a table.
type objectName struct{ class, scope, name string }

type object struct {
	objectName
	oid int64
	// kind is a letter of pg_class.relkind or of pg_constraint.contype, and role that of an index's constraint.
	kind, role          string
	definition, comment string
	// table is the one that it is or belongs to, and columns those of it that it covers.
	table   *catalog.Table
	columns []string
	key     *catalog.ForeignKey
	// isReferredTo is set for the parent of a foreign key.
	isReferredTo bool
}

const (
	relations   = "pg_class"
	constraints = "pg_constraint"
	schemas     = "pg_namespace"
	roles       = "pg_authid"
	graphs      = "ag_graph"
)

// Owner is the name of the user who has no role.
const Owner = "owner"

// NewObjects numbers what a catalog has. canLogIn says whether a role has a password.
func NewObjects(tables catalog.Catalog, roleNames, graphNames []string, canLogIn func(role string) bool) *Objects {
	all := &Objects{byOID: map[int64]*object{}, byName: map[objectName]*object{}}
	// PostgreSQL's own numbers for these, which some clients rely on.
	all.add(&object{objectName: objectName{roles, "", Owner}, oid: 10, kind: "login"})
	all.add(&object{objectName: objectName{schemas, "", "pg_catalog"}, oid: 11})
	all.add(&object{objectName: objectName{schemas, "", "public"}, oid: 2200})
	for _, name := range append([]string{"information_schema", "ag_catalog"}, graphNames...) {
		all.add(&object{objectName: objectName{schemas, "", name}})
	}
	for _, name := range graphNames {
		all.add(&object{objectName: objectName{graphs, "", name}})
	}
	for _, name := range roleNames {
		role := all.add(&object{objectName: objectName{roles, "", name}})
		if canLogIn(name) {
			role.kind = "login"
		}
	}
	for _, r := range definitions {
		all.add(&object{objectName: objectName{relations, schemaOf(r.name), r.name}})
	}
	for _, table := range tables {
		all.addTable(table)
	}
	for _, o := range all.list {
		if o.key != nil {
			all.relation(o.key.Parent).isReferredTo = true
		}
	}
	return all
}

// add numbers an object by a hash of its name, so that it keeps its number as others come and go.
func (all *Objects) add(o *object) *object {
	const firstOID, lastOID = 1 << 15, 1 << 30
	if all.byName[o.objectName] != nil {
		return o
	}
	if o.oid == 0 {
		hash := uint32(2166136261) // FNV-1a
		for _, c := range []byte(o.class + "." + o.scope + "." + o.name) {
			hash = (hash ^ uint32(c)) * 16777619
		}
		o.oid = firstOID + int64(hash%lastOID)
	}
	for all.byOID[o.oid] != nil {
		o.oid++
	}
	all.list, all.byOID[o.oid], all.byName[o.objectName] = append(all.list, o), o, o
	return o
}

func (all *Objects) relation(name string) *object {
	return all.byName[objectName{relations, "public", name}]
}

func (all *Objects) addTable(t *catalog.Table) {
	add := func(class, name, kind, comment, definition string, columns []string) *object {
		o := &object{objectName: objectName{class, "public", name}, kind: kind, comment: comment, definition: definition, table: t, columns: columns}
		if class == constraints {
			o.scope = t.Name
		}
		return all.add(o)
	}
	if t.View != nil {
		add(relations, t.Name, "v", t.Comment, " "+t.View.Text+";", t.ColumnNames())
	} else if !t.IsSequence {
		add(relations, t.Name, "r", t.Comment, "", t.ColumnNames())
	}
	for _, c := range t.Columns {
		if c.Sequence != nil {
			add(relations, c.Sequence.Name, "S", c.SequenceComment, "", []string{c.Name})
		}
	}
	for _, x := range t.Indexes {
		words := "CREATE UNIQUE INDEX "
		if x.Kind == catalog.PlainIndex {
			words = "CREATE INDEX "
		}
		definition := words + lexer.QuoteSQLName(x.Name) + " ON public." + lexer.QuoteSQLName(t.Name) + " USING btree " + list(x.Columns)
		role := [...]string{catalog.UniqueIndex: "u", catalog.UniqueKey: "u", catalog.PrimaryKey: "p"}[x.Kind]
		add(relations, x.Name, "i", x.Comment, definition, x.Columns).role = role
		if x.Kind >= catalog.UniqueKey {
			add(constraints, x.Name, role, x.KeyComment, [...]string{"UNIQUE ", "PRIMARY KEY "}[x.Kind-catalog.UniqueKey]+list(x.Columns), x.Columns)
		}
	}
	for _, check := range t.Checks {
		add(constraints, check.Name, "c", check.Comment, "CHECK ("+check.Condition.Text+")", check.Columns)
	}
	for i, key := range t.ForeignKeys {
		add(constraints, key.Name, "f", key.Comment, keyDefinition(&key), key.Columns).key = &t.ForeignKeys[i]
	}
}

func keyDefinition(key *catalog.ForeignKey) string {
	text := "FOREIGN KEY " + list(key.Columns) + " REFERENCES " + lexer.QuoteSQLName(key.Parent) + list(key.ParentColumns)
	if key.OnUpdate != sqlast.NoAction {
		text += " ON UPDATE " + sqlast.ActionWords[key.OnUpdate]
	}
	if key.OnDelete != sqlast.NoAction {
		text += " ON DELETE " + sqlast.ActionWords[key.OnDelete]
	}
	if key.Deferred {
		text += " DEFERRABLE INITIALLY DEFERRED"
	}
	return text
}

func list(names []string) string {
	names = slices.Clone(names)
	for i, name := range names {
		names[i] = lexer.QuoteSQLName(name)
	}
	return "(" + strings.Join(names, ", ") + ")"
}
