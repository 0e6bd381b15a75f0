package pipe

import (
	"io"

	"github.com/ebbgraph/ebb/core/tempfile"
	"github.com/ebbgraph/ebb/executor/hostio"
)

const spoolMemoryBytes = 4 << 20

// spool holds a reply's rows until the statement ends, because a reply is either
// the rows or an error. Past a few megabytes they go to a temporary file.
type spool struct {
	file    hostio.TempFile
	written int64
	recent  []byte
}

func (s *spool) add(row []byte) { s.recent = append(s.recent, row...) }

func (s *spool) makeRoom() (err error) {
	if len(s.recent) < spoolMemoryBytes {
		return nil
	}
	if s.file == nil {
		s.file, err = (tempfile.System{}).Create()
		if err != nil {
			return err
		}
	}
	count, err := s.file.WriteAt(s.recent, s.written)
	s.written, s.recent = s.written+int64(count), s.recent[:0]
	return err
}

func (s *spool) copyTo(out io.Writer) error {
	if s.file != nil {
		if _, err := io.Copy(out, io.NewSectionReader(s.file, 0, s.written)); err != nil {
			return err
		}
	}
	_, err := out.Write(s.recent)
	return err
}

func (s *spool) reset() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is needed any more
	}
	*s = spool{}
}
