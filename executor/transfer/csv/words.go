package csv

// scanWords is scanRecord for a dialect in which any run of spaces and tabs separates
// the fields, and a line that starts with # or % is a comment.
func (r *Reader) scanWords() bool {
	for r.fields.Truncate(0); r.Len() == 0; {
		if !r.skipEmptyLines() {
			return false
		}
		if first := r.input.ByteAt(r.input.Start); first == '#' || first == '%' {
			r.input.SkipLine()
			r.line++
		} else if !r.scanLineOfWords() {
			return false
		}
	}
	return true
}

func (r *Reader) scanLineOfWords() bool {
	for at, from := r.input.Start, r.input.Start; ; {
		next, width := r.tokenAt(at)
		if next == tokenUnread {
			return false
		}
		if next != tokenText || r.input.ByteAt(at) == '\t' {
			if at > from {
				r.fields.Append(r.mem, field{from: uint32(from), length: uint32(at - from)})
			}
			from = at + width
		}
		if next == tokenLineBreak || next == tokenEndOfFile {
			r.endRecord(at, width, false)
			return true
		}
		at += width
	}
}
