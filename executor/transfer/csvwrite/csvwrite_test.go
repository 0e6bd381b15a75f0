package csvwrite

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestField(t *testing.T) {
	for text, want := range map[string]string{
		"plain": "plain", "": `""`, "a,b": `"a,b"`, "a;b": `"a;b"`, `say "hi"`: `"say ""hi"""`,
		"-1.5": "-1.5", "+2e-3": "+2e-3", "-1e999": "-1e999", "Infinity": "Infinity", "NaN": "NaN",
		"-Infinity": "'-Infinity", "-1-1": "'-1-1", "-1_0": "'-1_0", "-0x1p2": "'-0x1p2", "-": "'-",
		"=1+1": "'=1+1", " \t@a": "\"' \t@a\"", "＝1": "'＝1",
	} {
		var got strings.Builder
		Field(func(part string) { got.WriteString(part) }, text)
		assert.Equal(t, want, got.String(), "%q", text)
	}
}
