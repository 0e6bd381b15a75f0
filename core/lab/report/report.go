// Package report is what the lab tells a host: its experiments, their progress and
// their results. The keys are the same in MessagePack and in JSON.
//
// The keys are part of the module's ABI.
package report

//go:generate go tool msgp -io=false -tests=false
//msgp:tag json

// Experiment describes one that can be run.
type Experiment struct {
	Name     string `json:"name"`
	Title    string `json:"title"`
	Question string `json:"question"`
	// Explanation is a few paragraphs for someone who has never heard of a memory context.
	Explanation []string    `json:"explanation"`
	Parameters  []Parameter `json:"parameters"`
	// TakesDatabase is set if each run starts from the host's file to load, should it offer one.
	TakesDatabase bool `json:"takes_database,omitempty"`
	// Source is the public work that the experiment repeats, and Published its figures.
	Source    string      `json:"source,omitempty"`
	SourceURL string      `json:"source_url,omitempty"`
	Published []Published `json:"published,omitempty"`
	// Caveat says how Ebb's figures differ from those, and why.
	Caveat string `json:"caveat,omitempty"`
}

// The kinds of parameter.
const (
	Integer  = "integer"
	Choice   = "choice"
	Script   = "script"
	Settings = "settings" // name=value, with commas between
)

// Parameter is something that a user may vary. Its values travel as text.
type Parameter struct {
	Name    string   `json:"name"`
	Label   string   `json:"label"`
	Help    string   `json:"help,omitempty"`
	Kind    string   `json:"kind"`
	Default string   `json:"default"`
	Least   int      `json:"least,omitempty"`
	Most    int      `json:"most,omitempty"`
	Choices []Option `json:"choices,omitempty"`
	// Common is set for those of the method, which every experiment has.
	Common bool `json:"common,omitempty"`
}

// Option is one value of a Choice.
type Option struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// Published is a figure from an experiment's source.
type Published struct {
	What   string `json:"what"`
	Theirs string `json:"theirs"`
	// Parameters are those that must leave their defaults for a like case to be run.
	Parameters map[string]string `json:"parameters,omitempty"`
	// Ours is set in a report that has a like case.
	Ours string `json:"ours,omitempty"`
}

// The message of an error in a user's text starts with the script that its line and column are in.
const (
	InSetUp     = "in the set-up"
	InStatement = "in the statement"
)

// Progress answers each step.
type Progress struct {
	Fraction float64 `json:"fraction"`
	Doing    string  `json:"doing"`
	// Report has the cases finished so far. It comes when it has changed, and with the last step.
	Report *Report `json:"report,omitempty"`
}

// Report is an experiment's results.
type Report struct {
	Experiment string            `json:"experiment"`
	Parameters map[string]string `json:"parameters"`
	// Axis names what Case.X counts. It is empty if the cases are of different kinds.
	Axis     string    `json:"axis,omitempty"`
	LogAxis  bool      `json:"log_axis,omitempty"`
	Variants []Variant `json:"variants"`
	Measures []Measure `json:"measures"`
	Cases    []Case    `json:"cases"`
	// Findings and Published are empty until the end.
	Findings  []string    `json:"findings,omitempty"`
	Published []Published `json:"published,omitempty"`
}

// Variant is one of the ways that are compared. Ratios are to the first.
type Variant struct {
	Name     string `json:"name"`
	Settings string `json:"settings,omitempty"`
}

// The units of measures.
const (
	Bytes        = "bytes"
	Milliseconds = "ms"
	Count        = "count"
	Percent      = "percent"
	PerSecond    = "per_second"
)

// Measure is something that each run records.
type Measure struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Unit  string `json:"unit"`
	// Exact is set for the allocator's own counts, which are the same on every host.
	Exact bool `json:"exact,omitempty"`
	// Headline is set for those that answer the experiment's question.
	Headline bool `json:"headline,omitempty"`
}

// Case is one size or kind of work, as every variant did it.
type Case struct {
	Label     string `json:"label"`
	X         int    `json:"x,omitempty"`
	Statement string `json:"statement,omitempty"`
	// Differs is set if the variants did not all give one answer, or one plan.
	Differs bool `json:"differs,omitempty"`
	// Outcomes are in the order of the variants.
	Outcomes []Outcome `json:"outcomes"`
}

// Outcome is what came of one variant's runs of a case.
type Outcome struct {
	Variant string `json:"variant"`
	// Failure is the limit that it met, and then it has no figures.
	Failure string   `json:"failure,omitempty"`
	Figures []Figure `json:"figures,omitempty"`
	// CurveMs and CurveBytes are the working memory during the run of median time.
	CurveMs    []float64 `json:"curve_ms,omitempty"`
	CurveBytes []int64   `json:"curve_bytes,omitempty"`
}

// Figure sums up the runs of one measure.
type Figure struct {
	Measure string `json:"measure"`
	// Context is set for the part of the measure that falls to one family of contexts.
	Context string  `json:"context,omitempty"`
	Median  float64 `json:"median"`
	// CV is the coefficient of variation: the runs' standard deviation over their mean.
	CV float64 `json:"cv"`
	// Ratio is to the first variant's median. It is absent if either is zero.
	Ratio float64 `json:"ratio,omitempty"`
	// WithinNoise is set if the two medians are no further apart than their runs' standard deviations together.
	WithinNoise bool `json:"within_noise,omitempty"`
	// Verdict puts those two into words, such as "48% less".
	Verdict string    `json:"verdict,omitempty"`
	Runs    []float64 `json:"runs"`
}
