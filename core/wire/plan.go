package wire

//go:generate go tool msgp -io=false -tests=false

// Plan is a statement's plan, as a structure that a page can draw.
type Plan struct {
	// Steps lists each step before those of its own pipelines. Those with the same
	// Parent and Role are a pipeline, in the order that rows go through it.
	Steps []PlanStep `msg:"steps"`

	PlanningMs    float64 `msg:"planning_ms"`
	PlanningBytes int64   `msg:"planning_bytes"`
	PathsMade     int64   `msg:"paths_made"`
	PathsFreed    int64   `msg:"paths_freed"`
	// ExecutionMs is set by ANALYZE. No time counts waiting for the host's next step.
	ExecutionMs float64 `msg:"execution_ms"`
}

// PlanStep is one operator.
type PlanStep struct {
	// Parent is the position of the step that runs this one's pipeline, or -1.
	Parent        int     `msg:"parent"`
	Role          string  `msg:"role"`
	Operator      string  `msg:"operator"`
	Detail        string  `msg:"detail"`
	EstimatedRows float64 `msg:"estimated_rows"`
	// Actual is set by ANALYZE.
	Actual *Actual `msg:"actual,omitempty"`
}

// Actual is what an operator did, over all its loops.
type Actual struct {
	Rows int64 `msg:"rows"`
	// Loops is how many times its pipeline ran.
	Loops int64 `msg:"loops"`
	// Ms is its own time, without that of other operators.
	Ms        float64 `msg:"ms"`
	PeakBytes int64   `msg:"peak_bytes"`
	// SpilledBytes is what it wrote to temporary storage.
	SpilledBytes int64 `msg:"spilled_bytes,omitempty"`
	// Storage is "Memory" or "Disk" for an operator that buffers rows.
	Storage         string `msg:"storage,omitempty"`
	MaxStorageBytes int64  `msg:"max_storage_bytes,omitempty"`
}
