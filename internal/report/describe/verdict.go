package describe

import (
	"go/token"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
)

// Summary counts what a search from all roots has met.
func (d Describer) Summary(r *search.Result) finding.Summary {
	s := finding.Summary{Functions: search.CountFunctions(d.Reached(r)), Tolerated: len(d.tolerated(r))}
	waived := map[token.Position]bool{}
	for it := range r.Waived {
		at, _ := d.Position(it)
		waived[at] = true
	}
	s.Waived = len(waived)
	for _, root := range d.Roots {
		if root.Counted {
			if s.Roots++; root.IsUninstantiated() {
				s.Uninstantiated++
			}
		}
	}
	return s
}

// tolerated returns an outcome for each place that passes only in a steady state.
func (d Describer) tolerated(r *search.Result) (outcomes []search.Outcome) {
	seen := map[token.Position]bool{}
	for i, o := range slices.Concat(r.Failures, r.Tolerated) {
		at, _ := d.Position(o.Item)
		if !seen[at] && i >= len(r.Failures) {
			outcomes = append(outcomes, o)
		}
		seen[at] = true
	}
	return outcomes
}

// Verdict returns the verdict on a root, given a search from it alone.
func (d Describer) Verdict(root *search.Root, r *search.Result) finding.Root {
	tolerated := d.tolerated(r)
	v := finding.Root{
		Name: root.Label, Pos: d.Prog.Source.Position(root.Pos), Steady: root.Steady, Unchecked: root.IsUninstantiated(),
		Functions: search.CountFunctions(d.Reached(r)), Findings: len(d.group(r.Failures)), Tolerated: len(tolerated),
	}
	if root.Contract != nil {
		v.Contract = root.Contract.Label
	}
	seen := map[*directive.Placed]bool{}
	for _, w := range r.Waivers {
		if !seen[w] {
			seen[w] = true
			v.Waivers = append(v.Waivers, finding.Waiver{Pos: d.Prog.Source.Position(w.Comment.Pos()), Directive: w.String(), Reason: w.Reason})
		}
	}
	slices.SortFunc(v.Waivers, func(a, b finding.Waiver) int { return finding.ComparePos(a.Pos, b.Pos) })
	for _, o := range tolerated {
		at, _ := d.Position(o.Item)
		v.RestsOn = append(v.RestsOn, finding.Step{Pos: at, Text: exprOf(o) + " " + d.wordClass(o)})
	}
	slices.SortFunc(v.RestsOn, func(a, b finding.Step) int { return finding.ComparePos(a.Pos, b.Pos) })
	return v
}

// wordClass says why an outcome has its class, by the nearest claim on its way that gives it.
func (d Describer) wordClass(o search.Outcome) string {
	items := []*sites.Item{o.Item}
	if o.Witness != nil {
		for _, step := range o.Witness.Path[1:] {
			items = append(items, step.Via)
		}
		items = append(items, o.Witness.Item)
	}
	calls, _ := d.callsTo(o.At)
	for _, step := range slices.Backward(calls) {
		items = append(items, step.Via)
	}
	for _, it := range items {
		if it != nil && d.Claim(it).Rule.Class() == o.Class {
			return wordClaim(d.Claim(it))
		}
	}
	return "is of class " + o.Class.String()
}

var byRule = map[steady.Rule]string{
	steady.KeptGrowth:     "grows a slice that is kept",
	steady.MapGrowth:      "grows a map that is kept, whose keys must settle",
	steady.Resize:         "runs only while a kept buffer is too small",
	steady.CacheMiss:      "runs only when a cache misses, whose keys must settle",
	steady.PoolMiss:       "runs only when a pool is empty",
	steady.FirstUse:       "runs only on first use",
	steady.RunOnce:        "runs only under a sync.Once",
	steady.SteadyContract: "goes through a steady contract",
	steady.ErrorPath:      "runs only on an error, which must be rare",
}

var byInvariant = map[steady.Invariant]string{
	steady.KeepsCapacity: "keeps its capacity",
	steady.KeepsLength:   "keeps its length",
	steady.KeepsEntries:  "keeps its entries",
	steady.StaysSet:      "stays set",
	steady.StaysFilled:   "is never emptied",
	steady.StaysClear:    "stays false",
	steady.IsRefilled:    "is refilled",
}

func wordClaim(c steady.Claim) string {
	var conditions []string
	for _, a := range c.Assumes {
		for invariant := steady.KeepsCapacity; invariant <= steady.IsRefilled; invariant <<= 1 {
			if text := a.Location.Label + " " + byInvariant[invariant]; a.Invariant&invariant != 0 && a.Location.Label != "" && !slices.Contains(conditions, text) {
				conditions = append(conditions, text)
			}
		}
	}
	if len(conditions) == 0 {
		return byRule[c.Rule]
	}
	return byRule[c.Rule] + ", as long as " + strings.Join(conditions[:min(len(conditions), 3)], " and ")
}
