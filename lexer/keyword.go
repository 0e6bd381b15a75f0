package lexer

import "slices"

// Keyword is a word that the grammar knows. None is reserved: each may also be a name.
type Keyword uint8

// The keywords.
const (
	NoKeyword Keyword = iota
	All
	AllShortestPaths
	Analyze
	And
	Any
	As
	Asc
	Ascending
	Both
	By
	Call
	Case
	Collect
	Contains
	Count
	Create
	CSV
	Delete
	Desc
	Descending
	Detach
	Distinct
	Drop
	Else
	End
	Ends
	Exists
	Explain
	False
	FieldTerminator
	Filter
	Finish
	Foreach
	From
	Graph
	Graphs
	Headers
	If
	In
	Insert
	Is
	Leading
	Let
	Limit
	Load
	Match
	Merge
	Next
	NoDetach
	None
	Not
	Null
	Offset
	On
	Optional
	Or
	Order
	Reduce
	Remove
	Reset
	Return
	Set
	ShortestPath
	Show
	Single
	Skip
	Starts
	Then
	To
	Trailing
	True
	Typed
	Union
	Unwind
	Use
	When
	Where
	With
	Xor
	Yield

	KeywordCount
)

var keywordNames = [KeywordCount]string{
	All: "ALL", AllShortestPaths: "ALLSHORTESTPATHS", Analyze: "ANALYZE", And: "AND", Any: "ANY", As: "AS",
	Asc: "ASC", Ascending: "ASCENDING", Both: "BOTH", By: "BY", Call: "CALL", Case: "CASE", Collect: "COLLECT",
	Contains: "CONTAINS", Count: "COUNT", Create: "CREATE", CSV: "CSV", Delete: "DELETE", Desc: "DESC",
	Descending: "DESCENDING", Detach: "DETACH", Distinct: "DISTINCT", Drop: "DROP", Else: "ELSE", End: "END",
	Ends: "ENDS", Exists: "EXISTS", Explain: "EXPLAIN", False: "FALSE", FieldTerminator: "FIELDTERMINATOR",
	Filter: "FILTER", Finish: "FINISH", Foreach: "FOREACH", From: "FROM", Graph: "GRAPH", Graphs: "GRAPHS", Headers: "HEADERS",
	If: "IF", In: "IN", Insert: "INSERT", Is: "IS", Leading: "LEADING", Let: "LET", Limit: "LIMIT", Load: "LOAD",
	Match: "MATCH", Merge: "MERGE", Next: "NEXT", NoDetach: "NODETACH", None: "NONE", Not: "NOT", Null: "NULL",
	Offset: "OFFSET", On: "ON", Optional: "OPTIONAL", Or: "OR", Order: "ORDER", Reduce: "REDUCE",
	Remove: "REMOVE", Reset: "RESET", Return: "RETURN", Set: "SET", ShortestPath: "SHORTESTPATH", Show: "SHOW",
	Single: "SINGLE", Skip: "SKIP", Starts: "STARTS", Then: "THEN", To: "TO", Trailing: "TRAILING", True: "TRUE",
	Typed: "TYPED", Union: "UNION", Unwind: "UNWIND", Use: "USE", When: "WHEN", Where: "WHERE", With: "WITH",
	Xor: "XOR", Yield: "YIELD",
}

func (k Keyword) String() string { return keywordNames[k] }

// Keywords returns every keyword, in upper case and in alphabetical order.
func Keywords() []string { return slices.Clone(keywordNames[1:]) }

// keywordsByInitial lists the keywords that start with each letter.
var keywordsByInitial = func() (groups [26][]Keyword) {
	for k := NoKeyword + 1; k < KeywordCount; k++ {
		initial := keywordNames[k][0] - 'A'
		groups[initial] = append(groups[initial], k)
	}
	return groups
}()

// keywordOf returns the keyword that word spells in any letter case.
func keywordOf(word string) Keyword {
	const caseBit = 'a' - 'A'
	initial := word[0]&^caseBit - 'A'
	if len(word) < 2 || int(initial) >= len(keywordsByInitial) {
		return NoKeyword
	}
candidates:
	for _, k := range keywordsByInitial[initial] {
		name := keywordNames[k]
		if len(name) != len(word) {
			continue
		}
		for i := 1; i < len(name); i++ {
			if word[i]&^caseBit != name[i] {
				continue candidates
			}
		}
		return k
	}
	return NoKeyword
}
