package regex

import "github.com/ebbgraph/ebb/executor/kernel"

// requiredText returns the longest text that every match must contain, or "". It leaves out
// what an automaton would reach within a few characters anyway, unless a match may begin anywhere.
func requiredText(root *node, anywhere bool) string {
	f := textFinder{isFar: anywhere}
	f.visit(root)
	// A single byte is in too many texts to be worth a pass of its own.
	if len(f.longest) < 2 {
		return ""
	}
	return string(f.longest)
}

type textFinder struct {
	longest, run []byte
	// isFar is whether any number of characters may have come before.
	isFar bool
}

func (f *textFinder) visit(n *node) {
	switch {
	case n.op == opChar && n.text != "" && f.isFar:
		f.run = append(f.run, n.text...)
		if len(f.run) > len(f.longest) {
			f.longest = f.run
		}
	case n.op == opSequence, n.op == opCapture:
		for _, child := range n.children {
			f.visit(child)
		}
	case n.op == opRepeat && n.min > 0:
		f.run = nil
		f.visit(n.children[0])
		fallthrough
	default:
		f.run = nil
		f.isFar = f.isFar || n.op == opRepeat && n.max == unbounded
	}
}

// lacksRequiredText rules out most texts more quickly than any automaton could read them.
func (m *Matcher) lacksRequiredText() bool {
	const bytesPerStep = 16
	if m.pattern.required == "" {
		return false
	}
	m.owe(len(m.text) / bytesPerStep)
	return !kernel.Contains(m.text, m.pattern.required)
}
