// Package jsonvalue reads JSON as the values of parameters. Unlike encoding/json by
// itself, it keeps integers apart from floats, and refuses text that it would alter.
package jsonvalue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Parse reads one JSON value as nil, bool, int64, float64, string, []any or map[string]any.
func Parse(text []byte) (any, error) {
	if !utf8.Valid(text) {
		return nil, errors.New("it is not valid UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	} else if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	}
	if len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return nil, errors.New("it is not valid JSON: more follows the first value")
	}
	if err := checkSurrogates(text); err != nil {
		return nil, err
	}
	return convertNumbers(value)
}

// checkSurrogates takes valid JSON, in which every backslash starts an escape.
func checkSurrogates(text []byte) error {
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 {
			return nil
		}
		text = text[at:]
		switch unit := escapedUnit(text); {
		case !utf16.IsSurrogate(unit):
			text = text[2:]
		case utf16.DecodeRune(unit, escapedUnit(text[6:])) == unicode.ReplacementChar:
			return fmt.Errorf("%s is half of a surrogate pair, not a character", text[:6])
		default:
			text = text[12:]
		}
	}
}

// escapedUnit reads a leading \uXXXX, and gives zero for anything else.
func escapedUnit(text []byte) rune {
	if !bytes.HasPrefix(text, []byte(`\u`)) {
		return 0
	}
	unit, _ := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(unit)
}

func convertNumbers(value any) (_ any, err error) {
	switch value := value.(type) {
	case json.Number:
		return convertNumber(string(value))
	case []any:
		for i, item := range value {
			value[i], err = convertNumbers(item)
			if err != nil {
				return nil, err
			}
		}
	case map[string]any:
		for key, item := range value {
			value[key], err = convertNumbers(item)
			if err != nil {
				return nil, err
			}
		}
	}
	return value, nil
}

func convertNumber(text string) (number any, err error) {
	kind := "integer"
	if strings.ContainsAny(text, ".eE") {
		kind = "float"
		number, err = strconv.ParseFloat(text, 64)
	} else {
		number, err = strconv.ParseInt(text, 10, 64)
	}
	if err != nil {
		return nil, fmt.Errorf("%.40s does not fit in a 64-bit %s", text, kind)
	}
	return number, nil
}
