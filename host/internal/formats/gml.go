package formats

import (
	"bufio"
	"errors"
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// gmlReader reads GML: keys, each with a number, a string in quotes, or more of them in brackets.
type gmlReader struct {
	graphWriter
	in       *bufio.Reader
	atLine   int
	hasGraph bool
}

const (
	deepestGML   = 64
	longestToken = 16 << 20
)

func convertGML(f File, out io.Writer) error {
	text, _, err := f.text()
	if err != nil {
		return err
	}
	r := &gmlReader{graphWriter: graphWriter{out: out}, in: bufio.NewReader(text), atLine: 1}
	if mark, _ := r.in.Peek(3); string(mark) == "\uFEFF" {
		_, _ = r.in.Discard(len(mark))
	}
	_, err = r.list(0, false)
	if err == nil && !r.hasGraph {
		return errors.New("it has no graph [ … ]")
	}
	return err
}

// list reads up to a closing bracket, or at depth 0 to the end. It writes out the nodes and edges of a graph.
func (r *gmlReader) list(depth int, isGraph bool) (members object, err error) {
	if depth > deepestGML {
		return members, r.failure("its lists are nested more than %d deep", deepestGML)
	}
	for {
		key, err := r.token()
		switch {
		case err != nil, key == "]" && depth > 0, key == "" && depth == 0:
			return members, err
		case key == "":
			return members, r.failure("the file ends before a closing bracket")
		case key[0] != '_' && (key[0]|0x20)-'a' >= 26:
			return members, r.failure("it is not GML, as %.40q stands where a key should", key)
		}
		value, err := r.value(key, depth, isGraph)
		if err != nil {
			return members, err
		}
		if depth > 1 {
			members.add(key, value)
		}
	}
}

func (r *gmlReader) value(key string, depth int, inGraph bool) (string, error) {
	line := r.atLine
	token, err := r.token()
	switch {
	case err != nil:
		return "", err
	case token == "[":
		isGraph := depth == 0 && key == "graph"
		r.hasGraph = r.hasGraph || isGraph
		members, err := r.list(depth+1, isGraph)
		if err == nil && inGraph && (key == "node" || key == "edge") {
			return "", r.write(gmlEntity(line, key == "edge", members))
		}
		return members.String(), err
	case strings.HasPrefix(token, `"`):
		return jsonString(html.UnescapeString(token[1:])), nil
	}
	if n, err := strconv.ParseInt(token, 10, 64); err == nil {
		return strconv.FormatInt(n, 10), nil
	}
	if f, err := strconv.ParseFloat(token, 64); err == nil {
		return jsonFloat(f), nil
	}
	if token == "" || token == "]" {
		return "", r.failure("the key %.40q has no value", key)
	}
	return jsonString(token), nil
}

func gmlEntity(line int, isEdge bool, members object) *entity {
	e := &entity{line: line, isEdge: isEdge, properties: members}
	first := func(key string) string { return append(members.values[key], "null")[0] }
	if !isEdge {
		e.head.add("id", first("id"))
		return e
	}
	e.head.add("start", first("source"))
	e.head.add("end", first("target"))
	e.properties.drop("source")
	e.properties.drop("target")
	return e
}

// token returns a bracket, a word, a string with its opening quote, or "" at the end.
func (r *gmlReader) token() (string, error) {
	var token []byte
	for inComment := false; len(token) <= longestToken; {
		b, err := r.in.ReadByte()
		inString := len(token) > 0 && token[0] == '"'
		switch isBreak := b <= ' ' || b == '[' || b == ']' || b == '"'; {
		case err != nil && !errors.Is(err, io.EOF):
			return "", err
		case err != nil && inString:
			return "", r.failure("a quote is never closed")
		case err != nil, inString && b == '"':
			return r.checked(token)
		case len(token) > 0 && !inString && isBreak:
			_ = r.in.UnreadByte() // one has just been read
			return r.checked(token)
		case inComment || b == '#' && len(token) == 0:
			inComment = b != '\n' && b != '\r'
		case !inString && (b == '[' || b == ']'):
			return string(b), nil
		case inString || b > ' ':
			token = append(token, b)
		}
		if b == '\n' {
			r.atLine++
		}
	}
	return "", r.failure("a value is longer than the limit of %d MB", longestToken>>20)
}

func (r *gmlReader) checked(token []byte) (string, error) {
	if !utf8.Valid(token) {
		return "", r.failure("the text is not valid in its encoding; %s", encodingAdvice)
	}
	return string(token), nil
}

func (r *gmlReader) failure(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", r.atLine, fmt.Sprintf(format, args...))
}
