package storage

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/spill"
	"github.com/ebbgraph/ebb/executor/store"
)

// Graphs is where a file's graphs go. They have no indexes yet.
type Graphs interface {
	// Graph returns the one with a name, which it makes if need be.
	Graph(name string) *store.Graph
	// DropGraph does nothing if there is none.
	DropGraph(name string)
}

// Loaded is what is left to do once the graphs are in.
type Loaded struct {
	Schema   []Definition
	Counters map[string]int64
	// Images are in ImageMem, which the caller deletes.
	Images   map[ImageName]*ctx.Vec[byte]
	ImageMem *ctx.Context
}

// ImageOf returns the last image that the file has under a definition's name, or nil.
func (l Loaded) ImageOf(d Definition) []byte {
	if image := l.Images[ImageName{d.Graph, d.Name}]; image != nil {
		return image.Items()
	}
	return nil
}

// Load replays the snapshot and the log. After a panic, the graphs must not be used.
func (f *File) Load(into Graphs, space *spill.Space, pace Pace) Loaded {
	mem := f.buffers()
	defer mem.Delete()
	l := loader{
		Loaded: Loaded{Counters: map[string]int64{}}, into: into, mem: mem, space: space, spend: pace.Spend,
		scratch: mem.NewChild("values", ctx.Bump, ctx.SmallSizes),
	}
	l.Images, l.ImageMem = map[ImageName]*ctx.Vec[byte]{}, f.mem.NewChild("images of indexes", ctx.AllocSet, ctx.SmallSizes)
	for i := range l.ids {
		l.ids[i], l.values[i] = ctx.Make[int64](mem, recordRows), ctx.Make[datum.Value](mem, recordRows)
	}
	frames := frameReader{file: f.file, size: f.end.offset, mem: mem}
	failure := fault.Catch(func() {
		frames.each(f.start, f.end.offset, l.frame)
		l.leaveGraph()
	})
	if failure != nil && failure.Class != fault.File && failure.Class != fault.Cancelled {
		failure = Damaged("in the frame at byte %d, %s", l.offset, failure.Message)
	}
	if failure != nil {
		panic(failure)
	}
	return l.Loaded
}

// loader writes through the store's own transactions, which free what a commit replaced.
type loader struct {
	recordReader
	Loaded
	into         Graphs
	mem, scratch *ctx.Context
	space        *spill.Space
	spend        func(units int)
	// former is the schema that tagRevision put aside, from where the last tagKeep ended.
	former []Definition
	image  *ctx.Vec[byte] // the last to be begun

	graphName string
	txn       *store.Txn
	// offset is the frame's, and txnAt that of the one in which txn began.
	offset, txnAt int64

	// These hold a block of a record, by position.
	ids    [3][]int64
	values [3][]datum.Value
}

// txnBytes is how many bytes of small commits share a transaction, since ending one is dear.
const txnBytes = 256 << 10

func (l *loader) frame(offset int64, records []byte, last bool) {
	l.offset, l.recordReader = offset, recordReader{data: records}
	for l.at < len(l.data) || l.left > 0 {
		l.record(l.begin())
	}
	l.spend(1 + len(records)/2)
	if last && offset-l.txnAt >= txnBytes {
		l.leaveGraph()
	}
}

func (l *loader) record(t tag) {
	switch t {
	case tagGraph:
		l.enterGraph(l.text())
	case tagDropGraph:
		l.leaveGraph()
		l.into.DropGraph(l.text())
	case tagSchema:
		l.former, l.Schema, l.Counters = nil, nil, map[string]int64{}
	case tagRevision:
		l.former, l.Schema = l.Schema, nil
	case tagKeep:
		first, count := l.int(), l.int()
		insist(first >= 0 && count > 0 && count <= int64(len(l.former))-first, "a kept definition is missing")
		l.Schema, l.former = append(l.Schema, l.former[first:first+count]...), l.former[first+count:]
	case tagDefinition:
		l.Schema = append(l.Schema, Definition{Graph: l.text(), Name: l.text(), Text: l.text()})
	case tagImage:
		l.beginImage()
	case tagImagePart:
		l.imagePart()
	case tagCounter:
		name := l.text()
		l.Counters[name] = l.int()
	default:
		insist(l.txn != nil, "a record belongs to no graph")
		l.recordInGraph(t)
	}
}

