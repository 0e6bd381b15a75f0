package csv

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

func TestSniffing(t *testing.T) {
	mem := newMemory(t)
	for text, want := range map[string]Dialect{
		"":                                     {Separator: ','},
		"a,b\n1,2":                             {Separator: ',', FirstLine: 1},
		"a;b\n1,5;2,5\n3,5;4,5":                {Separator: ';', FirstLine: 1},
		"a\tb, c\n1\t2, 3":                     {Separator: '\t', FirstLine: 1},
		"\"a,b\"|c\n\"1,2\"|3":                 {Separator: '|', FirstLine: 1},
		"a,b\nx;y;z,1\nx;y;z,2":                {Separator: ',', FirstLine: 1},
		"a, \"b, c\"\n1, 2":                    {Separator: ',', FirstLine: 1, SkipSpaces: true},
		"sep=:\na:b,c\n1:2,3":                  {Separator: ':', FirstLine: 2},
		"People\nid,name\n1,Ann":               {Separator: ',', FirstLine: 2},
		"\"Best\" films\r\n\r\nid;name\r\n1;A": {Separator: ';', FirstLine: 3},
		"People,,\n,,\nid,name,age\n1,Ann,3":   {Separator: ',', FirstLine: 3},
		"By,Ann\nOn,Monday\n\na,b,c\n1,2,3":    {Separator: ',', FirstLine: 4},
		"Staff, May 2024\na,b,c\n1,x,y":        {Separator: ',', FirstLine: 2},
		"Staff, May 2024\na,b\n1,x":            {Separator: ',', FirstLine: 2},
		"# made\n# by, and for\na,b,c\n1,x,y":  {Separator: ',', FirstLine: 3},
		"a, b\nx,y\nx,y":                       {Separator: ',', FirstLine: 1, SkipSpaces: true},
		"a,b\nx,y,z\nx,y,1":                    {Separator: ',', FirstLine: 1},
		"a,b\nx,y,z\nx,y,z":                    {Separator: ',', FirstLine: 1},
		",name\n0,Ann\n1,Bob":                  {Separator: ',', FirstLine: 1},
		",name\nx,Ann\ny,Bob":                  {Separator: ',', FirstLine: 1},
		"genres\nfolk|jazz\nrock|pop":          {Separator: ','},
		"genres\nfolk;jazz\nrock;pop":          {Separator: ','},
		"1,a|b|c\n2,d|e|f":                     {Separator: ',', FirstLine: 1},
		"Trees\nid|name\n1|Ash":                {Separator: '|', FirstLine: 2},
		"price\n1,5\n2,5":                      {Separator: ','},
		"name\nDoe, Jane\nRoe, Jim":            {Separator: ','},
		"name\nAnn\nBob|x\nCy\nDi":             {Separator: ','},
	} {
		assert.Equal(t, want, Sniff(mem, textOf(strings.NewReader(text), ""), Dialect{}), "%q", text)
	}
}

func TestRecoveringFromABadRecord(t *testing.T) {
	r := openWith(newMemory(t), strings.NewReader("a,\"b\"c\r\nd,e"), "data.csv", ',')
	require.NotNil(t, fault.Catch(func() { r.Next() }))
	flaw, recovered := r.Recover()
	require.True(t, recovered)
	assert.Equal(t, textfile.Flaw{Line: 1, Column: 2, Reason: flaw.Reason}, flaw)
	require.True(t, r.Next())
	text, _ := r.Field(0)
	assert.Equal(t, []any{"d", 2}, []any{text, r.Line()})
}
