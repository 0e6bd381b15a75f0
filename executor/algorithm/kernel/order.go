package kernel

import "math"

// Order returns the positions of some keys from the least to the greatest, and of equal ones in turn.
// It is a radix sort, which unlike a library's can reach checkpoints.
func (w *Work) Order(keys []uint64) []int32 {
	order := w.Identity(len(keys))
	var differing uint64
	isSorted := true
	for i := 1; i < len(keys); i++ {
		differing |= keys[i] ^ keys[0]
		isSorted = isSorted && keys[i-1] <= keys[i]
	}
	if isSorted {
		return order
	}
	mark := w.Mem.Mark()
	spare := w.Ints(len(keys))
	for shift := 0; shift < 64; shift += 8 {
		if byte(differing>>shift) == 0 {
			continue
		}
		var starts [257]int32
		for _, key := range keys {
			starts[int(byte(key>>shift))+1]++
		}
		runningSum(starts[:])
		for _, at := range order {
			digit := byte(keys[at] >> shift)
			spare[starts[digit]] = at
			starts[digit]++
		}
		copy(order, spare)
		w.Tick(2 * len(keys))
	}
	w.Mem.Rewind(mark)
	return order
}

// IntKey is the key by which Order sorts an integer.
func IntKey(i int64) uint64 { return uint64(i) ^ 1<<63 }

// FloatKey is the key by which Order sorts a float.
func FloatKey(f float64) uint64 {
	word := math.Float64bits(f)
	return word ^ (uint64(int64(word)>>63) | 1<<63)
}

func runningSum(counts []int32) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}
