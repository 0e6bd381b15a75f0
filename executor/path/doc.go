// Package path finds the paths that fit a plan.PathPattern, for both languages.
//
// A pattern becomes an automaton, whose transitions follow an edge or test a vertex. Two
// kinds of search run over pairs of a vertex and a state:
//
//   - A tree visits each pair once, breadth first or by Dijkstra's algorithm. It finds the
//     best walk in time linear in what it visits, but knows nothing of the mode, or of
//     conditions on more than one hop.
//   - A walker lists paths depth first, and tests everything. A tree that grows from the
//     other end tells it how far there is to go, so that it leaves out hopeless branches.
//
// Where one path for each pair of ends is enough, a tree proposes it and the walker checks
// it. Only if that fails, or more paths are wanted, does the walker list them, best first.
// So a tree need only be optimistic for the answer to be right.
package path
