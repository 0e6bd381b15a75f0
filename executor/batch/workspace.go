package batch

import "github.com/ebbgraph/ebb/ctx"

// Workspace is the contexts and the frame of operators that run within another operator, and can be thrown away apart from it.
type Workspace struct {
	mem, rowScratch, values *ctx.Context
	Frame                   []Vector
}

// NewWorkspace makes one below the run's own contexts.
func (r *Run) NewWorkspace(name string) *Workspace {
	mem := r.Mem.NewChild(name, ctx.AllocSet, ctx.SmallSizes)
	return &Workspace{mem: mem, rowScratch: r.RowScratch.NewChild(name, ctx.Bump, ctx.SmallSizes), values: mem.NewChild("constants", ctx.Bump, ctx.SmallSizes)}
}

// Within calls f with the run in a workspace.
func (r *Run) Within(w *Workspace, f func()) {
	r.swap(w)
	defer r.swap(w)
	f()
}

func (r *Run) swap(w *Workspace) {
	r.Mem, r.RowScratch, r.Values, r.Frame, *w = w.mem, w.rowScratch, w.values, w.Frame, Workspace{r.Mem, r.RowScratch, r.Values, r.Frame}
}

// Delete gives back all that the workspace's operators hold.
func (w *Workspace) Delete() {
	w.rowScratch.Delete()
	w.mem.Delete()
}
