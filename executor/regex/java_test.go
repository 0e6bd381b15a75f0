package regex

import (
	"bytes"
	"encoding/hex"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// The answers in testdata are Java's own, so that the tests need no Java.
var (
	java      = flag.String("java", "", "ask this `command`, which must be Java 17, and record its answers")
	generated = flag.Int("patterns", recordedPatterns, "with -java, generate this `many` patterns")
)

const (
	recordedPatterns = 3000
	answersFile      = "testdata/java_answers.txt"
)

type javaCase struct {
	pattern string
	texts   []string
}

// characters has one or more of every class, none of them newer than Java 17's Unicode.
var characters = strings.Split("aAbBkKmsSzZ019_ $+-]^&\\.\t\n\r\v\f\x00\x1c\x7f\u0085\u00a0ªµÿßéÉİıſ\u212aǅσςΣя中٣Ⅷ€—\u0301\u0903\u200d\u2003\u2028\u0378\ue000😀", "")

func writtenCases() (cases []javaCase) {
	classes := strings.Fields(`. \d \D \s \S \w \W \h \H \v \V \pL \PL [a-z&&[^aeiou]] [a-d[m-p]] [^a-d[m-p]] [^a-z&&[^k]] [[:alpha:]] []a] [^]a]
		[a-] [-a] [\d-z] [a-c-z] [+--] [a&] [\Q]^-\E] [\Qa\E-\Qc\E] [\w&&\D&&[^_]] [a-z&&k-m[s]] [à-ÿ] [α-ω] [^k] [K-S] [\x{1F600}] [\0101\cJ\e]
		k s i é ÿ µ σ ǅ İ ı ß \u00e9 \uD83D\uDE00 \x41 \0141 \$ .\b \b. .\B`)
	for name := range strings.FieldsSeq(`Lower Upper ASCII Alpha Digit Alnum Punct Graph Print Blank Cntrl XDigit Space L Lu Ll Lt LC LD L1 M Mn N Nl P Pd S Sc Z
		Zs C Cc Cf Co Cn all IsL IsLu IsLatin Isgreek IsHAN sc=Cyrillic script=Common gc=Nd IsAlphabetic IsLetter IsIdeographic IsLowercase IsUppercase
		IsTitlecase IsPunctuation IsControl IsWhite_Space IsWhiteSpace IsDigit IsHex_Digit IsJoin_Control IsNoncharacter_Code_Point IsAssigned IsWord
		IsAlpha IsAlnum IsPunct IsGraph IsPrint IsBlank IsLower javaLowerCase javaUpperCase javaTitleCase javaDigit javaDefined javaLetter javaLetterOrDigit
		javaAlphabetic javaIdeographic javaSpaceChar javaWhitespace javaISOControl alpha Greek Nothing`) {
		classes = append(classes, `\p{`+name+`}`)
	}
	for _, class := range classes {
		for _, flags := range []string{"", "(?i)", "(?iu)", "(?U)", "(?iU)"} {
			cases = append(cases, javaCase{flags + class, characters})
		}
	}
	lines := []string{"", "a", "\n", "a\n", "a\r\n", "a\n\n", "a\r", "a\u0085", "a\u2029", "a\nb", "a\rb", "a\r\nb", "a b", "ab", "a\u0301b", " \u0301b", "a#b"}
	for pattern := range strings.FieldsSeq(`^ $ ^$ a$ a.b a$\s* a\Z\s* a\z\s* a\s*^b a\s*^ a\r$\n a\r^\nb a$\s+b a\Rb a\R\nb a\R{2}b a\R?\nb a\R+b \Aa\G a.\bb .\b.b a#b a\#b a[#]b`) {
		for _, flags := range []string{"", "(?m)", "(?d)", "(?md)", "(?s)", "(?x)"} {
			cases = append(cases, javaCase{flags + pattern, lines})
		}
	}
	return cases
}

// generatedCase is mostly well formed. One in four gets a stray piece of syntax.
func generatedCase(seed int) javaCase {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	pick := func(choices string) string {
		fields := strings.Split(choices, " ")
		return strings.ReplaceAll(fields[random.IntN(len(fields))], "␣", " ")
	}
	var expression func(depth int) string
	expression = func(depth int) (text string) {
		for range 1 + random.IntN(3) {
			const quantifiers = "    * * + ? *? +? ?? {2} {0,2} {1,} *+ ++ ?+ {1,2}+"
			switch kind := random.IntN(10); {
			case kind < 2 && depth > 0:
				text += pick("( (?: (?i: (?s-i: (?x:") + expression(depth-1) + ")" + pick("   * + ? *? {0,2}")
			case kind == 2 && depth > 0:
				text += pick("(?= (?!") + expression(depth-1) + ")"
			case kind == 3:
				text += pick(`^ $ \b \B \Z | | | (?i) (?m) (?s) (?x) (?iu) (?-i) (?<=a) (?<!b|a.) (?<=^|\s)`)
			default:
				text += pick(`a a b A é . . \w \W \s \n ␣ [ab] [^a] [a-z&&[^b]] [\s[A]] \Qa.\E`) + pick(quantifiers)
			}
		}
		return text
	}
	c := javaCase{pattern: expression(3)}
	if random.IntN(4) == 0 {
		runes := []rune(c.pattern)
		at := random.IntN(len(runes) + 1)
		c.pattern = string(runes[:at]) + pick(`( ) [ ] { } * ? + \ - ^ && & , # \Q \E ␣ < 1`) + string(runes[at:])
	}
	for i := range 24 {
		text := ""
		for range i / 5 {
			text += pick("a a a b b A é É ␣ \n .")
		}
		c.texts = append(c.texts, text)
	}
	return c
}

func askJava(t *testing.T, cases []javaCase) []byte {
	var questions bytes.Buffer
	for _, c := range cases {
		questions.WriteString(hex.EncodeToString([]byte(c.pattern)))
		for _, text := range c.texts {
			questions.WriteString("," + hex.EncodeToString([]byte(text)))
		}
		questions.WriteByte('\n')
	}
	command := exec.CommandContext(t.Context(), *java, "testdata/Oracle.java")
	command.Stdin, command.Stderr = &questions, os.Stderr
	answers, err := command.Output()
	require.NoError(t, err)
	return answers
}

// mayRefuse has the words of the errors for what Java accepts and Ebb does not.
var mayRefuse = []string{"not supported", "nothing to repeat", "&& needs", "a lone &", "a group's name"}

func TestPatternsMeanWhatTheyDoInJava(t *testing.T) {
	cases := writtenCases()
	for seed := range *generated {
		cases = append(cases, generatedCase(seed))
	}
	recorded, err := os.ReadFile(answersFile)
	if *java != "" {
		recorded, err = askJava(t, cases), nil
	}
	if *java != "" && *generated == recordedPatterns {
		err = os.WriteFile(answersFile, recorded, 0o666)
	}
	require.NoError(t, err)
	answers := strings.Fields(string(recorded))
	require.Len(t, answers, len(cases))

	m, refused := newTester(t), 0
	for i, c := range cases {
		var pattern *Pattern
		failure := fault.Catch(func() { pattern = Compile(c.pattern, 0) })
		switch {
		case answers[i] == "lookbehind": // Ebb needs no bound on its length
		case answers[i] == "error":
			assert.NotNil(t, failure, "Java refuses %q", c.pattern)
		case failure != nil:
			assert.Regexp(t, strings.Join(mayRefuse, "|"), failure.Message, "Java takes %q", c.pattern)
			refused++
		default:
			var wrong []string
			for j, text := range c.texts {
				if got := m.start(pattern, text).MatchesWhole(); got != (answers[i][j] == '1') {
					wrong = append(wrong, fmt.Sprint(strconv.QuoteToASCII(text), " ", got))
				}
			}
			assert.Empty(t, wrong, "%q", c.pattern)
		}
	}
	t.Logf("%d patterns, of which Ebb alone refuses %d", len(cases), refused)
	assert.Less(t, refused, len(cases)/20)
}
