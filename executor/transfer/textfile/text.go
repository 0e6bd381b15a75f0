package textfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// Text is a file in UTF-8, into which the host has decoded it if need be.
type Text struct {
	io.ReaderAt
	Name string
	// Encoding is the one that it was saved in.
	Encoding string
	// Option names the way to give another.
	Option string
	// ConvertedFrom is the one of HostFormats that the host has made it of, if any.
	ConvertedFrom string
}

// HostFormats are those that a host turns into CSV or JSON Lines first.
var HostFormats = []string{"xlsx", "parquet", "graphml", "gexf", "gml"}

// Encoding is what a statement says of its file's encoding.
type Encoding struct {
	// Label is the web's name for it, or empty for UTF-8. A byte-order mark overrides it.
	Label string
	// Option names the way to give one, for errors.
	Option string
}

const utf8Label = "utf-8"

// Find opens a file that the host offers, by its bare name or a file: URL, until mem is reset.
// Every statement that reads a file opens it here. shown is a name for messages, or empty.
func Find(mem *ctx.Context, files hostio.Files, url, shown string, encoding Encoding) Text {
	name := fileName(url)
	t := Text{Name: cmp.Or(shown, name), Option: encoding.Option}
	notFound := "FileNotFound"
	if strings.Contains(name, "://") {
		notFound = "UnsupportedURL"
	}
	if files == nil {
		panic(t.failure(notFound, "this database was opened without files"))
	}
	file, err := files.Open(name)
	if err != nil {
		panic(t.failure(notFound, err))
	}
	mem.OnReset(func() { _ = file.Close() }) // it was only read
	t.ReaderAt = file
	start := t.Start()
	for _, format := range HostFormats {
		if mark := hostio.ConvertedMark(format); strings.HasPrefix(start, mark) {
			t.ReaderAt, t.Encoding, t.ConvertedFrom = io.NewSectionReader(file, int64(len(mark)), 1<<62), utf8Label, format
			return t
		}
	}
	t.refuseBinary(start)
	t.Encoding = cmp.Or(hostio.MarkedEncoding(start), strings.ToLower(encoding.Label), utf8Label)
	if t.Encoding == utf8Label {
		return t
	}
	decoded, err := files.Decode(file, t.Encoding)
	if err != nil {
		panic(t.failure("InvalidEncoding", err))
	}
	mem.OnReset(func() { _ = decoded.Close() })
	t.ReaderAt = decoded
	return t
}

// Start returns the file's first few bytes.
func (t Text) Start() string {
	var start [64]byte
	n, err := t.ReadAt(start[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		panic(t.failure("ReadFailed", err))
	}
	return string(start[:n])
}

// refuseBinary names what is no text. A database's file would show what policies hide,
// so this tests the bytes, and holds for copies and links, and in any encoding.
func (t Text) refuseBinary(start string) {
	if strings.HasPrefix(start, hostio.DatabaseSignature) {
		panic(t.failure("FileIsDatabase", "it is an Ebb database; open it, and export what you need"))
	}
	for _, kind := range [...][2]string{
		{"PK\x03\x04", "a workbook or an archive; unpack an archive, and " + ThroughHost},
		{"PAR1\x15", "Parquet; " + ThroughHost},
		{"\xD0\xCF\x11\xE0", "an old or encrypted Office file; save it as .xlsx or CSV"},
		{"\x1F\x8B", "compressed; unpack it first"},
		{"%PDF-", "a PDF, and no table"},
		{"SQLite format 3", "an SQLite database; export its tables as CSV"},
		{"\xFF\xFE\x00\x00", "in UTF-32; save it as UTF-8"},
	} {
		if strings.HasPrefix(start, kind[0]) {
			panic(t.failure("ReadFailed", "it is "+kind[1]))
		}
	}
}

// ThroughHost is the advice for a format that only a host's library reads.
const ThroughHost = "give the file itself to ebb import, db.import or the playground"

func (t Text) failure(code string, cause any) *fault.Error {
	return fault.New(fault.File, code, "cannot read %q: %v", t.Name, cause)
}

// Complaint says what is wrong with a byte that starts no character.
func (t Text) Complaint(b byte) string {
	if t.Encoding != utf8Label {
		return fmt.Sprintf("the text is not valid %s; name its encoding with %s", t.Encoding, t.Option)
	}
	return fmt.Sprintf("the byte 0x%02X is not valid UTF-8; save the file as UTF-8, or name its encoding, such as windows-1252, with %s", b, t.Option)
}
