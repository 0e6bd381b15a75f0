package transfer

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

const ordersModel = `(:Customer {name: Customer})-[:PLACED]->(o:Order {id: Order}),
	(o)-[:CONTAINS {quantity: Quantity, price: Price}]->(:Product {name: Product})`

// counts has, for each vertex of the models, how many were made and found, and then for each edge how many were made.
func counts(report harness.Result) (list []string) {
	for _, row := range events(report, "vertex") {
		detail := row[3].(map[string]any)
		list = append(list, fmt.Sprint(detail["made"], "+", detail["found"]))
	}
	for _, row := range events(report, "edge") {
		list = append(list, fmt.Sprint(row[3].(map[string]any)["made"]))
	}
	return list
}

// load imports twice, first as a preview, which must change nothing and foretell the counts and the notes.
func (s site) load(options string, params ...harness.Params) harness.Result {
	s.t.Helper()
	before := s.graph()
	preview := s.Query("IMPORT {preview: true, "+options+"}", params...)
	require.Equal(s.t, before, s.graph())
	report := s.Query("IMPORT {"+options+"}", params...)
	assert.Equal(s.t, counts(report), counts(preview), options)
	assert.Equal(s.t, events(report, "note"), events(preview, "note"), options)
	assert.Equal(s.t, events(report, "skipped"), events(preview, "skipped"), options)
	return report
}

func (s site) model(model string, more ...string) harness.Result {
	s.t.Helper()
	return s.load("files: 'f', model: $model"+append(more, "")[0], harness.Params{"model": model})
}

// links shows edges by their ends' names.
func (s site) links() []string {
	return s.lines("MATCH (a)-[r]->(b) RETURN a.name, type(r), properties(r), b.name")
}

func TestARowStandsForSeveralThings(t *testing.T) {
	s := open(t, files{"f": "Order,Customer,Product,Quantity,Price\n3,3,3,2,1.5\n3,3,4,1,2\n4,,3,5,1.5\n"})
	assert.Equal(t, []string{"1+0", "2+0", "2+0", "1", "3"}, counts(s.model(ordersModel)))
	assert.Equal(t, []string{
		`["Customer"] {"name": 3}`, `["Order"] {"id": 3}`, `["Order"] {"id": 4}`, `["Product"] {"name": 3}`, `["Product"] {"name": 4}`,
	}, s.vertices())
	assert.Equal(t, []string{`3 1 2.0 4`, `3 2 1.5 3`, `4 5 1.5 3`}, s.lines("MATCH (o:Order)-[c:CONTAINS]->(p:Product) RETURN o.id, c.quantity, c.price, p.name"))
	assert.Equal(t, []string{"0+1", "0+2", "0+2", "0", "3"}, counts(s.model(ordersModel)), "again")
}

func TestANewVertexHasNoKey(t *testing.T) {
	s := open(t, files{"f": "name,paid\nAnn,5\nAnn,5\nBob,\n"})
	report := s.model("(:P {name: name})-[:MADE]->NEW (:Payment {amount: paid})")
	assert.Equal(t, []string{"2+0", "3+0", "3"}, counts(report))
	assert.Equal(t, "(:P {name: name})-[:MADE]->NEW (:Payment {amount: paid})", events(report, "model")[0][3])
}

func TestAVertexIsCompletedAndNeverOverwritten(t *testing.T) {
	s := open(t, files{"f": "name,city,age\nAnn,,30\nAnn,Oslo,31\nBob,Rome,40\nAnn,Oslo,32\n"})
	s.script(`CREATE (:P {name: 'Bob', age: 40}); CREATE INDEX FOR (p:P) ON (p.city);
		CREATE TRIGGER log FOR (p:P) AFTER UPDATE EXECUTE { CREATE (:Log {of: p.name}) }`)
	report := s.model("(:P {name: name, city: city, age: age})")
	assert.Equal(t, []string{`"Ann" "Oslo" 30`, `"Bob" "Rome" 40`}, s.lines("MATCH (p:P) WHERE p.city > '' RETURN p.name, p.city, p.age"))
	assert.Equal(t, []string{`"Ann"`, `"Bob"`}, s.lines("MATCH (l:Log) RETURN l.of"))
	assert.Equal(t, [][]any{{"f", nil, nil, "a vertex with the label P keeps the age that it has, where a row gives another: on line 3, and 2 in all"}}, events(report, "note"))
}

