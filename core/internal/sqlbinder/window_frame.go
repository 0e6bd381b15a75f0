package sqlbinder

import (
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/framing"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// bindFrame gives a call its window's frame, which unless written runs from the start of the partition to the last peer.
func (b *binder) bindFrame(c *windowCall, definition *sqlast.Window, w *window) {
	written := definition.Frame
	if written == nil {
		written = &sqlast.Frame{Bounds: [2]framing.Bound{framing.UnboundedPreceding, framing.CurrentRow}}
	}
	if written.Unit == framing.Groups && definition.OrderBy == nil {
		panic(invalid("WindowingError", definition.Offset(), "GROUPS mode requires an ORDER BY clause"))
	}
	c.Frame = plan.Frame{Unit: written.Unit, Exclude: written.Exclude}
	for i, offset := range written.Offsets {
		c.Frame.Bounds[i].Kind = written.Bounds[i]
		if offset == nil {
			continue
		}
		unit := framing.UnitWords[written.Unit]
		var value typed
		b.refusingAggregates("window "+unit, func() { value = b.expr(offset) })
		t := bigint
		switch {
		case b.readsOwnRow(value):
			panic(invalid("InvalidColumnReference", value.Offset, "argument of %s must not contain variables", unit))
		case written.Unit == framing.Range && len(definition.OrderBy) != 1:
			panic(invalid("WindowingError", definition.Offset(), "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column"))
		case written.Unit == framing.Range:
			t = rangeOffsetType(w.keys.columns[w.partitioned].of, value)
			c.Frame.Descending, c.Frame.NullsFirst = definition.OrderBy[0].Descending, definition.OrderBy[0].NullsFirst
		case sqltype.Needs(value.of, bigint) > sqltype.Assignment:
			panic(mismatch("DatatypeMismatch", value.Offset, "argument of %s must be type bigint, not type %s", unit, value.of.Kind))
		}
		check := sqlfunction.FrameOffset([...]string{"starting", "ending"}[i], written.Unit == framing.Range)
		c.offsets[i] = call(check, t, value.Offset, b.cast(value, t, sqltype.Assignment))
	}
}

// rangeOffsetType is the type of the distance between two keys.
func rangeOffsetType(key sqltype.Type, offset typed) (t sqltype.Type) {
	const refusal = "RANGE with offset PRECEDING/FOLLOWING is not supported for column type %s"
	switch k := key.Kind; {
	case key == agtype && offset.of.Kind != sqltype.Unknown:
		return offset.of
	case k.IsInteger():
		t = bigint
	case k == sqltype.Numeric:
		t = k.Type()
	case k.IsNumber(), key == agtype:
		t = sqltype.Double.Type()
	case k >= sqltype.Date && k <= sqltype.Interval:
		t = sqltype.Interval.Type()
	default:
		panic(unsupported(offset.Offset, refusal, key.Unsized()))
	}
	if sqltype.Needs(offset.of, t) != sqltype.Implicit {
		panic(unsupported(offset.Offset, refusal+" and offset type %s", key.Unsized(), offset.of.Unsized()))
	}
	return t
}

// placeBounds puts a call's offsets in its frame. Those of a RANGE become the keys that its bounds lie at, from the computed keys of the order.
func (b *binder) placeBounds(c *windowCall, order relation) {
	for i, offset := range c.offsets {
		bound := &c.Frame.Bounds[i]
		switch {
		case offset.Expr == nil || c.Kind < plan.FirstValue:
			continue
		case c.Frame.Unit != framing.Range:
			bound.Offset = offset.Expr
			continue
		}
		key, isUpwards, at := order[0].copy(), bound.Kind == framing.Following != c.Frame.Descending, offset.Offset
		switch key.of.Kind {
		case sqltype.Date:
			key = b.cast(key, sqltype.Timestamp.Type(), sqltype.Implicit)
		case sqltype.Time: // which would wrap round at midnight
			key = b.binary("-", at, key, b.cast(b.literal("00:00", at), sqltype.Time.Type(), sqltype.Implicit))
		default:
		}
		var limit typed
		switch {
		case key.of.Kind.IsNumber() || key.of == agtype:
			limit = call(&sqlfunction.RangeLimit, agtype, at, key.copy(), offset, b.literal(isUpwards, at))
		case isUpwards:
			limit = b.binary("+", at, key.copy(), offset)
		default:
			limit = b.binary("-", at, key.copy(), offset)
		}
		c.Frame.Key, bound.Offset = sortKey(key).Expr, sortKey(limit).Expr
	}
}
