package syscatalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
)

// Database is what the running statement may know of its own.
type Database struct {
	*Objects
	Role string
	Source
}

// Source has what can change while the catalog stays the same.
type Source interface {
	Connection
	// Labels lists those of a graph that the role can see.
	Labels(graph string, kind datum.Kind) []string
}

// Connection is the one whose statement is running.
type Connection interface {
	ConnectionNumber() int64
	// EachSetting gives each one's name, value and help.
	EachSetting(visit func(name, value, help string))
}

// Current gives the Database of whichever statement is running.
type Current func() Database

// rows gives those of one relation. An empty text is null.
type rows struct {
	Database
	env  *function.Env
	emit func(...datum.Value) bool
}

func (r *rows) add(cells ...any) {
	if r.emit == nil {
		return
	}
	mem := r.env.Mem
	mark, row := mem.Mark(), datum.NewItems(mem, len(cells))
	for i, cell := range cells {
		row[i] = r.value(cell)
	}
	if !r.emit(row...) {
		r.emit = nil
	}
	mem.Rewind(mark)
	r.env.Spend(len(cells))
}

func (r *rows) value(cell any) datum.Value {
	switch cell := cell.(type) {
	case string:
		if cell != "" {
			return datum.String(r.env.Mem, cell)
		}
	case bool:
		return datum.Bool(cell)
	case int:
		return datum.Int(int64(cell))
	case int64:
		return datum.Int(cell)
	case []any:
		items := datum.NewItems(r.env.Mem, len(cell))
		for i, item := range cell {
			items[i] = r.value(item)
		}
		if cell != nil {
			return datum.List(items)
		}
	}
	return datum.Null
}

// numbers gives the position of each of some columns, from 1.
func numbers(t *catalog.Table, columns []string) (positions []any) {
	for _, name := range columns {
		positions = append(positions, t.Position(name)+1)
	}
	return positions
}

// aclItems writes grants as PostgreSQL does, with a letter for each of sqlast.PrivilegeWords.
func aclItems(acl catalog.ACL) (items []any) {
	for _, grantee := range slices.Sorted(maps.Keys(acl)) {
		letters := ""
		for _, bit := range [...]int{1, 0, 2, 3, 4, 5} {
			if acl[grantee]&(1<<bit) != 0 {
				letters += "rawdDU"[bit : bit+1]
			}
		}
		items = append(items, grantee+"="+letters+"/"+Owner)
	}
	return items
}

const relationColumns = "oid oid, name, kind, role, parent oid, keys int2[], checks int2, has_index bool, has_keys bool, definition, comment, acl text[], privileges, is_visible bool"

func relationRows(r *rows) {
	for _, o := range r.list {
		if o.class != relations || o.table == nil {
			continue
		}
		t, acl, parent, checks, isTable := o.table, o.table.ACL, r.relation(o.table.Name), 0, o.kind == "r"
		isVisible := t.Allows(r.Role, sqlast.TablePrivileges)
		switch o.kind {
		case "r":
			checks = len(t.Checks)
		case "S":
			acl = t.Column(o.columns[0]).SequenceACL
			isVisible = acl.Allows(r.Role, sqlast.SequencePrivileges)
		case "i":
			acl = nil
		}
		held := acl[r.Role] | acl[catalog.Public]
		if r.Role == "" {
			held = sqlast.TablePrivileges | sqlast.SequencePrivileges
		}
		r.add(o.oid, o.name, o.kind, o.role, parent.oid, numbers(t, o.columns), checks, isTable && len(t.Indexes) > 0,
			isTable && (o.isReferredTo || len(t.ForeignKeys) > 0), o.definition, o.comment, aclItems(acl), strings.Join(held.Words(), ","), isVisible)
	}
}

const columnColumns = "relation oid, number int2, name, type oid, modifier int, not_null bool, identity, is_generated bool, expression, comment, acl text[], is_visible bool"

func columnRows(r *rows) {
	for _, o := range r.list {
		for i := 0; o.class == relations && o.kind != "S" && i < len(o.columns); i++ {
			c := *o.table.Column(o.columns[i])
			isVisible := o.table.ACL.Allows(r.Role, sqlast.ColumnPrivileges) || c.ACL.Allows(r.Role, sqlast.ColumnPrivileges)
			if o.kind == "i" {
				c = catalog.Column{Name: c.Name, Type: c.Type}
			}
			r.add(o.oid, i+1, c.Name, int64(c.Type.OID()), int64(c.Type.Modifier()), c.NotNull, [...]string{"", "d", "a"}[c.Identity],
				c.Generated.Expr != nil, c.Default.Text+c.Generated.Text, c.Comment, aclItems(c.ACL), isVisible)
		}
	}
}

const constraintColumns = "oid oid, name, kind, relation oid, keys int2[], definition, comment, index oid, parent oid, parent_keys int2[], on_update, on_delete, is_deferred bool"

func constraintRows(r *rows) {
	for _, o := range r.list {
		if o.class != constraints {
			continue
		}
		var index, parentOID int64
		var parentKeys []any
		key := &catalog.ForeignKey{}
		if o.key != nil {
			key = o.key
			parent := r.relation(key.Parent)
			index, parentOID = r.relation(parent.table.UniqueOn(key.ParentColumns).Name).oid, parent.oid
			parentKeys = numbers(parent.table, key.ParentColumns)
		} else if o.kind != "c" {
			index = r.relation(o.name).oid
		}
		r.add(o.oid, o.name, o.kind, r.relation(o.scope).oid, numbers(o.table, o.columns), o.definition, o.comment,
			index, parentOID, parentKeys, sqlast.ActionWords[key.OnUpdate], sqlast.ActionWords[key.OnDelete], key.Deferred)
	}
}

const sequenceColumns = "oid oid, name, type oid, start int8, step int8, min int8, max int8, cycles bool, last int8, is_identity bool"

func sequenceRows(r *rows) {
	for _, o := range r.list {
		if o.kind != "S" {
			continue
		}
		c := o.table.Column(o.columns[0])
		s, last := c.Sequence, any(nil)
		if s.Called == 1 && c.SequenceACL.Allows(r.Role, sqlast.MaySelect|sqlast.MayUse) {
			last = s.Last
		}
		r.add(o.oid, o.name, int64(s.Kind.Type().OID()), s.Start, s.Step, s.Min, s.Max, s.Cycles, last, c.Identity != sqlast.NoIdentity)
	}
}

// namedRows lists the schemas, the roles and the graphs.
func namedRows(r *rows) {
	for _, o := range r.list {
		if o.scope == "" {
			r.add(o.oid, o.class, o.name, o.kind == "login")
		}
	}
}

func labelRows(r *rows) {
	for _, o := range r.list {
		if o.class != graphs {
			continue
		}
		for _, kind := range [...]datum.Kind{datum.KindVertex, datum.KindEdge} {
			for _, label := range r.Labels(o.name, kind) {
				r.add(label, o.oid, kind.String()[:1])
			}
		}
	}
}

func settingRows(r *rows) {
	r.EachSetting(func(name, value, help string) { r.add(name, value, help) })
}
