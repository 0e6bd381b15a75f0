package spill

import (
	"io"

	"github.com/ebbgraph/ebb/executor/hostio"
)

// extentBytes is a multiple of every page size, so that no page lies in two extents.
const extentBytes = 1 << 20

// Share lets any number of Spaces spill at once into one file of a host's, which is all that a
// browser can have ready. The file lasts while any of them uses it. A nil temp gives nil.
func Share(temp hostio.Temp) hostio.Temp {
	if temp == nil {
		return nil
	}
	return &sharedTemp{temp: temp}
}

type sharedTemp struct {
	temp   hostio.Temp
	file   hostio.TempFile
	users  int
	length int64   // in extents
	unused []int64 // extents
}

func (s *sharedTemp) Create() (hostio.TempFile, error) {
	if s.users == 0 {
		file, err := s.temp.Create()
		if err != nil {
			return nil, err
		}
		s.file = file
	}
	s.users++
	return &part{shared: s}, nil
}

func (s *sharedTemp) takeExtent() (extent int64) {
	if last := len(s.unused) - 1; last >= 0 {
		extent, s.unused = s.unused[last], s.unused[:last]
		return extent
	}
	s.length++
	return s.length - 1
}

// part is one Space's file. Each read and write lies within a page.
type part struct {
	shared  *sharedTemp
	extents []int64
}

func (p *part) locate(offset int64) int64 {
	return p.extents[offset/extentBytes]*extentBytes + offset%extentBytes
}

func (p *part) WriteAt(data []byte, offset int64) (int, error) {
	for offset/extentBytes >= int64(len(p.extents)) {
		p.extents = append(p.extents, p.shared.takeExtent())
	}
	return p.shared.file.WriteAt(data, p.locate(offset))
}

func (p *part) ReadAt(into []byte, offset int64) (int, error) {
	if offset/extentBytes >= int64(len(p.extents)) {
		return 0, io.EOF
	}
	return p.shared.file.ReadAt(into, p.locate(offset))
}

func (p *part) Close() error {
	s := p.shared
	s.users--
	if s.users > 0 {
		s.unused = append(s.unused, p.extents...)
		return nil
	}
	file := s.file
	*s = sharedTemp{temp: s.temp}
	return file.Close()
}
