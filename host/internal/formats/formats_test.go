package formats

import (
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// FuzzGraphs checks that whatever is converted is JSON. It goes round Convert, which would hide a panic.
func FuzzGraphs(f *testing.F) {
	f.Add(`graph [ # c` + "\n" + `node [ id 1 a "b&amp;" c [ d 1.5 d x ] ] edge [ source 1 target "1" ] ]`)
	f.Add(`<graphml><key id="k" attr.type="int"><default>1</default></key><node id="a"><data key="k">2</data><edge/></node></graphml>`)
	f.Add(`<gexf><attributes><attribute id="0"/></attributes><node><attvalue for="0" value="x"/><color r="1"/></node></gexf>`)
	beyondJSON := regexp.MustCompile(`NaN|Infinity`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, kind := range []string{"gml", "graphml", "gexf"} {
			var out strings.Builder
			if converters[kind](File{SectionReader: io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))}, &out) != nil {
				continue
			}
			for decoder := json.NewDecoder(strings.NewReader(beyondJSON.ReplaceAllString(out.String(), "0"))); decoder.More(); {
				var object map[string]json.RawMessage
				require.NoError(t, decoder.Decode(&object), out.String())
			}
		}
	})
}

func TestDateFormatsAreToldFromOthers(t *testing.T) {
	for code, isDate := range map[string]bool{
		"dd.mm.yyyy": true, "[$-409]mmm\\ d": true, "h:mm": true, "General": false, `0.0 "days"`: false, "[Red]0.00": false, `0\m`: false, "0.00E+00": false,
	} {
		assert.Equal(t, isDate, isDateFormat(200, code), code)
	}
}
