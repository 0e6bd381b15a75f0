package lexer

import "strings"

// ReservedInSQL has the words that PostgreSQL takes for a name only in quotes, after AS or after a dot.
const ReservedInSQL = " all analyse analyze and any array as asc asymmetric both case cast check collate column constraint create cross" +
	" current_date current_role current_time current_timestamp current_user default deferrable desc distinct do else end" +
	" except false fetch for foreign from full grant group having ilike in initially inner intersect into is isnull join" +
	" lateral leading left like limit localtime localtimestamp natural not notnull null offset on only or order outer" +
	" overlaps placing primary references returning right select session_user similar some symmetric table tablesample" +
	" then to trailing true union unique user using variadic when where window with "

// quotedWords adds the further words that it writes in quotes, since they cannot stand everywhere.
const quotedWords = ReservedInSQL + " authorization between bigint binary bit boolean char character coalesce collation dec decimal exists extract float freeze" +
	" greatest grouping inout int integer interval json least national none nullif numeric out overlay position precision real row" +
	" setof smallint substring time timestamp treat trim values varchar verbose "

// NeedsQuotesInSQL reports whether PostgreSQL writes a name in double quotes.
func NeedsQuotesInSQL(name string) bool {
	word := " " + name + " "
	return name == "" || name[0] <= '9' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_0123456789") != "" ||
		strings.Contains(quotedWords, word)
}

// QuoteSQLName writes a name as PostgreSQL does.
func QuoteSQLName(name string) string {
	if NeedsQuotesInSQL(name) {
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return name
}
