package attribution

import (
	"go/token"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
)

// failTolerated adds a finding for each tolerated line that allocates too often: at its busiest expression, and
// at any other that does so alone.
func (j *join) failTolerated(p *heapprofile.Profile, report *finding.Report) {
	isTooOften := func(objects int64) bool { return objects > int64(p.Frames-1)/finding.FramesPerObject }
	lineOf := func(e *expression) token.Position {
		at, _ := j.Position(e.outcomes[0].Item)
		return token.Position{Filename: at.Filename, Line: at.Line}
	}
	tolerated := j.expressions[len(report.Findings):]
	totals, busiest := map[token.Position]int64{}, map[token.Position]*expression{}
	for _, e := range tolerated {
		line := lineOf(e)
		if totals[line] += e.tally.Objects; busiest[line] == nil || e.tally.Objects > busiest[line].tally.Objects {
			busiest[line] = e
		}
	}
	for _, e := range tolerated {
		if line := lineOf(e); isTooOften(e.tally.Objects) || isTooOften(totals[line]) && e == busiest[line] {
			report.Findings = append(report.Findings, j.Measured(e.outcomes, e.tally.measured(p), e.tally.kind()))
			j.recount(e, report)
		}
	}
}

// recount moves an expression that the profile fails from the counts of what passes to those of what fails.
func (j *join) recount(e *expression, report *finding.Report) {
	at, _ := j.Position(e.outcomes[0].Item)
	if o := e.outcomes[0]; o.Site == nil && o.Witness == nil {
		report.Summary.Waived = max(report.Summary.Waived-1, 0)
	} else {
		report.Summary.Tolerated = max(report.Summary.Tolerated-1, 0)
	}
	for i, root := range j.countedRoots(report.Roots) {
		v := &report.Roots[i]
		if !slices.Contains(e.tally.roots, root) {
			continue
		}
		before := len(v.RestsOn)
		v.RestsOn = slices.DeleteFunc(v.RestsOn, func(s finding.Step) bool { return s.Pos == at })
		v.Findings, v.Tolerated = v.Findings+1, v.Tolerated-(before-len(v.RestsOn))
	}
}

// countedRoots returns the roots that some verdicts are on, in their order.
func (j *join) countedRoots(verdicts []finding.Root) []*search.Root {
	if len(verdicts) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(j.Roots), func(r *search.Root) bool { return !r.Counted })
}

func (j *join) measureRoots(p *heapprofile.Profile, verdicts []finding.Root) {
	for i, root := range j.countedRoots(verdicts) {
		verdicts[i].Measured = tallyOf(j.byRoot, root).measured(p)
		for k, w := range verdicts[i].Waivers {
			verdicts[i].Waivers[k].Measured = tallyOf(j.byWaiver, rootWaiver{root, w.Pos}).measured(p)
		}
	}
}
