package formats

import (
	"archive/zip"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/ebbgraph/ebb/core/unpack"
)

func isWorkbook(f File) bool {
	archive, err := zip.NewReader(f, f.Size())
	return err == nil && slices.ContainsFunc(archive.File, func(part *zip.File) bool { return part.Name == "xl/workbook.xml" })
}

func convertWorkbook(f File, out io.Writer) error {
	book, err := openWorkbook(f)
	if err != nil {
		return err
	}
	defer book.Close()
	sheet, err := chooseSheet(book, f.Sheet)
	if err != nil {
		return err
	}
	cells, err := openSheet(book, sheet)
	if err != nil {
		return err
	}
	defer cells.close()
	return writeRows(cells, csv.NewWriter(out))
}

func openWorkbook(f File) (*excelize.File, error) {
	archive, err := zip.NewReader(f, f.Size())
	if err != nil {
		return nil, errors.New("it is no workbook, or is damaged, old or encrypted; save it as .xlsx with no password, or as CSV")
	}
	most := uint64(unpack.Limit(f.Size()))
	for _, part := range archive.File {
		if part.UncompressedSize64 > most {
			return nil, unpack.ErrTooLarge
		}
		most -= part.UncompressedSize64
	}
	return excelize.OpenReader(io.NewSectionReader(f, 0, f.Size()))
}

// chooseSheet takes the one that is named, or else the only one with anything in it.
func chooseSheet(book *excelize.File, wanted string) (string, error) {
	var filled []string
	for _, sheet := range book.GetSheetList() {
		if strings.EqualFold(sheet, wanted) {
			return sheet, nil
		}
		if !isEmpty(book, sheet) {
			filled = append(filled, sheet)
		}
	}
	switch {
	case wanted != "":
		return "", fmt.Errorf("it has no sheet %q; its sheets are %s", wanted, strings.Join(filled, ", "))
	case len(filled) == 0:
		return "", errors.New("it is empty")
	case len(filled) > 1:
		return "", fmt.Errorf("it has the sheets %s; choose one with the option sheet", strings.Join(filled, ", "))
	}
	return filled[0], nil
}

func isEmpty(book *excelize.File, sheet string) bool {
	rows, err := book.Rows(sheet)
	if err != nil {
		return true // a chart
	}
	defer rows.Close()
	for rows.Next() {
		if cells, err := rows.Columns(); err != nil || len(cells) > 0 {
			return false
		}
	}
	return true
}

// sheetReader reads a sheet twice in step: as stored, for every digit, and as shown, to tell dates and booleans from numbers.
type sheetReader struct {
	stored, shown *excelize.Rows
	from1904      bool
}

// dateMark is how a date is shown once markDates has run. No number is.
const dateMark = "date"

func openSheet(book *excelize.File, sheet string) (r sheetReader, err error) {
	properties, err := book.GetWorkbookProps()
	if err == nil {
		r.from1904 = properties.Date1904 != nil && *properties.Date1904
		err = markDates(book)
	}
	if err == nil {
		r.stored, err = book.Rows(sheet)
	}
	if err == nil {
		r.shown, err = book.Rows(sheet)
	}
	return r, err
}

func (r sheetReader) close() { _, _ = r.stored.Close(), r.shown.Close() } // they were only read

// markDates replaces the number formats, in memory: those of dates and times by dateMark, and the others by none.
func markDates(book *excelize.File) error {
	marked, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(`"` + dateMark + `"`)})
	if err != nil {
		return err
	}
	styles, codes := book.Styles.CellXfs.Xf, map[int]string{}
	for _, format := range book.Styles.NumFmts.NumFmt {
		codes[format.NumFmtID] = format.FormatCode
	}
	mark := styles[marked].NumFmtID
	for i := range styles {
		if id := styles[i].NumFmtID; id != nil && isDateFormat(*id, codes[*id]) {
			styles[i].NumFmtID = mark
		} else {
			styles[i].NumFmtID = new(-1)
		}
	}
	return nil
}

// literals are the parts of a number format that are not its codes.
var literals = regexp.MustCompile(`"[^"]*"|\[[^]]*]|[\\_*].|(?i:general)`)

// elapsed marks a format such as [h]:mm, which shows a length of time and may pass a day.
var elapsed = regexp.MustCompile(`(?i)\[(h+|m+|s+)]`)

func isDateFormat(id int, code string) bool {
	if code == "" {
		return 14 <= id && id <= 22 || 27 <= id && id <= 36 || id == 45 || id == 47 || 50 <= id && id <= 58
	}
	return !elapsed.MatchString(code) && strings.ContainsAny(literals.ReplaceAllString(code, ""), "ymdhsYMDHS")
}

// next returns io.EOF after the last row.
func (r sheetReader) next() ([]string, error) {
	if !r.stored.Next() || !r.shown.Next() {
		return nil, cmp.Or(r.stored.Error(), io.EOF)
	}
	cells, err := r.stored.Columns(excelize.Options{RawCellValue: true})
	shown, errShown := r.shown.Columns()
	for i := range min(len(cells), len(shown)) {
		cells[i] = r.text(strings.TrimSpace(cells[i]), shown[i])
	}
	return cells, errors.Join(err, errShown)
}

func (r sheetReader) text(stored, shown string) string {
	if shown == "TRUE" || shown == "FALSE" {
		return shown
	}
	if stored == shown {
		return stored
	}
	number, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return stored
	case strings.TrimPrefix(shown, "-") == dateMark:
		return r.dateText(number)
	case strings.ContainsAny(stored, ".Ee") && strings.TrimSpace(shown) != stored:
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return stored
}

// dateText writes a number of days in ISO 8601. Less than one is a time of day.
func (r sheetReader) dateText(days float64) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if r.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if 1 <= days && days < 60 { // Excel counts a 29 February 1900 as its day 60
		days++
	}
	moment := time.UnixMilli(epoch.UnixMilli() + int64(math.Round(days*24*60*60*1000))).UTC()
	if 0 <= days && days < 1 {
		return moment.Format("15:04:05.999")
	}
	return strings.TrimSuffix(moment.Format("2006-01-02T15:04:05.999"), "T00:00:00")
}

// writeRows pads the rows to the width of the first few, as a spreadsheet does when it saves CSV.
func writeRows(cells sheetReader, out *csv.Writer) error {
	const rowsForWidth = 100
	var held [][]string
	width := 0
	for read := 0; ; read++ {
		row, err := cells.next()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if err == nil {
			held = append(held, row)
		}
		if read < rowsForWidth && err == nil {
			width = max(width, len(row))
			continue
		}
		for _, row := range held {
			_ = out.Write(append(row, make([]string, max(0, width-len(row)))...)) // Error has it below
		}
		held = held[:0]
		if err != nil {
			out.Flush()
			return out.Error()
		}
	}
}
