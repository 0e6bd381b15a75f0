package lexer

// Spend hears of the work of reading a text, and may pause or panic. It may be nil.
type Spend func(units int)

// tokensPerSpend is so many that an ordinary statement is read without a pause.
const tokensPerSpend = 1 << 12

// Token notes that a pass over the text has reached its nth token.
func (s Spend) Token(n int) {
	if n%tokensPerSpend == 0 && s != nil {
		s(tokensPerSpend)
	}
}
