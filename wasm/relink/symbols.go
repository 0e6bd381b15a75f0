package relink

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
)

// These follow pcHeader, moduledata and _func in Go's runtime package.
const (
	tableMagic  = "\xf1\xff\xff\xff\x00\x00\x01\x08"
	headerNames = 32

	// Words of moduledata. The first four begin slices.
	moduleNames, moduleSteps, moduleRecords, moduleList = 1, 10, 13, 16
	moduleBuckets, moduleData, moduleEnd                = 19, 43, 44

	funcEntry, funcName, funcArguments, funcRecovery = 0, 4, 8, 12
	funcStack, funcTables                            = 16, 28
	funcID, funcFlags, funcDataCount, funcSize       = 40, 41, 43, 44

	// Of a function's tables and data, only the first few are read other than by tracebacks.
	stackMapAt, inlinedAt, keptTables = 1, 2, 3
	inlineTree, keptData              = 3, 5
	noData                            = 1<<32 - 1

	listItemSize = 8
	recordSize   = funcSize + 4*(keptTables+keptData)
	// Each function has sixteen buckets of twenty bytes, and the runtime reads only the number that begins the first.
	bucketsSize = 16 * 20
)

// The runtime knows its own goroutines by their package, and parses a wrapper's name to report a nil receiver.
const runtimeName, otherName = "runtime.(*?).?\x00", "?.(*?).?\x00"

// symbolTable is what the runtime knows of each function, in the order of their code.
type symbolTable struct {
	image   []byte
	module  int
	symbols []symbol
}

// symbol leaves out what only a traceback reads: the name, files, lines, arguments and inlined calls.
type symbol struct {
	entry     int // the function's number in a return address
	isRuntime bool
	id, flags byte
	arguments int // their size
	// recovery is the place at which a recovered panic goes on, or zero.
	recovery int
	// stack gives the size of the frame at each place.
	stack  steps
	tables [keptTables]steps
	data   [keptData][]byte
}

func field(record []byte, at int) int { return int(binary.LittleEndian.Uint32(record[at:])) }
func setField(record []byte, at, value int) {
	binary.LittleEndian.PutUint32(record[at:], uint32(value))
}

func (t *symbolTable) word(n int) int { return field(t.image, t.module+8*n) }

func readSymbols(image []byte) (t *symbolTable, found bool) {
	header := bytes.Index(image, []byte(tableMagic))
	if header < 0 {
		return nil, false
	}
	names := header + field(image, header+headerNames)
	t = &symbolTable{image: image}
	t.module = bytes.Index(image, binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(header)), uint64(names)))
	if t.module < 0 || !slices.IsSorted([]int{names, t.word(moduleList), t.word(moduleData), t.word(moduleBuckets), t.word(moduleEnd)}) {
		return nil, false
	}
	records := make([][]byte, t.word(moduleList+1)-1)
	for n := range records {
		records[n] = image[t.word(moduleRecords)+field(image, t.word(moduleList)+listItemSize*n+4):]
		if field(records[n], funcEntry) != firstFunction+n {
			return nil, false
		}
	}
	data := t.cutData(records)
	for _, record := range records {
		t.symbols = append(t.symbols, t.readSymbol(record, data))
	}
	return t, true
}

func dataOffset(record []byte, i int) int {
	if i >= int(record[funcDataCount]) {
		return noData
	}
	return field(record, funcSize+4*(field(record, funcTables)+i))
}

// cutData returns each piece of the functions' data by its offset. A piece ends where the next begins.
func (t *symbolTable) cutData(records [][]byte) map[int][]byte {
	all, pieces := t.image[t.word(moduleData):t.word(moduleBuckets)], map[int][]byte{}
	for _, record := range records {
		for i := range int(record[funcDataCount]) {
			pieces[dataOffset(record, i)] = nil
		}
	}
	delete(pieces, noData)
	for _, offset := range slices.Backward(slices.Sorted(maps.Keys(pieces))) {
		all, pieces[offset] = all[:offset], slices.Clone(all[offset:])
	}
	return pieces
}

