// Package engine tests the engine through the statement-and-result files in testdata.
// Each file runs on a fresh database, once for each of several batch sizes and once
// with the least work_mem. Every run must give the output that the file has, except
// that the last does not compare plans or work_mem's own value. A case looks like this:
//
//	# Comments, and then parameters if it has any.
//	params {"k": 1}
//	CREATE (n:V {k: $k})
//	RETURN n.k AS k, 'a' AS letter
//	----
//	k | letter
//	1 | "a"
//	(vertices_created 1, properties_set 1)
//
// A blank line ends it. A failure is written "error Class Code at LINE:COLUMN: message",
// less the place if it has none, and a statement with nothing to show is "ok". LOAD CSV
// reads from testdata/files.
//
// `go test ./tests/engine -update` rewrites the outputs; add `-run TestFiles/NAME$`
// for one file. Read the difference before you keep it.
package engine