func (l *loader) enterGraph(name string) {
	if l.txn == nil || name != l.graphName {
		l.leaveGraph()
		l.graphName, l.txn, l.txnAt = name, l.into.Graph(name).BeginRestore(l.mem, l.space), l.offset
	}
}

func (l *loader) leaveGraph() {
	if l.txn != nil {
		insist(fault.Catch(l.txn.CheckNoneDangle) == nil, "a deleted vertex has edges")
		l.txn.Commit(nil)
		l.space.Close()
		l.txn = nil
	}
}

func (l *loader) recordInGraph(t tag) {
	switch t {
	case tagHome:
		l.home()
	case tagLastID:
		insist(l.txn.RestoreLastID(l.int()), "a last id is out of order")
	case tagVertices:
		for labels := l.labels(); l.left > 0; {
			insist(l.txn.RestoreVertices(l.someIDs(), labels, l.values[0]), "a vertex's id is out of order")
		}
	case tagLabels:
		for labels := l.labels(); l.left > 0; {
			insist(l.txn.RestoreLabels(l.someIDs(), labels), "labels belong to no vertex")
		}
	case tagEdges:
		for l.left > 0 {
			l.someEdges()
		}
	case tagProperty:
		for key := l.txn.Key(l.text()); l.left > 0; {
			l.someValues(key)
		}
	case tagDelete:
		for l.left > 0 {
			// A vertex that was relabelled and then deleted is listed twice.
			if entity := l.txn.Graph().FindAny(l.id(0)); !entity.IsNull() {
				l.txn.Delete(entity.Ref())
			}
		}
	default:
		panic(malformed("a record is of no known kind"))
	}
}

func (l *loader) home() {
	number, kindName, label := l.int(), l.text(), l.text()
	kinds := []datum.Kind{datum.KindVertex, datum.KindEdge, datum.KindNull}
	at := slices.IndexFunc(kinds, func(kind datum.Kind) bool { return kind.String() == kindName })
	insist(at >= 0, "a label's table is of no known kind")
	kind := kinds[at]
	if !l.txn.RestoreHome(int(number), kind, label) {
		// The rows that it had may have been deleted in this same transaction.
		l.leaveGraph()
		l.enterGraph(l.graphName)
		insist(l.txn.RestoreHome(int(number), kind, label), "a label's table is taken, or out of order")
	}
}

func (l *loader) someIDs() []int64 {
	ids := l.ids[0][:min(l.left, recordRows)]
	for i := range ids {
		ids[i] = l.id(0)
	}
	return ids
}

func (l *loader) someEdges() {
	n := 0
	for ; l.left > 0 && n < recordRows; n++ {
		l.ids[0][n], l.ids[1][n], l.ids[2][n] = l.id(0), l.id(1), l.id(2)
	}
	graph, starts, targets := l.txn.Graph(), l.values[1], l.values[2]
	insist(graph.FindEach(l.ids[1][:n], datum.TypeVertex, starts) && graph.FindEach(l.ids[2][:n], datum.TypeVertex, targets), "an edge lacks a vertex")
	insist(l.txn.RestoreEdges(l.ids[0][:n], starts, targets, l.values[0]), "an edge's id is out of order")
}

// someValues sets a block of a column at once.
func (l *loader) someValues(key store.Key) {
	ids, owners, values, n := l.ids[0], l.values[0], l.values[1], 0
	for ; l.left > 0 && n < recordRows; n++ {
		ids[n], values[n] = l.id(0), l.value(l.scratch)
	}
	insist(l.txn.Graph().FindEach(ids[:n], datum.TypeEntity, owners), "a property belongs to no entity")
	l.txn.InitProperty(owners[:n], key, values[:n])
	l.scratch.Rewind(ctx.Mark{})
}
