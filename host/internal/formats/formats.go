// Package formats turns the files that the engine does not read into ones that it does: a workbook's
// sheet into CSV, and Parquet, GraphML, GEXF and GML into JSON Lines. site/engine/src/formats is its twin.
package formats

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/ebbgraph/ebb/core/charset"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// File is a file to convert, with the options of the import that bear on that.
type File struct {
	*io.SectionReader
	Name                    string
	Format, Encoding, Sheet string
}

var converters = map[string]func(File, io.Writer) error{
	"xlsx": convertWorkbook, "parquet": convertParquet, "graphml": convertGraphML, "gexf": convertGEXF, "gml": convertGML,
}

// Kind returns the file's format, or "" if it is one for the engine.
func (f File) Kind() string {
	start, extension := f.start(), strings.ToLower(strings.TrimPrefix(filepath.Ext(f.Name), "."))
	isXML := strings.HasPrefix(strings.TrimLeft(start, "\uFEFF \t\r\n"), "<")
	switch {
	case f.Format != "":
		extension = strings.ToLower(f.Format)
	case strings.HasPrefix(start, "PAR1\x15"):
		return "parquet"
	case extension == "xlsm", strings.HasPrefix(start, "PK\x03\x04") && extension != "ods" && isWorkbook(f):
		return "xlsx"
	case isXML && strings.Contains(start, "<graphml"):
		return "graphml"
	case isXML && strings.Contains(start, "<gexf"):
		return "gexf"
	}
	if converters[extension] == nil {
		return ""
	}
	return extension
}

// Convert writes a file of some Kind as the engine reads it.
func (f File) Convert(kind string, out io.Writer) (err error) {
	if _, err := io.WriteString(out, hostio.ConvertedMark(kind)); err != nil {
		return err
	}
	defer func() {
		if cause := recover(); cause != nil { // the libraries trust a file's offsets
			err = fmt.Errorf("it is damaged: %v", cause)
		}
	}()
	return converters[kind](f, out)
}

func (f File) start() string {
	start := make([]byte, 4<<10)
	n, _ := f.ReadAt(start, 0) // an error comes again in the reading proper
	return string(start[:n])
}

// text decodes the file by its byte-order mark or its option, and reports whether it has either.
func (f File) text() (text io.Reader, isDecoded bool, err error) {
	text = io.NewSectionReader(f, 0, f.Size())
	encoding := cmp.Or(hostio.MarkedEncoding(f.start()), f.Encoding)
	if encoding != "" {
		text, err = charset.NewReader(text, encoding)
	}
	return text, encoding != "", err
}

const encodingAdvice = "save the file as UTF-8, or name its encoding, such as windows-1252, with the option encoding"
