package regex

import (
	"slices"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hashtable"
)

// dfa remembers the steps that a pattern's threads have taken together, so that taking one again is
// a look-up. It is built as the texts need it, and starts afresh when it is full.
type dfa struct {
	mem *ctx.Context
	// forget is called if mem is deleted.
	forget  func()
	pattern *Pattern // or nil, until it is opened
	// anywhere lets a match begin and end at any position.
	anywhere bool

	// columns has the column of each byte. ASCII characters that the pattern treats alike share one.
	columns [256]uint8
	width   int32
	// rows has a row for each state, which is a set of threads.
	rows    ctx.Vec[move]
	threads ctx.Vec[int32]
	states  hashtable.Table
	// wide has the moves on some characters beyond ASCII, each in the one place that its hash gives.
	wide      []wideMove
	decisions ctx.Vec[decision]
	// read counts the bytes since it last started afresh.
	read int
	stepper
}

// move is where a state goes on a character: the start of a row if it is positive, and a decision if it is below failed.
type move int32

const (
	unknown move = -iota
	matched
	failed
	firstDecision
)

// A row begins with these columns.
const (
	beyondASCII = iota // which is always unknown
	endOfText
	firstThread
	endOfThreads
	firstCharacter
)

type wideMove struct {
	from, to move
	char     rune
}

// decision is a move that depends on whether an assertion or a lookaround holds.
type decision struct {
	test     int32
	outcomes [2]move
}

const (
	// maxDFABytes counts what is in use, which doubling arrays may make twice as much.
	maxDFABytes = 256 << 10
	wideMoves   = 2048
	// A state that serves for fewer bytes than this does not repay its making.
	leastBytesPerState = 8
)

// open readies d for a pattern. Its context is a child of parent, and may be deleted with it at any time between two texts.
func (d *dfa) open(p *Pattern, anywhere bool, parent *ctx.Context) {
	if d.mem == nil {
		d.mem = parent.NewChild("regular expression", ctx.AllocSet, ctx.SmallSizes)
		d.forget = func() { *d = dfa{} }
		d.mem.OnReset(d.forget)
	}
	code := p.programs[forward].code
	d.stepper.open(d.mem, code)
	d.assignColumns(code)
	d.anywhere = anywhere
	d.restart()
	d.pattern = p
}

// close frees the tables, and keeps the context for the next pattern.
func (d *dfa) close() {
	if mem, forget := d.mem, d.forget; d.code != nil || d.pattern != nil {
		mem.ResetOnly()
		d.mem, d.forget = mem, forget
		mem.OnReset(forget)
	}
}

func (d *dfa) assignColumns(code []instruction) {
	var room [utf8.RuneSelf]asciiSet
	alike := append(room[:0], allASCII)
	for _, i := range code {
		for n := len(alike) - 1; i.kind == take && n >= 0; n-- {
			if inside := alike[n].and(i.node.chars.ascii); inside != alike[n] && inside != (asciiSet{}) {
				alike[n], alike = alike[n].and(inside.complement()), append(alike, inside)
			}
		}
	}
	for r := range rune(utf8.RuneSelf) {
		d.columns[r] = uint8(firstCharacter + slices.IndexFunc(alike, func(set asciiSet) bool { return set.has(r) }))
	}
	d.width = int32(firstCharacter + len(alike))
}

// start is the state before the first character. No row begins at zero.
const start move = 1

func (d *dfa) restart() {
	d.rows.Truncate(0)
	d.threads.Truncate(0)
	d.decisions.Truncate(0)
	d.states.Clear()
	clear(d.wide)
	d.read = 0
	d.rows.Append(d.mem, unknown)
	d.stateOf([]int32{0})
}

func (d *dfa) isFull() bool {
	return 4*(d.rows.Len()+d.threads.Len())+ctx.SizeOf[decision]()*d.decisions.Len() > maxDFABytes
}

func (d *dfa) threadsOf(state move) []int32 {
	row := d.rows.Items()[state:]
	return d.threads.Items()[row[firstThread]:row[endOfThreads]]
}

