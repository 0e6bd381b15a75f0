package hashtable

// Mix is the finalizer of SplitMix64: each bit of the result depends on every bit of h, and no two words give the same.
func Mix(h uint64) uint64 {
	h = (h ^ h>>30) * 0xBF58476D1CE4E5B9
	h = (h ^ h>>27) * 0x94D049BB133111EB
	return h ^ h>>31
}
