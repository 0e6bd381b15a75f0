//go:build !js

// Package charset turns text in any of the web's encodings into UTF-8.
package charset

import (
	"bytes"
	"fmt"
	"io"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"
)

// NewReader decodes text. Where the text is not valid in its encoding, what comes
// out is not valid UTF-8, so that whoever reads it can name the line.
func NewReader(text io.Reader, label string) (io.Reader, error) {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil, fmt.Errorf("there is no encoding %.40q; give one such as windows-1252, shift_jis or utf-16le", label)
	}
	genuine, _ := encoding.NewEncoder().Bytes(replacement) // most encodings have none
	return transform.NewReader(text, strict{encoding.NewDecoder(), genuine}), nil
}

var replacement = []byte("\uFFFD")

// strict spoils the replacement characters that a decoder has put in.
type strict struct {
	transform.Transformer
	genuine []byte // the replacement character in the source's encoding
}

func (s strict) Transform(decoded, source []byte, atEOF bool) (written, read int, err error) {
	written, read, err = s.Transformer.Transform(decoded, source, atEOF)
	found := bytes.Count(decoded[:written], replacement)
	if found > 0 && (len(s.genuine) == 0 || found > bytes.Count(source[:read], s.genuine)) {
		copy(decoded, bytes.ReplaceAll(decoded[:written], replacement, []byte("\xFF\xFF\xFF")))
	}
	return written, read, err
}