func (t *symbolTable) readSymbol(record []byte, data map[int][]byte) symbol {
	s := symbol{
		entry:     field(record, funcEntry),
		isRuntime: bytes.HasPrefix(t.image[t.word(moduleNames)+field(record, funcName):], []byte("runtime.")),
		id:        record[funcID], flags: record[funcFlags],
		arguments: field(record, funcArguments), recovery: field(record, funcRecovery),
		stack: t.stepsAt(field(record, funcStack)),
	}
	for i := stackMapAt; i < min(keptTables, field(record, funcTables)); i++ {
		s.tables[i] = t.stepsAt(field(record, funcSize+4*i))
	}
	for i := range keptData {
		s.data[i] = data[dataOffset(record, i)]
	}
	// recover counts frames, and must see those that are inlined in a wrapper.
	if s.id == 0 {
		s.tables[inlinedAt], s.data[inlineTree] = nil, nil
	}
	const inlinedName, inlinedLine, inlinedSize = 4, 12, 16
	for call := s.data[inlineTree]; len(call) >= inlinedSize; call = call[inlinedSize:] {
		setField(call, inlinedName, 0)
		setField(call, inlinedLine, 0)
	}
	return s
}

func (t *symbolTable) stepsAt(offset int) steps {
	if offset == 0 {
		return nil
	}
	return readSteps(t.image[t.word(moduleSteps)+offset:])
}

// pool holds pieces of data, each only once.
type pool struct {
	bytes   []byte
	offsets map[string]int
}

// add returns the piece's offset, or ifNone if it is nil.
func (p *pool) add(piece []byte, ifNone int) int {
	if piece == nil {
		return ifNone
	}
	if _, isKnown := p.offsets[string(piece)]; !isKnown {
		p.offsets[string(piece)], p.bytes = len(p.bytes), append(p.bytes, piece...)
	}
	return p.offsets[string(piece)]
}

// records returns the symbols as records of one size, and what those refer to. Pieces of one kind lie together.
func (t *symbolTable) records() (records, tables, data []byte) {
	records = make([]byte, recordSize*len(t.symbols))
	column := func(at int, value func(s *symbol) int) {
		for n := range t.symbols {
			setField(records, recordSize*n+at, value(&t.symbols[n]))
		}
	}
	for n, s := range t.symbols {
		record := records[recordSize*n:]
		setField(record, funcEntry, s.entry)
		if s.isRuntime {
			setField(record, funcName, len(otherName))
		}
		setField(record, funcArguments, s.arguments)
		setField(record, funcRecovery, s.recovery)
		setField(record, funcTables, keptTables)
		record[funcID], record[funcFlags], record[funcDataCount] = s.id, s.flags, keptData
	}
	tablePool, dataPool := &pool{[]byte{0}, map[string]int{}}, &pool{nil, map[string]int{}}
	column(funcStack, func(s *symbol) int { return tablePool.add(s.stack, 0) })
	for i := range keptTables {
		column(funcSize+4*i, func(s *symbol) int { return tablePool.add(s.tables[i], 0) })
	}
	for i := range keptData {
		column(funcSize+4*(keptTables+i), func(s *symbol) int { return dataPool.add(s.data[i], noData) })
	}
	return records, tablePool.bytes, dataPool.bytes
}

// write puts the symbols in place of the linker's. It returns the arrays with an item for each function, and the room that is left.
func (t *symbolTable) write() (arrays []array, spare room) {
	records, tables, data := t.records()
	count, buckets := len(t.symbols), t.word(moduleBuckets)
	list := slices.Clone(t.image[t.word(moduleList):][:listItemSize*(count+1)])
	spare = room{t.word(moduleNames), buckets}
	clear(t.image[spare.start:t.word(moduleEnd)])
	for n := range count {
		setField(list, listItemSize*n+4, len(list)+recordSize*n)
		setField(t.image, buckets+bucketsSize*n, n)
	}
	place := func(word int, content []byte) {
		spare.start = (spare.start + 7) &^ 7
		setField(t.image, t.module+8*word, spare.start)
		if word != moduleData {
			setField(t.image, t.module+8*(word+1), len(content))
			setField(t.image, t.module+8*(word+2), len(content))
		}
		spare.start += copy(t.image[spare.start:spare.start+len(content):spare.end], content)
	}
	place(moduleNames, []byte(otherName+runtimeName))
	place(moduleSteps, tables)
	place(moduleData, data)
	place(moduleRecords, slices.Concat(list, records))
	start := t.word(moduleRecords)
	setField(t.image, t.module+8*moduleList, start)
	return []array{
		{start, listItemSize, listItemSize, count},
		{start + len(list), recordSize, recordSize, count},
		{buckets, 4, bucketsSize, count},
	}, spare
}