func TestAModelObeysPolicies(t *testing.T) {
	s := open(t, files{"f": "id,note\n1,x\n"})
	s.script(`CREATE (:Doc {id: 1}); CREATE ROLE red; CREATE POLICY see FOR (d:Doc) ON SELECT USING (true); SET ROLE red`)
	assert.Contains(t, s.Fail("IMPORT {files: 'f', model: '(:Doc {id: id, note: note})'}").Message, "do not let the role red change this")
}

func TestARowMayReferToALaterOne(t *testing.T) {
	s := open(t, files{"f": "No,Name,Boss\n2,Bob,1\n3,Cy,1\n1,Ada,\n4,Di,4\n"})
	s.Query("CREATE CONSTRAINT FOR (p:P) REQUIRE p.name IS NOT NULL")
	report := s.model("(:P {no: Boss})<-[:UNDER]-(:P {no: No, name: Name})", ", createMissing: false")
	assert.Equal(t, []string{"0+2", "4+0", "3"}, counts(report))
	assert.Equal(t, []string{`"Bob" "UNDER" {} "Ada"`, `"Cy" "UNDER" {} "Ada"`, `"Di" "UNDER" {} "Di"`}, s.links())
}

func TestAModelMeetsTheOtherFiles(t *testing.T) {
	s := open(t, files{"n": "id,name\n1,Ann\n", "f": "who,verb,what\nAnn,LIKES,7\nAnn,LIKES,7\nAnn,SAW,x\n", "e": "source,target\n1,x\n"})
	s.load("nodes: {file: 'n', label: 'P:Q'}, edges: 'e', files: {file: 'f', model: '(:P {name: who})-[:$(verb)]->(:T {id: what})'}")
	assert.Equal(t, []string{`["P", "Q"] {"id": 1, "name": "Ann"}`, `["T"] {"id": "7"}`, `["T"] {"id": "x"}`}, s.vertices())
	assert.Equal(t, []string{`1 "EDGE" {} "x"`, `1 "LIKES" {} "7"`, `1 "SAW" {} "x"`}, s.edges())
}

func TestABadRowOfAModelIsLeftOutWhole(t *testing.T) {
	s := open(t, files{"f": "a,name,b,n:int\n1,Ann,2,5\n2,Bob,1,6\n3,Cy,1,x\n4,Di\n"})
	report := s.model("(:P {id: a, name: name})-[:T {n: n}]->(:P {id: b})", ", skipBadRows: true")
	assert.Len(t, events(report, "skipped"), 2)
	assert.Equal(t, []string{`"Ann" "T" {"n": 5} "Bob"`, `"Bob" "T" {"n": 6} "Ann"`}, s.links())
	assert.Len(t, s.vertices(), 2)
}

func TestModelsThatCannotBeFollowed(t *testing.T) {
	s := open(t, files{"f": "a,b\nx,y\n"})
	s.Query("CREATE (:Twin {k: 'x'}), (:Twin {k: 'x'})")
	for model, message := range map[string]string{
		"(:A {k: c})":                  `it has no column "c", which the option model names; its columns are a, b`,
		"(:A {k: a b})":                `has "b})" where it needs a comma or }, with backticks`,
		"(:A {k: a})-[:T]-(:B {k: b})": "the > that gives the edge its direction",
		"(:A {k: a})-[:T]->(b)":        "(b) needs a label or a key",
		"(a:A {k: a}), (a:B)":          "a has been described already",
		"(:A {k: a, k: b})":            `the property "k" twice`,
		"(:A {k: a})-[]->(:A {k: b})":  "the edge's type",
		"(:A {k: a}":                   "ends where it needs )",
		"(:Twin {k: a})":               `line 2, column 1 (a): several vertices with the label Twin have the k "x"`,
	} {
		assert.Contains(t, s.Fail("IMPORT {files: 'f', model: $model}", harness.Params{"model": model}).Message, message)
	}
	assert.Len(t, s.vertices(), 2)
}

func TestARowThatMakesItsOwnKeyAmbiguousCannotBeSkipped(t *testing.T) {
	s := open(t, files{"f": "a\nx\n"})
	failure := s.Fail("IMPORT {files: 'f', skipBadRows: true, model: 'NEW (:A {k: a})-[:T]->NEW (:A {k: a})-[:T]->(:A {k: a})'}")
	assert.Contains(t, failure.Message, `line 2, column 1 (a): several vertices with the label A have the k "x"`)
	assert.Empty(t, s.vertices())
}
