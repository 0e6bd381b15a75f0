package storage

import (
	"github.com/ebbgraph/ebb/ctx"
)

// Imaged is an index that a file keeps an image of, so that opening need not build it.
type Imaged interface {
	// IsImageDue reports whether the last image to be saved lags too far behind.
	IsImageDue() bool
	// WriteImage gives the image in parts, none larger than the buffer.
	WriteImage(buffer []byte, emit func(part []byte))
	ImageSaved()
}

// ImageName says which index an image is of.
type ImageName struct{ Graph, Index string }

const imagePartBytes = 16 << 10

// images writes those that are due, or for a snapshot, all.
func (e *encoder) images(contents *Contents, all bool) {
	from := e.written()
	for _, d := range contents.Schema {
		if d.Index == nil || !all && !d.Index.IsImageDue() {
			continue
		}
		e.begin(tagImage)
		e.text(d.Graph)
		e.text(d.Name)
		buffer := ctx.Make[byte](e.buffer.Mem, imagePartBytes)
		d.Index.WriteImage(buffer, func(part []byte) {
			e.begin(tagImagePart)
			e.text(ctx.String(ctx.AddressOf(part), len(part)))
			e.spend(1 + len(part)/4)
		})
		e.buffer.Mem.Free(ctx.AddressOf(buffer))
	}
	e.superseding += e.written() - from
}

// noteImagesSaved follows the writing of what encoder.images did.
func noteImagesSaved(contents *Contents, all bool) {
	for _, d := range contents.Schema {
		if d.Index != nil && (all || d.Index.IsImageDue()) {
			d.Index.ImageSaved()
		}
	}
}

func (l *loader) beginImage() {
	name := ImageName{l.text(), l.text()}
	if l.Images[name] == nil {
		l.Images[name] = new(ctx.Vec[byte])
	}
	l.image = l.Images[name]
	l.image.Truncate(0)
}

func (l *loader) imagePart() {
	insist(l.image != nil, "a part belongs to no image")
	part := l.bytes()
	copy(l.image.Extend(l.ImageMem, len(part)), part)
}
