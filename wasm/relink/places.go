package relink

import (
	"cmp"
	"slices"
)

// The kinds of call, in the order in which they get their places.
const (
	exitCall = iota
	// After a nil pointer, the runtime reads nothing of the frame but its size.
	nilPointerCall
	otherCall
)

// callSite is the instruction that has a call's return address.
type callSite struct {
	address *instruction
	kind    int
	// resumes is the block at which the function goes on if the call unwinds the stack, or nil.
	resumes *basicBlock
}

// frame is what the runtime needs to know of a function that waits at a place.
type frame struct{ size, stackMap int }

// callSites lists the calls that push a return address.
func callSites(blocks []basicBlock, entry int, exits *exits) (sites []callSite) {
	for _, block := range blocks {
		code := block.code
		for at := range code {
			first := at - len(beforeAddress)
			if code[at].op != opI64Const || code[at].value>>placeBits != int64(entry) || first < 0 || !slices.Equal(code[first:at], beforeAddress) {
				continue
			}
			switch _, callee, isDirect := directCallAt(code[first:]); {
			case code[at+2] == startOfCall[0]: // a frame of eight bytes begins as a call does, but a call then follows its argument
			case isDirect && exits.names[callee] == nilPointer:
				sites = append(sites, callSite{address: &code[at], kind: nilPointerCall})
			case isDirect && exits.names[callee] != "":
				sites = append(sites, callSite{address: &code[at], kind: exitCall})
			default:
				sites = append(sites, callSite{address: &code[at], kind: otherCall})
			}
		}
		if n := len(code); n >= 2 && code[n-2].op == opUnwindIf && code[n-1].op == opJump {
			sites[len(sites)-1].resumes = &blocks[code[n-1].value]
		}
	}
	slices.SortStableFunc(sites, func(a, b callSite) int { return cmp.Compare(a.kind, b.kind) })
	return sites
}

// renumber gives a function's calls the places 1, 2, 3…, and returns its symbol with tables to match. The
// compiler's places follow the lines of the source, and so have gaps. Calls that never return share a place
// if their frames are alike. Functions then differ in far fewer bytes, and so do their tables.
func renumber(blocks []basicBlock, s symbol, exits *exits) symbol {
	oldRecovery := s.recovery
	recovers := slices.IndexFunc(blocks, func(b basicBlock) bool { return slices.Contains(b.places, oldRecovery) })
	for number := range blocks {
		blocks[number].places = nil
	}
	frames := []frame{{}} // by place
	for _, site := range callSites(blocks, s.entry, exits) {
		old := int(site.address.value % (1 << placeBits))
		if old == 0 { // it asks for more stack, and then starts again
			continue
		}
		f := frame{s.stack.at(old), max(0, s.tables[stackMapAt].at(old-1))}
		place := 1 + slices.IndexFunc(frames[1:], func(other frame) bool {
			return site.kind == exitCall && other == f || site.kind == nilPointerCall && other.size == f.size
		})
		if site.kind == otherCall && oldRecovery != 0 && old == oldRecovery+1 {
			s.recovery, frames = len(frames), append(frames, f)
			blocks[recovers].places = append(blocks[recovers].places, s.recovery)
			oldRecovery = 0
		}
		if place == 0 {
			place, frames = len(frames), append(frames, f)
		}
		site.address.value += int64(place - old)
		if site.resumes != nil {
			site.resumes.places = append(site.resumes.places, place)
		}
	}
	if oldRecovery != 0 {
		panic("a function has no call where it goes on after a recovered panic")
	}
	s.stack, s.tables[stackMapAt] = frameTables(frames)
	return s
}

// frameTables returns the table of sizes, which the runtime reads at a return address, and that of stack maps,
// which it reads at the place before. With no table of those, it uses the first map.
func frameTables(frames []frame) (sizes, stackMaps steps) {
	var allSizes, allMaps []int
	for _, f := range frames {
		allSizes, allMaps = append(allSizes, f.size), append(allMaps, f.stackMap)
	}
	if slices.Max(allMaps) > 0 {
		stackMaps = newSteps(allMaps[1:])
	}
	return newSteps(allSizes), stackMaps
}
