package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/executor/store"
)

// PropertyGraph is a bound CREATE PROPERTY GRAPH.
type PropertyGraph struct {
	JoinIndex *store.JoinIndex
	// Rules has a virtual property for each property that is an expression.
	Rules *schema.Schema
	Types PropertyTypes
}

// PropertyTypes has the SQL type of each of a property graph's properties, by name.
type PropertyTypes map[string]sqltype.Type

// definition is a property graph being declared.
type definition struct {
	Environment
	PropertyGraph
}

// columnPrefix makes the name of a hidden property of the column that an expression reads.
const columnPrefix = "\x00"

// mostElementTables bounds the work of checking each against the others.
const mostElementTables = 1000

// BindPropertyGraph checks a definition against the tables.
func BindPropertyGraph(written *sqlast.CreatePropertyGraph, environment Environment) PropertyGraph {
	if len(written.Vertices)+len(written.Edges) > mostElementTables {
		panic(tooLarge(written.Name.Offset, "a property graph has at most %d vertex and edge tables", mostElementTables))
	}
	d := &definition{environment, PropertyGraph{&store.JoinIndex{}, &schema.Schema{}, PropertyTypes{}}}
	for i := range written.Vertices {
		d.elementTable(&written.Vertices[i], datum.KindVertex)
	}
	for i := range written.Edges {
		d.elementTable(&written.Edges[i], datum.KindEdge)
	}
	d.JoinIndex.Text = d.text(written)
	return d.PropertyGraph
}

func invalidDefinition(offset int, format string, args ...any) error {
	return invalid("InvalidObjectDefinition", offset, format, args...)
}

func (d *definition) element(alias string) *store.ElementTable {
	if at := slices.IndexFunc(d.JoinIndex.Elements, func(e *store.ElementTable) bool { return e.Alias == alias }); at >= 0 {
		return d.JoinIndex.Elements[at]
	}
	return nil
}

func (d *definition) elementTable(written *sqlast.ElementTable, kind datum.Kind) {
	table := d.Table(written.Table)
	e := &store.ElementTable{Alias: written.Alias.Text, Kind: kind, Table: table.Name, Key: columnNames(table, written.Key)}
	if d.element(e.Alias) != nil {
		panic(invalid("DuplicateAlias", written.Alias.Offset, `alias "%s" used more than once as element table; give one another with AS`, e.Alias))
	}
	if e.Key == nil {
		e.Key = table.PrimaryKey()
	}
	for side := 0; kind == datum.KindEdge && side < len(e.Ends); side++ {
		end := d.end(table, &written.Ends[side])
		end.Equalities = equalities(d.Catalog.Table(end.Vertices.Table), end.Referenced)
		e.Ends[side] = end
		if end.Vertices.Key == nil {
			end.Vertices.Key = end.Referenced
		}
	}
	if e.Key == nil { // an element is its row, so nothing needs a key to be unique
		e.Key = slices.Concat(e.Ends[0].Columns, e.Ends[1].Columns)
	}
	d.JoinIndex.Elements = append(d.JoinIndex.Elements, e)
	for i := range written.Labels {
		d.label(e, table, &written.Labels[i])
	}
}

func columnNames(table *catalog.Table, written []ast.Name) (names []string) {
	for _, name := range written {
		names = append(names, ColumnOf(table, name).Name)
	}
	return names
}

func (d *definition) end(table *catalog.Table, written *sqlast.EdgeEnd) store.End {
	end, offset := store.End{Vertices: d.element(written.Vertices.Text)}, written.Vertices.Offset
	if end.Vertices == nil || end.Vertices.Kind != datum.KindVertex {
		panic(invalid("UndefinedObject", offset, `"%s" is not among the graph's vertex tables`, written.Vertices.Text))
	}
	parent := d.Catalog.Table(end.Vertices.Table)
	if written.Columns == nil {
		keys := slices.DeleteFunc(slices.Clone(table.ForeignKeys), func(k catalog.ForeignKey) bool { return k.Parent != parent.Name })
		if len(keys) != 1 {
			panic(invalidDefinition(offset, `table "%s" has %d foreign keys to "%s", not one; write KEY (columns) REFERENCES %s (columns)`,
				table.Name, len(keys), parent.Name, end.Vertices.Alias))
		}
		end.Columns, end.Referenced = keys[0].Columns, keys[0].ParentColumns
		return end
	}
	end.Columns, end.Referenced = columnNames(table, written.Columns), columnNames(parent, written.Referenced)
	if end.Referenced == nil {
		end.Referenced = end.Vertices.Key
	}
	if len(end.Referenced) == 0 {
		panic(invalidDefinition(offset, `table "%s" has no primary key; write REFERENCES %s (columns)`, parent.Name, end.Vertices.Alias))
	}
	if len(end.Columns) != len(end.Referenced) {
		panic(invalidDefinition(offset, "the key has %d columns, but refers to %d", len(end.Columns), len(end.Referenced)))
	}
	for i, name := range written.Columns {
		own, other := table.Column(name.Text).Type, parent.Column(end.Referenced[i]).Type
		if a, b := own.Kind, other.Kind; a != b && (!a.IsNumber() || !b.IsNumber()) && (!a.IsText() || !b.IsText()) {
			panic(mismatch("DatatypeMismatch", name.Offset, `column "%s" of type %s cannot refer to "%s" of type %s`, name.Text, own, end.Referenced[i], other))
		}
	}
	return end
}

