package sqlbinder

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// windowing gathers the window functions that one SELECT calls.
type windowing struct {
	named   []*sqlast.Window
	windows []*window
	// refusal, if set, is why none may be called just now.
	refusal string
}

// window is the calls that need their rows in one order. Its keys are those of the partition, and then of the order.
type window struct {
	keys        sortKeys
	partitioned int
	calls       []windowCall
}

// windowCall is a call whose frame has yet to get its offsets.
type windowCall struct {
	plan.WindowCall
	offsets [2]typed
}

// refusingWindows runs bind for a part of a SELECT that may call aggregates, but no window function.
func (b *binder) refusingWindows(refusal string, bind func()) {
	g := b.grouping
	outer := g.refusal
	g.refusal = refusal
	bind()
	g.refusal = outer
}

const nestedWindows = "window function calls cannot be nested"

func isWindowFunction(name string) bool { return slices.Contains(plan.WindowNames[:], name) }

// windowFunction binds a call with OVER, or one that needs it, and returns a read of its result.
func (b *binder) windowFunction(written *sqlast.Call) typed {
	name, offset := written.Name, written.Offset()
	switch g := b.grouping; {
	case written.Over == nil:
		panic(invalid("WrongObjectType", offset, "window function %s requires an OVER clause", name))
	case g == nil && b.place == withinAggregate:
		panic(invalid("GroupingError", offset, "aggregate function calls cannot contain window function calls"))
	case g == nil:
		panic(invalid("WindowingError", offset, "window functions are not allowed in %s", cmp.Or(b.place, b.origin.Clause.Keyword)))
	case g.refusal != "":
		panic(invalid("WindowingError", offset, "%s", g.refusal))
	case strings.HasPrefix(name, "percentile_"):
		panic(unsupported(offset, "OVER is not supported for ordered-set aggregate %s", name))
	case written.Distinct:
		panic(unsupported(offset, "DISTINCT is not implemented for window functions"))
	case written.OrderBy != nil:
		panic(unsupported(offset, "aggregate ORDER BY is not implemented for window functions"))
	case isAggregate(name):
		return b.aggregate(written)
	case !isWindowFunction(name):
		b.requireKnown(name, offset)
		panic(invalid("WrongObjectType", offset, "OVER specified, but %s is not a window function nor an aggregate function", name))
	case written.Filter != nil:
		panic(unsupported(offset, "FILTER is not implemented for non-aggregate window functions"))
	}
	var args []typed
	b.refusingWindows(nestedWindows, func() { args = b.exprs(written.Args) })
	c := plan.WindowCall{Kind: plan.WindowKind(slices.Index(plan.WindowNames[:], name))}
	args, t := b.windowArguments(c.Kind, offset, args)
	c.Args = exprsOf(args)
	c.HasFixedDistance = (c.Kind == plan.Lag || c.Kind == plan.Lead) && b.isFixed(args[1])
	return b.addWindowCall(written, c, t)
}

// isFixed reports whether a value is the same for all the rows of one run of the pipeline.
func (b *binder) isFixed(value typed) bool {
	return !anywhere(value.Expr, isVolatile) && !b.readsOwnRow(value)
}

func (b *binder) readsOwnRow(value typed) bool {
	return anywhere(value.Expr, func(e *plan.Expr) bool {
		return e.Op == plan.Variable && (b.inputs.Has(e.Slot) || b.grouping.isResult(e) ||
			slices.ContainsFunc(b.steps, func(step plan.Step) bool { return slices.Contains(step.Yields(), e.Slot) }))
	})
}

// windowArguments returns a window function's arguments, cast and with their defaults, and the type that it gives.
func (b *binder) windowArguments(kind plan.WindowKind, offset int, args []typed) ([]typed, sqltype.Type) {
	// count casts an argument that counts rows, if it will do for that.
	count := func(i int) bool {
		fits := sqltype.Needs(args[i].of, bigint) == sqltype.Implicit || args[i].of.IsDynamic()
		if fits {
			args[i] = b.cast(args[i], bigint, sqltype.Implicit)
		}
		return fits
	}
	switch n := len(args); {
	case kind <= plan.DenseRank && n == 0:
		return nil, bigint
	case kind <= plan.CumeDist && n == 0:
		return nil, sqltype.Double.Type()
	case kind == plan.Ntile && n == 1 && count(0):
		return args, sqltype.Integer.Type()
	case (kind == plan.Lag || kind == plan.Lead) && (n == 1 || (n == 2 || n == 3) && count(1)):
		args = append(args, []typed{b.literal(int64(1), offset), b.literal(nil, offset).as(args[0].of)}[n-1:]...)
		values := []typed{args[0], args[2]}
		t := b.unify(strings.ToUpper(plan.WindowNames[kind]), values)
		return []typed{values[0], args[1], values[1]}, t
	case (kind == plan.FirstValue || kind == plan.LastValue) && n == 1, kind == plan.NthValue && n == 2 && count(1):
		return args, args[0].of
	}
	panic(mismatch("UndefinedFunction", offset, "function %s does not exist", signature(plan.WindowNames[kind], args)))
}

// addWindowCall adds a call to its window, unless that has an equal one, and returns a read of the result.
func (b *binder) addWindowCall(written *sqlast.Call, planned plan.WindowCall, t sqltype.Type) typed {
	definition, c := resolveWindow(written.Over, b.grouping.named), windowCall{WindowCall: planned}
	var w *window
	b.refusingWindows("window functions are not allowed in window definitions", func() {
		w = b.windowFor(definition)
		b.bindFrame(&c, definition, w)
	})
	c.Offset = written.Offset()
	for _, other := range w.calls {
		if c.isSameAs(&other) {
			return typed{b.statement.Ref(other.Result, c.Offset), t}
		}
	}
	result := b.newVariable("", t, c.Offset)
	c.Result = result.Slot
	w.calls = append(w.calls, c)
	return result
}

