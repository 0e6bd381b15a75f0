package bolt

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/ebbgraph/ebb/host/internal/service"
)

// version has the major number in its high byte.
type version uint16

// The versions at which something changes for us.
const (
	version44 version = 0x0404
	version50 version = 0x0500 // element ids, and datetimes in UTC
	version51 version = 0x0501 // LOGON
	version55 version = 0x0505 // withdrawn
	version56 version = 0x0506 // statuses in summaries
	version57 version = 0x0507 // statuses in failures
	version58 version = 0x0508 // the database in the answer to BEGIN and RUN
)

const magic = "\x60\x60\xb0\x17"

func (c *connection) shakeHands() error {
	var greeting [len(magic) + 4*4]byte
	if _, err := io.ReadFull(c.in, greeting[:len(magic)]); err != nil {
		return err
	}
	if string(greeting[:len(magic)]) != magic {
		return errors.New("the client does not speak Bolt")
	}
	if _, err := io.ReadFull(c.in, greeting[len(magic):]); err != nil {
		return err
	}
	c.version = choose(greeting[len(magic):])
	c.packer.hasElementIDs = c.version >= version50
	c.out.Write([]byte{0, 0, byte(c.version), byte(c.version >> 8)})
	if c.version == 0 {
		return errors.New("the client speaks no version that the server does")
	}
	return nil
}

// choose takes the first that will do, or returns 0. Each offer is a version, and how many minor versions below it are offered too.
func choose(offers []byte) version {
	for offer := range slices.Chunk(offers, 4) {
		below, highest, major := int(offer[1]), int(offer[2]), version(offer[3])
		for minor := highest; minor >= max(0, highest-below); minor-- {
			if v := major<<8 | version(minor); v == version44 || v >= version50 && v <= version58 && v != version55 {
				return v
			}
		}
	}
	return 0
}

// readMessage joins the chunks of one. It passes over the empty ones that keep a connection alive.
func readMessage(in io.Reader, limit int) (message []byte, err error) {
	var header [2]byte
	for {
		if _, err := io.ReadFull(in, header[:]); err != nil {
			return nil, err
		}
		size, before := int(binary.BigEndian.Uint16(header[:])), len(message)
		switch {
		case size == 0 && before > 0:
			return message, nil
		case before+size > limit:
			return nil, service.MessageTooLarge(limit)
		}
		message = slices.Grow(message, size)[:before+size]
		if _, err := io.ReadFull(in, message[before:]); err != nil {
			return nil, err
		}
	}
}

func writeMessage(out *bufio.Writer, message []byte) {
	for chunk := range slices.Chunk(message, math.MaxUint16) {
		out.WriteByte(byte(len(chunk) >> 8))
		out.WriteByte(byte(len(chunk)))
		out.Write(chunk)
	}
	out.WriteString("\x00\x00")
}
