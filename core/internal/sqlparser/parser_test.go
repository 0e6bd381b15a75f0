package sqlparser_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/sqlparser"
)

// FuzzParse requires a tree, or an error that points into the text. Any other panic fails it.
func FuzzParse(f *testing.F) {
	for _, text := range []string{
		`WITH a(n) AS (VALUES (1), (2.5)) SELECT DISTINCT ON (n) -n::text, "x""y".* FROM a LEFT JOIN (b CROSS JOIN f(1) g) USING (n) ORDER BY 1 NULLS FIRST LIMIT $1`,
		`((SELECT E'\x41''\n' || $q$;$q$) UNION ALL TABLE t) EXCEPT SELECT CASE x WHEN 1 THEN ARRAY[[1]] END /* a /* b */ */ -- c`,
		"SELECT count(*) FILTER (WHERE a NOT BETWEEN 1 AND 2), trim(BOTH 'x' FROM s), a->>'k' !~* ANY (b), interval '1' day FROM t GROUP BY 1 HAVING a IS NOT TRUE",
		"INSERT INTO t AS u (a) VALUES (DEFAULT) ON CONFLICT (a) DO UPDATE SET (a, b) = (1, 2) WHERE true RETURNING *",
		"CREATE TABLE t (a serial PRIMARY KEY, b numeric(4,1)[] DEFAULT 1 NOT NULL, c int GENERATED ALWAYS AS IDENTITY (START 2), FOREIGN KEY (a) REFERENCES u ON DELETE SET NULL)",
		"ALTER TABLE t ADD CONSTRAINT c CHECK (a > 0), DROP COLUMN IF EXISTS b CASCADE", "CREATE UNIQUE INDEX ON t (a DESC)",
		`GRANT SELECT (a), ALL PRIVILEGES ON TABLE t, u TO r, PUBLIC`, "REVOKE USAGE ON ALL SEQUENCES IN SCHEMA public FROM r CASCADE",
		"SELECT a NOT SIMILAR TO 'b' ESCAPE '#', substring(a SIMILAR 'b' ESCAPE '#')",
		"COPY t (a) FROM 'f' WITH (FORMAT csv, HEADER)", "PREPARE p(int) AS DELETE FROM t USING u WHERE a = $1", "EXPLAIN (ANALYZE) EXECUTE p(1)",
	} {
		require.Nil(f, fault.Catch(func() { sqlparser.Parse(text, nil) }), text)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if raised := fault.Catch(func() { require.NotNil(t, sqlparser.Parse(text, nil)) }); raised != nil {
			require.GreaterOrEqual(t, raised.Offset, 0, raised.Message)
			require.LessOrEqual(t, raised.Offset, len(text), raised.Message)
		}
	})
}
