package wire

// The module has one import of its own,
//
//	ebb.host(op, handle i32, offset i64, buffer, length i32) i32
//
// so that a later module can ask for more without breaking an earlier host. It
// takes one of these operations, and answers with a count, a handle or a Host code.
const (
	// HostOpen opens for reading the file named in the buffer, and returns a handle.
	HostOpen = 1
	// HostRead fills the buffer from the offset, and returns how much it read: 0 at the end.
	HostRead = 2
	// HostClose closes a handle.
	HostClose = 3
	// HostLastError writes the cause of the last HostFailed to the buffer, and returns its length.
	HostLastError = 4
	// HostCreateTemp makes an empty temporary file, which goes away when it is closed
	// or the host dies, and returns a handle that can be read and written. The engine
	// has at most one open.
	HostCreateTemp = 5
	// HostWrite writes the whole buffer at the offset of a temporary file or a database's, and returns its length.
	HostWrite = 6
	// HostOpenDatabase takes a hostio.Purpose in place of a handle, and returns the handle
	// of the database's file for it, or HostUnsupported if there is none.
	HostOpenDatabase = 7
	// HostSize writes the size of a database's file to the buffer, as a little-endian u64.
	HostSize = 8
	// HostTruncate cuts a database's file off at the offset.
	HostTruncate = 9
	// HostSync returns when all that was written to a database's file is durable.
	HostSync = 10
	// HostDecode does what hostio.Files.Decode does, for the encoding named in the buffer, and returns a new handle.
	HostDecode = 11
	// HostHashPassword takes a password, which is as many bytes of the buffer as the offset says. It
	// writes the password's SCRAM-SHA-256 verifier to the buffer, and returns its length.
	HostHashPassword = 12
)

// The codes with which a host refuses.
const (
	HostFailed      = -1
	HostUnsupported = -2
	// HostPending answers HostSync as hostio.ErrPending does.
	HostPending = -3
)
