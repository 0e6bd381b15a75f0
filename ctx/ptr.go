package ctx

import "unsafe"

// Ptr is the address of context memory. 0 is nil.
type Ptr uint64

// The views below make their pointers by adding to nil. Unlike a conversion from
// uintptr, that satisfies vet and checkptr, and spares the compiler's nil checks.

// At views the T at p. Test p for nil, not the result.
func At[T any](p Ptr) *T { return (*T)(unsafe.Add(nil, p)) }

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

type stringHeader struct {
	data unsafe.Pointer
	len  int
}

// Slice views n items at p.
func Slice[T any](p Ptr, n int) []T {
	return *(*[]T)(unsafe.Pointer(&sliceHeader{unsafe.Add(nil, p), n, n}))
}

// String views n bytes at p.
func String(p Ptr, n int) string {
	return *(*string)(unsafe.Pointer(&stringHeader{unsafe.Add(nil, p), n}))
}

// StringView is laid out as a string is, but holds no Go pointer. A list of them in a
// context can be read as a []string.
type StringView struct {
	data uintptr
	len  int
}

// ViewString makes the StringView of n bytes at p.
func ViewString(p Ptr, n int) StringView { return StringView{uintptr(p), n} }

// AddressOf returns where a view of context memory starts.
func AddressOf[T any](s []T) Ptr { return Ptr(uintptr(unsafe.Pointer(unsafe.SliceData(s)))) }

// SizeOf returns the size of a T in bytes.
func SizeOf[T any]() int { return int(unsafe.Sizeof(*(*T)(nil))) }