func (c *windowCall) isSameAs(other *windowCall) bool {
	isSame := func(a, b *plan.Expr) bool { return a == b || a != nil && b != nil && same(a, b) }
	return c.Kind == other.Kind && c.Func == other.Func && c.Frame == other.Frame && slices.EqualFunc(c.Args, other.Args, isSame) &&
		isSame(c.offsets[0].Expr, other.offsets[0].Expr) && isSame(c.offsets[1].Expr, other.offsets[1].Expr)
}

// nameWindows takes a WINDOW clause. Each definition may build on those before it.
func (g *grouping) nameWindows(definitions []*sqlast.Window) {
	for _, definition := range definitions {
		name := definition.Name
		if slices.ContainsFunc(g.named, func(other *sqlast.Window) bool { return other.Name.Text == name.Text }) {
			panic(invalid("WindowingError", name.Offset, `window "%s" is already defined`, name.Text))
		}
		g.named = append(g.named, resolveWindow(definition, g.named))
	}
}

// resolveWindow returns a window with all that it takes from a named one.
func resolveWindow(written *sqlast.Window, named []*sqlast.Window) *sqlast.Window {
	name := written.Base
	if name.Text == "" {
		return written
	}
	at := slices.IndexFunc(named, func(w *sqlast.Window) bool { return w.Name.Text == name.Text })
	switch {
	case at < 0:
		panic(invalid("UndefinedObject", name.Offset, `window "%s" does not exist`, name.Text))
	case written.IsBase:
		return named[at]
	case written.PartitionBy != nil:
		panic(invalid("WindowingError", name.Offset, `cannot override PARTITION BY clause of window "%s"`, name.Text))
	case written.OrderBy != nil && named[at].OrderBy != nil:
		panic(invalid("WindowingError", name.Offset, `cannot override ORDER BY clause of window "%s"`, name.Text))
	case named[at].Frame != nil:
		panic(invalid("WindowingError", name.Offset, `cannot copy window "%s" because it has a frame clause`, name.Text))
	}
	resolved := *written
	resolved.PartitionBy, resolved.OrderBy = named[at].PartitionBy, slices.Concat(named[at].OrderBy, written.OrderBy)
	return &resolved
}

// windowFor returns the SELECT's window with a definition's keys, which it adds if there is none.
func (b *binder) windowFor(definition *sqlast.Window) *window {
	w := &window{partitioned: len(definition.PartitionBy)}
	for _, key := range definition.PartitionBy {
		w.keys.written = append(w.keys.written, sqlast.SortKey{Value: key})
	}
	w.keys.written = append(w.keys.written, definition.OrderBy...)
	for _, key := range w.keys.written {
		w.keys.columns = append(w.keys.columns, column{typed: b.expr(key.Value)})
	}
	g := b.grouping
	for _, other := range g.windows {
		if other.partitioned == w.partitioned && len(other.keys.columns) == len(w.keys.columns) && other.keys.startsWith(w.keys) {
			return other
		}
	}
	g.windows = append(g.windows, w)
	return w
}

// startsWith reports whether rows in this order are also in another.
func (k sortKeys) startsWith(other sortKeys) bool {
	for i, key := range other.written {
		if i >= len(k.written) || key.Descending != k.written[i].Descending || key.NullsFirst != k.written[i].NullsFirst ||
			!same(other.columns[i].Expr, k.columns[i].Expr) {
			return false
		}
	}
	return true
}

// inputs returns all that the windows compute from their rows.
func (g *windowing) inputs() (values relation) {
	for _, w := range g.windows {
		values = append(values, w.keys.columns...)
		for _, c := range w.calls {
			for _, arg := range c.Args {
				values = append(values, column{typed: typed{Expr: arg}})
			}
		}
	}
	return values
}

func (g *windowing) isWindowResult(e *plan.Expr) bool {
	return e.Op == plan.Variable && slices.ContainsFunc(g.windows, func(w *window) bool {
		return slices.ContainsFunc(w.calls, func(c windowCall) bool { return c.Result == e.Slot })
	})
}

// emitWindows emits a Window for each order, with a Sort unless the rows are in that order already. It returns the order that they are left in.
func (b *binder) emitWindows(g *grouping) (sorted sortKeys) {
	origin := b.origin
	if g.hasSet && g.windows != nil {
		panic(misplacedSet(origin.Clause.Offset))
	}
	slices.SortStableFunc(g.windows, func(a, b *window) int { return len(b.keys.columns) - len(a.keys.columns) })
	for _, w := range g.windows {
		b.begin("WINDOW", w.calls[0].Offset)
		keys := b.computed(w.keys.columns)
		if !sorted.startsWith(w.keys) {
			b.sort(sortKeys{columns: keys, written: w.keys.written})
			sorted = w.keys
		}
		peers := b.computed(keys.each(equalityKey)).eachSlot()
		step := &plan.Window{Origin: b.origin, Partition: peers[:w.partitioned], Order: peers[w.partitioned:]}
		for _, c := range w.calls {
			b.placeBounds(&c, keys[w.partitioned:])
			step.Calls = append(step.Calls, c.WindowCall)
		}
		b.emit(step)
	}
	b.origin = origin
	return sorted
}

// rankRows emits a Window that numbers or ranks all the pipeline's rows, which are in some order.
func (b *binder) rankRows(kind plan.WindowKind, order []plan.Slot, offset int) typed {
	rank := b.newVariable(plan.WindowNames[kind], bigint, offset)
	b.emit(&plan.Window{Origin: b.origin, Order: order, Calls: []plan.WindowCall{{Kind: kind, Result: rank.Slot, Offset: offset}}})
	return rank
}
