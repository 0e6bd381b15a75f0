package relink

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// likeWithLike returns the functions in an order that puts similar ones within gzip's reach of each other: the
// instances of each generic function, and small functions of one size. The rest stay with their packages.
func likeWithLike(bodies [][]byte, name func(n int) string) (order []int) {
	const small = 256
	type key struct {
		generic string
		size    int
	}
	keys := make([]key, len(bodies))
	for n, body := range bodies {
		order = append(order, n)
		if generic, _, isInstance := strings.Cut(name(n), "go.shape"); isInstance {
			keys[n] = key{generic, len(body)}
		} else if len(body) < small {
			keys[n].size = len(body)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(keys[a].generic, keys[b].generic), cmp.Compare(keys[a].size, keys[b].size))
	})
	return order
}

// reorder sorts the module's functions. Return addresses stay as they are, since they name a function by its place in the table.
func reorder(sections [][]byte, names map[int64]string) {
	imports, code, types := itemsIn(sections[importSection]), reader{sections[codeSection]}, reader{sections[functionSection]}
	bodies, typeOf := make([][]byte, code.unsigned()), make([]uint64, types.unsigned())
	for n := range bodies {
		bodies[n], typeOf[n] = code.sized(), types.unsigned()
	}
	order := likeWithLike(bodies, func(n int) string { return names[int64(imports+n)] })
	movedTo := make([]uint64, imports+len(order))
	for index := range imports {
		movedTo[index] = uint64(index)
	}
	for at, n := range order {
		movedTo[imports+n] = uint64(imports + at)
	}

	count := binary.AppendUvarint(nil, uint64(len(order)))
	sections[codeSection], sections[functionSection] = count, slices.Clone(count)
	for _, n := range order {
		f := decodeFunction(bodies[n])
		for at, i := range f.code {
			if i.op == opCall {
				f.code[at].value = int64(movedTo[i.value])
			}
		}
		sections[codeSection] = appendSized(sections[codeSection], f.encode())
		sections[functionSection] = binary.AppendUvarint(sections[functionSection], typeOf[n])
	}
	sections[exportSection] = moveExports(sections[exportSection], movedTo)
	sections[elementSection] = moveElements(sections[elementSection], movedTo)
}

func moveExports(section []byte, movedTo []uint64) []byte {
	const ofFunction = 0
	in := reader{section}
	out := binary.AppendUvarint(nil, in.unsigned())
	for len(in.rest) > 0 {
		name, kind, index := in.sized(), in.byte(), in.unsigned()
		if kind == ofFunction {
			index = movedTo[index]
		}
		out = binary.AppendUvarint(append(appendSized(out, name), kind), index)
	}
	return out
}

func moveElements(section []byte, movedTo []uint64) []byte {
	in := reader{section}
	if in.unsigned() != 1 || in.byte() != 0 || in.instruction().op != opI32Const || in.byte() != opEnd {
		panic("its table is not filled in one piece")
	}
	in.unsigned()
	out := slices.Clone(section[:len(section)-len(in.rest)])
	for len(in.rest) > 0 {
		out = binary.AppendUvarint(out, movedTo[in.unsigned()])
	}
	return out
}
