package command

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/executor/transfer/importer"
)

// importedTables writes an import's rows through CREATE TABLE and COPY.
type importedTables struct{ *Context }

// sqlKinds has the type for a column of values of one kind. Any other is agtype.
var sqlKinds = map[datum.Kind]sqltype.Kind{
	datum.KindBool: sqltype.Boolean, datum.KindInt: sqltype.Bigint, datum.KindFloat: sqltype.Double, datum.KindNumeric: sqltype.Numeric,
	datum.KindString: sqltype.Text, datum.KindDate: sqltype.Date, datum.KindLocalTime: sqltype.Time,
	datum.KindLocalDateTime: sqltype.Timestamp, datum.KindDateTime: sqltype.TimestampTZ, datum.KindDuration: sqltype.Interval,
}

// Columns implements importer.Tables. SQL has its own spellings of times, intervals and JSON, so those come as text.
func (t importedTables) Columns(name string) (columns []importer.TableColumn) {
	table := t.State().Tables.Table(name)
	for i := 0; table != nil && i < len(table.Columns); i++ {
		c, kind := &table.Columns[i], datum.KindNull
		for k := datum.KindBool; k <= datum.KindDuration && c.Type.Kind != sqltype.Agtype; k++ {
			if c.Type.Kind.Values().Has(k) {
				kind = k
			}
		}
		isJSON := c.Type.Kind == sqltype.JSONB
		if kind == datum.KindLocalTime || kind == datum.KindDuration || isJSON {
			kind = datum.KindString
		}
		columns = append(columns, importer.TableColumn{Name: c.Name, Kind: kind, IsJSON: isJSON})
	}
	return columns
}

// Fill implements importer.Tables.
func (t importedTables) Fill(name string, columns []importer.TableColumn, rows func(add importer.AddRow)) {
	if t.State().Tables.Table(name) == nil {
		t.create(name, columns)
	}
	load := &sqlast.Copy{Write: sqlast.Write{Table: &sqlast.Table{Name: name}}, Rows: &function.Procedure{Name: "IMPORT"}}
	var targets []*catalog.Column
	for _, c := range columns {
		load.Columns, targets = append(load.Columns, ast.Name{Text: c.Name}), append(targets, t.State().Tables.Table(name).Column(c.Name))
		load.Rows.Columns = append(load.Rows.Columns, function.Param{Name: c.Name, Type: datum.TypeAny})
	}
	load.Rows.Run = func(env *function.Env, _ []datum.Value, emit func(...datum.Value) bool) {
		mark := env.Mem.Mark()
		rows(func(row []datum.Value) (at int, refused *fault.Error) {
			refused = fault.Catch(func() {
				for at = range row {
					row[at] = assigned(env, row[at], targets[at])
				}
			})
			if refused == nil {
				emit(row...)
			}
			env.Mem.Rewind(mark)
			return at, refused
		})
	}
	t.EnterTables()
	execute(t.Context, Bind(t.Context, &ast.Query{SQL: load}), t.Environment(), nil)
}

func (t importedTables) create(name string, columns []importer.TableColumn) {
	table := &sqlast.CreateTable{Name: ast.Name{Text: name}}
	for _, c := range columns {
		kind, isPlain := sqlKinds[c.Kind]
		if !isPlain {
			kind = sqltype.Agtype
		}
		table.Columns = append(table.Columns, sqlast.ColumnDefinition{Name: ast.Name{Text: c.Name}, Type: kind.Type()})
	}
	For(table).Run(t.Context)
}

func assigned(env *function.Env, value datum.Value, column *catalog.Column) datum.Value {
	if !value.IsNull() {
		return sqltype.Conversion{To: column.Type, How: sqltype.Assignment}.Apply(env, value)
	}
	if column.NotNull {
		panic(fault.New(fault.Constraint, "NotNullViolation", "the value is missing, and the column is NOT NULL"))
	}
	return value
}
