package path

import "github.com/ebbgraph/ebb/ctx"

// queue is a binary heap of nodes, nearest first. A node that gets cheaper is pushed again.
type queue struct{ ctx.Vec[queued] }

type queued struct {
	distance float64
	place    int32
}

func (q *queue) push(mem *ctx.Context, item queued) {
	q.Append(mem, item)
	items, at := q.Items(), q.Len()-1
	for ; at > 0 && item.distance < items[(at-1)/2].distance; at = (at - 1) / 2 {
		items[at] = items[(at-1)/2]
	}
	items[at] = item
}

func (q *queue) pop() queued {
	items, n := q.Items(), q.Len()-1
	top, last, at := items[0], items[n], 0
	for child := 1; child < n; child = 2*at + 1 {
		if child+1 < n && items[child+1].distance < items[child].distance {
			child++
		}
		if last.distance <= items[child].distance {
			break
		}
		items[at], at = items[child], child
	}
	items[at] = last
	q.Truncate(n)
	return top
}
