package lexer

// HoldsPassword reports whether a text may give a role's password, so that no error may quote it
// and no history keep it. It also goes for such a statement that has a mistake in it.
func HoldsPassword(text string) bool {
	o := opening{scanner: NewSQLScanner(text)}
	aboutRole := false
	for o.advance(); o.Kind != EOF; {
		switch {
		case o.accept("create alter"):
			aboutRole = o.accept("role user") && o.Kind != Equal
		case o.accept("password"):
			if aboutRole || o.Kind == String {
				return true
			}
		case aboutRole && o.Kind == String:
			return true
		default:
			aboutRole = aboutRole && o.Kind != Semicolon
			o.advance()
		}
	}
	return false
}