// stateOf finds or makes the state of some threads, which are in order.
func (d *dfa) stateOf(threads []int32) move {
	var hash uint32
	for _, pc := range threads {
		hash = datum.HashInt(int64(hash)<<32 | int64(pc))
	}
	for item, at := d.states.Next(hash, d.states.Start(hash)); item >= 0; item, at = d.states.Next(hash, at) {
		if slices.Equal(d.threadsOf(move(item)), threads) {
			return move(item)
		}
	}
	state, first := d.rows.Len(), d.threads.Len()
	copy(d.threads.Extend(d.mem, len(threads)), threads)
	row := d.rows.Extend(d.mem, int(d.width))
	clear(row)
	row[firstThread], row[endOfThreads] = move(first), move(d.threads.Len())
	d.states.Insert(d.mem, hash, state)
	return move(state)
}

// run gives matched or failed, or unknown if the pattern has too many states for a DFA to pay.
func (d *dfa) run(m *Matcher) move {
	const bytesPerStep = 4
	text, state := m.text, start
	for at := 0; state > 0; {
		from, rows := at, d.rows.Items()
		for part := text[:min(len(text), at+stepsPerSpend)]; at < len(part); at++ {
			next := rows[state+move(d.columns[part[at]])]
			if next <= 0 {
				break
			}
			state = next
		}
		r, size := rune(-1), 0
		switch {
		case at == len(text):
			state = d.follow(m, state, rows[state+endOfText], r, at)
		case text[at] < utf8.RuneSelf:
			size, state = 1, d.follow(m, state, rows[state+move(d.columns[text[at]])], rune(text[at]), at)
		default:
			r, size = utf8.DecodeRuneInString(text[at:])
			state = d.follow(m, state, *d.cell(state, r), r, at)
		}
		at += size
		d.read += at - from
		m.owe(1 + (at-from)/bytesPerStep)
	}
	return state
}

// cell is where a state keeps its move on a character, or on -1 for the end.
func (d *dfa) cell(state move, r rune) *move {
	switch {
	case r < 0:
		return &d.rows.Items()[state+endOfText]
	case r < utf8.RuneSelf:
		return &d.rows.Items()[state+move(d.columns[r])]
	case d.wide == nil:
		d.wide = ctx.MakeZero[wideMove](d.mem, wideMoves)
	}
	known := &d.wide[(uint32(state)*0x9E3779B1>>16+uint32(r))%wideMoves]
	if known.from != state || known.char != r {
		*known = wideMove{from: state, char: r}
	}
	return &known.to
}

// follow takes a move's decisions at a position, and works out what is still unknown.
func (d *dfa) follow(m *Matcher, state, next move, r rune, at int) move {
	for next <= firstDecision {
		choice := &d.decisions.Items()[firstDecision-next]
		next = choice.outcomes[m.outcome(&d.code[choice.test], at)]
		m.owed++
	}
	if next != unknown {
		return next
	}
	return d.learn(m, state, r, at)
}

func (d *dfa) learn(m *Matcher, state move, r rune, at int) move {
	s := d.step(m, d.threadsOf(state), r, at, d.anywhere)
	wasFull := d.isFull()
	if wasFull {
		if d.read < leastBytesPerState*d.rows.Len()/int(d.width) {
			return unknown
		}
		d.restart()
	}
	next := failed
	switch {
	case s.hasMatched:
		next = matched
	case r >= 0 && (len(s.threads) > 0 || d.anywhere && !startsAnchored(d.code)):
		next = d.stateOf(s.threads)
	}
	if !wasFull {
		d.record(state, r, s.asked, next)
	}
	return next
}

// record keeps a move, behind a decision for each test that it depended on. A step asks
// its tests in one order, so two steps from a state agree for as long as their answers do.
func (d *dfa) record(state move, r rune, asked []answer, next move) {
	d.decisions.Reserve(d.mem, len(asked))
	cell := d.cell(state, r)
	for _, a := range asked {
		if *cell == unknown {
			*cell = firstDecision - move(d.decisions.Len())
			d.decisions.Append(d.mem, decision{test: a.test})
		}
		cell = &d.decisions.Items()[firstDecision-*cell].outcomes[a.outcome]
	}
	*cell = next
}
