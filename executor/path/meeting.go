package path

// meeting is a search from both ends: a forward tree, a backward one, and the best walk through a pair that both have.
type meeting struct {
	trees    [2]*tree // by way
	places   [2]int32
	distance float64
}

func (s *searcher) newMeeting() *meeting {
	return &meeting{trees: [2]*tree{s.newTree(forward), s.newTree(backward)}}
}

// consider looks for one tree's node in the other.
func (m *meeting) consider(t *tree, place int32) {
	other, n := m.trees[1-t.way], &t.nodes.Items()[place]
	twin := other.find(t.vertices.Items()[place], n.state)
	if twin < 0 {
		return
	}
	if distance := n.distance + other.nodes.Items()[twin].distance; distance < m.distance {
		m.distance, m.places[t.way], m.places[1-t.way] = distance, place, twin
	}
}

// search grows the trees until it has the best walk, or knows that there is none within a
// distance. It returns a lower bound, which is that walk's distance if it is within.
// One of the trees is fresh. The other may have been kept from an earlier search.
func (m *meeting) search(fresh *tree, within float64) float64 {
	near, far := m.trees[forward], m.trees[backward]
	m.distance, near.meeting, far.meeting = infinity, m, m
	for place := range fresh.nodes.Len() {
		m.consider(fresh, int32(place))
	}
	// The backward tree may skip the start, so the forward one must leave it first.
	if near.next == 0 && near.settled.Len() == 0 && !near.isExhausted() {
		near.grow()
	}
	for floor := m.floor(); m.distance > floor && floor <= within; floor = m.floor() {
		side := near
		if far.nodes.Len()-far.credit < near.nodes.Len()-near.credit {
			side = far
		}
		for radius := side.radius; side.radius == radius && m.distance > floor; {
			side.grow()
		}
	}
	near.meeting, far.meeting = nil, nil
	return min(m.distance, m.floor())
}

// floor is the least distance of a walk on which the trees have not met.
func (m *meeting) floor() float64 {
	floor := m.trees[forward].radius + m.trees[backward].radius
	if !m.trees[forward].weighted {
		floor-- // the edge between the two frontiers is in both radii
	}
	return floor
}