func equalities(table *catalog.Table, columns []string) []*store.Equality {
	each := make([]*store.Equality, len(columns))
	for i, name := range columns {
		if sqltype.EqualityKey(table.Column(name).Type) != nil {
			each[i] = &store.Equality{Hash: sqltype.HashByLength, Order: sqltype.OrderByLength}
		}
	}
	return each
}

// propertiesOf spells out a label's properties.
func propertiesOf(table *catalog.Table, label *sqlast.ElementLabel) []sqlast.Property {
	properties, except := label.Properties, columnNames(table, label.Except)
	for _, c := range table.Columns {
		if label.AllColumns && !slices.Contains(except, c.Name) {
			value := sqlast.Stored{Expr: &sqlast.Column{At: ast.At(label.Name.Offset), Name: c.Name}, Text: catalog.Quote(c.Name)}
			properties = append(properties, sqlast.Property{Name: ast.Name{Offset: label.Name.Offset, Text: c.Name}, Value: value})
		}
	}
	return properties
}

func (d *definition) label(e *store.ElementTable, table *catalog.Table, written *sqlast.ElementLabel) {
	label := store.ElementLabel{Name: written.Name.Text}
	if e.Label(label.Name) != nil {
		panic(invalid("DuplicateObject", written.Name.Offset, `"%s" has the label "%s" twice`, e.Alias, label.Name))
	}
	for _, property := range propertiesOf(table, written) {
		if slices.Contains(label.Properties, property.Name.Text) {
			panic(invalid("DuplicateObject", property.Name.Offset, `label "%s" has the property "%s" twice`, label.Name, property.Name.Text))
		}
		label.Properties = append(label.Properties, property.Name.Text)
		d.property(e, table, property)
	}
	for _, other := range d.JoinIndex.Elements {
		if shared := other.Label(label.Name); shared != nil && !slices.Equal(slices.Sorted(slices.Values(shared.Properties)), slices.Sorted(slices.Values(label.Properties))) {
			panic(invalidDefinition(written.Name.Offset, `label "%s" has the properties %s for "%s", but %s for "%s"; they must have the same names`,
				label.Name, catalog.List(shared.Properties), other.Alias, catalog.List(label.Properties), e.Alias))
		}
	}
	e.Labels = append(e.Labels, label)
}

func (d *definition) property(e *store.ElementTable, table *catalog.Table, written sqlast.Property) {
	name, offset := written.Name.Text, written.Name.Offset
	program, value := d.overRow(table, e.Alias, written.Value.Expr)
	property, ruleName := store.ElementProperty{Name: name}, catalog.Quote(e.Alias)+"."+catalog.Quote(name)
	if value.Op == plan.Property && value.Args[0].Op == plan.Variable {
		property.Column = value.Name[len(columnPrefix):]
	}
	if t, isKnown := d.Types[name]; isKnown && t != value.of && (d.Restoring || t.IsDynamic() && value.of.IsDynamic()) {
		value.of = agtype // which holds the values of both
	} else if isKnown && t != value.of {
		panic(mismatch("DatatypeMismatch", offset, `property "%s" is of type %s here, but %s elsewhere in the graph; cast one, or give it another name`, name, value.of, t))
	}
	d.Types[name] = value.of
	if earlier := e.Property(name); earlier != nil {
		rule := d.Rules.Find(schema.Generated, ruleName)
		if *earlier != property || rule != nil && !same(plan.Exprs(rule.Value().Body.Steps[0])[0], value.Expr) {
			panic(invalidDefinition(offset, `"%s" gives the property "%s" two different expressions`, e.Alias, name))
		}
		return
	}
	e.Properties = append(e.Properties, property)
	if property.Column != "" {
		return
	}
	value.Walk(func(read *plan.Expr) {
		if read.Op == plan.Property && e.Property(read.Name) == nil {
			e.Properties = append(e.Properties, store.ElementProperty{Name: read.Name, Column: read.Name[len(columnPrefix):], Hidden: true})
		}
	})
	d.Rules = d.Rules.With(&schema.Rule{
		Declaration: schema.Declaration{Kind: schema.Generated, Name: ruleName, Entity: e.Kind, Label: e.Alias, Keys: []string{name}},
		Text:        written.Value.Text, Value: func() *plan.Statement { return program },
	})
}

// overRow binds a property's expression as a rule's program, which reads its columns as hidden properties.
func (d *definition) overRow(table *catalog.Table, alias string, written ast.Expr) (program *plan.Statement, value typed) {
	program = d.bind(func(b *binder) {
		b.begin("PROPERTIES", written.Offset())
		row := b.newRow(alias, written.Offset())
		b.statement.Inputs = []plan.Slot{row.Slot}
		b.scope.columns = columnsOf(table, table.Name, row)
		if mistyped := b.deferTypeError(func() { value = b.expr(written) }); mistyped != nil {
			value = b.raising(mistyped, written.Offset())
		}
		if value.of.Kind == sqltype.Unknown {
			value = b.cast(value, text, sqltype.Implicit)
		}
		value = unpadded(value)
		b.computedValue(value)
	})
	value.Walk(func(e *plan.Expr) {
		if e.Query != nil || e.Op == plan.Parameter || isVolatile(e) {
			panic(invalidDefinition(e.Offset, "a property's expression cannot have a subquery, a parameter, or a function that answers differently each time"))
		} else if e.Op == plan.Property {
			e.Name = columnPrefix + e.Name
		}
	})
	return program, value
}
