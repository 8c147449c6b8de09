package describe

import (
	"cmp"
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
)

// maxTargets is how many targets of one call an explanation names.
const maxTargets = 20

var byReason = [sites.NumReasons]string{
	sites.Dead:           "dead: no hot call takes this branch",
	sites.NoReturn:       "no return: it lies on the way to a panic or an exit",
	sites.CallerMadeRoom: "caller made room: the caller has checked the capacity",
	sites.AppendFits:     "append fits: the slice is proved to have the capacity",
	sites.CallFits:       "call fits: the buffer has room for the longest output",
	sites.MapLiteral:     "map literal: the entry comes with the map",
	sites.SmallMap:       "small map: it is on the stack, and never outgrows that",
	sites.StackString:    "stack string: it fits the buffer that the compiler gave it",
	sites.StackSlice:     "stack slice: it fits the buffer that the compiler gave it",
	sites.ZeroSize:       "zero size: it takes no memory",
	sites.SmallInteger:   "small integer: the runtime has a table for 0 to 255",
	sites.EmptyValue:     "empty value: the runtime shares one",
	sites.NoTimer:        "no timer: the channel cannot be a timer's",
	sites.NoAfterFunc:    "no AfterFunc: nothing in the program makes such a timer",
	sites.NothingToMove:  "nothing to move: the slice is never in a stack buffer",
}

// Explain says why each site and call on the line that Options.Explain names passes or fails. A line that
// is reached in several contexts may have several answers.
func (d Describer) Explain(r *search.Result) (all []finding.Explanation) {
	verdicts := map[*sites.Item][]string{}
	for i, o := range slices.Concat(r.Failures, r.Tolerated) {
		text := "fails under " + o.At.Root.Label + ", with class " + o.Class.String()
		if i >= len(r.Failures) {
			text = "passes under the steady root " + o.At.Root.Label
		}
		if o.Class != finding.Always {
			text += ": it " + d.wordClass(o)
		}
		if o.Witness != nil {
			text += "; it reaches " + wordWitness(o.Witness, d.site(o.Witness.Item, o.Witness.Site, o.Class))
		}
		verdicts[o.Item] = append(verdicts[o.Item], text)
	}
	for _, o := range r.Engine {
		verdicts[o.Item] = append(verdicts[o.Item], "passes: it is not certain to allocate, and a //hot:tolerate covers it")
	}
	for _, it := range d.Explained() {
		e := d.explainItem(it, verdicts[it], r.Waived[it])
		if !slices.ContainsFunc(all, func(other finding.Explanation) bool { return reflect.DeepEqual(e, other) }) {
			all = append(all, e)
		}
	}
	if len(all) == 0 && d.isReached(r) {
		return []finding.Explanation{{Pos: d.Options.Explain, Text: "passes: its machine code calls nothing that may allocate"}}
	}
	return all
}

func (d Describer) explainItem(it *sites.Item, verdicts []string, isWaived bool) finding.Explanation {
	e := finding.Explanation{Text: cmp.Or(quote(it), "a call")}
	e.Pos, _ = d.Position(it)
	site, targets := d.Site(it), d.Targets(it)
	switch {
	case it.Excuse != 0:
		verdicts = []string{"passes, for the reason " + byReason[it.Excuse]}
	case site != nil:
		w := wordSite(it, site)
		e.Text = site.Kind.String() + ": " + w.expr + " " + w.effect
	}
	switch {
	case len(verdicts) > 0:
	case isWaived:
		verdicts = []string{"passes: a directive waives it, or something under it"}
	case site != nil:
		verdicts = []string{"counts at the call that leaves your code, unless that is waived"}
	case targets != nil && slices.ContainsFunc(targets.Edges, func(e *sites.Edge) bool { return !it.In.Own || d.Prog.IsOwn(e.Body.Of.Pkg) }):
		verdicts = []string{"leads further: what allocates there is reported there"}
	default:
		verdicts = []string{"passes: nothing that it reaches allocates"}
	}
	for _, text := range slices.Compact(verdicts) {
		e.Details = append(e.Details, finding.Step{Text: text})
	}
	if it.IsDynamic() && targets != nil {
		e.Details = append(e.Details, d.explainTargets(targets)...)
	}
	return e
}

// explainTargets says what a dynamic call can run, and how that is known.
func (d Describer) explainTargets(targets *sites.Targets) []finding.Step {
	how := "the values on the way here say what it calls"
	if answers := targets.Answers(); slices.ContainsFunc(answers, func(a *callgraph.Answer) bool { return !a.IsComplete() }) {
		how = "its value cannot be traced to the end, so every reachable function or type that fits is a target"
	} else if len(answers) > 0 {
		how = "its value is traced to all the places that make it"
	}
	var found []finding.Step
	add := func(f *machine.Func, note string) {
		step := finding.Step{Text: "target " + f.Pkg.Name + "." + strings.TrimSuffix(f.LocalName(), "-fm") + note}
		if program.HasSource(f) {
			step.Pos = token.Position{Filename: d.Prog.FileOf(f), Line: f.Line}
		}
		found = append(found, step)
	}
	for _, e := range targets.Edges {
		if e.Guess != nil {
			add(e.Body.Of, ", by its type alone")
		} else {
			add(e.Body.Of, "")
		}
	}
	for _, f := range targets.Free {
		add(f, ", which never allocates")
	}
	if len(found) > maxTargets && !d.AllSites {
		found = append(found[:maxTargets], finding.Step{Text: fmt.Sprintf("and %d more targets (-all lists them)", len(found)-maxTargets)})
	}
	return append([]finding.Step{{Text: how}}, found...)
}

// isReached reports whether a root reaches the function that holds the line to explain.
func (d Describer) isReached(r *search.Result) bool {
	line := d.Options.Explain
	return slices.ContainsFunc(d.Reached(r), func(f *machine.Func) bool {
		return f.Line <= line.Line && program.HasSource(f) && d.Prog.FileOf(f) == line.Filename &&
			slices.ContainsFunc(d.Prog.Sources(f), func(fn *ir.Function) bool {
				return fn.Source() != nil && line.Line <= d.Prog.Source.Position(fn.Source().End()).Line
			})
	})
}
