package batch

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// HashRow hashes the values of one row.
func HashRow(columns []Vector, row int) (hash uint32) {
	for _, column := range columns {
		hash = CombineHash(hash, column[row])
	}
	return hash
}

// HashRows is HashRow for n rows.
func HashRows(scratch *Scratch, columns []Vector, n int) []uint32 {
	hashes := ctx.MakeZero[uint32](scratch.Context, n)
	for _, column := range columns {
		for row, value := range column[:n] {
			switch value.Kind() {
			case datum.KindInt, datum.KindVertex, datum.KindEdge:
				hashes[row] = hashes[row]*hashMultiplier + datum.HashInt(value.Int())
			case datum.KindString:
				hashes[row] = hashes[row]*hashMultiplier + datum.HashInt(datum.DigestString(value))
			default:
				hashes[row] = CombineHash(hashes[row], value)
			}
		}
	}
	return hashes
}

const hashMultiplier = 0x9E3779B1

// CombineHash adds a value to the hash of those before it.
func CombineHash(hash uint32, next datum.Value) uint32 { return hash*hashMultiplier + datum.Hash(next) }
