package lab

import (
	"strings"

	"github.com/ebbgraph/ebb/core/lab/report"
)

// findings puts the headline figures into words, and says whether the variants agreed.
func (s *session) findings() (findings []string) {
	cases, featured := s.report.Cases, s.report.Featured()
	where := ""
	if len(cases) > 1 || s.axis != "" {
		where = ", " + featured.Label
	}
	for _, m := range s.measures {
		if !m.Headline && m != &rowsReturned {
			continue
		}
		var parts []string
		for i := range featured.Outcomes {
			parts = append(parts, featured.Outcomes[i].Variant+" "+quote(&featured.Outcomes[i], m, m.Headline))
		}
		findings = append(findings, m.Label+where+": "+strings.Join(parts, "; ")+".")
	}
	var differing []string
	compared := false
	for i := range cases {
		finished := 0
		for j := range cases[i].Outcomes {
			if cases[i].Outcomes[j].Failure == "" {
				finished++
			}
		}
		compared = compared || finished > 1
		if cases[i].Differs {
			differing = append(differing, cases[i].Label)
		}
	}
	switch {
	case len(differing) > 0:
		return append(findings, "The "+s.answers+" differ: "+strings.Join(differing, "; ")+".")
	case compared && s.answers != "":
		return append(findings, "The "+s.answers+" are the same.")
	}
	return findings
}

func quote(outcome *report.Outcome, m *report.Measure, withVerdict bool) string {
	f := outcome.Find(m.Name, "")
	if f == nil {
		return "failed"
	}
	text := report.Format(f.Median, m.Unit)
	if f.Verdict != "" && (withVerdict || f.WithinNoise) {
		text += " (" + f.Verdict + ")"
	}
	return text
}

// published sets our figures beside the source's, where a case did the same work.
func (s *session) published() []report.Published {
	published := s.experiment.describe().Published
	for i, r := range s.experiment.references {
		for at := range s.cases {
			if outcomes := s.report.Cases[at].Outcomes; s.cases[at].like == r.like {
				published[i].Ours = quote(&outcomes[0], r.measure, false) + " → " + quote(&outcomes[1], r.measure, false)
				break
			}
		}
	}
	return published
}
