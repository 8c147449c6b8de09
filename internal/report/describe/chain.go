package describe

import (
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/allocation/summary"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// maxChain is how many calls in the user's code a chain keeps, unless all are asked for.
const maxChain = 64

// trustName returns the function of a node as //hot:trust spells it.
func trustName(n *sites.Node) string {
	switch {
	case n.Func != nil:
		return source.Name(n.Source())
	case n.Body == nil:
		return ""
	}
	return n.Body.Of.Pkg.Path + "." + strings.TrimSuffix(n.Body.Of.LocalName(), "-fm")
}

// label returns the name of a node's function, with its package if that is not the user's.
func label(n *sites.Node) string {
	name := strings.TrimSuffix(n.Body.Of.LocalName(), "-fm")
	if n.Func != nil {
		name = source.Label(n.Source())
	}
	if n.Own {
		return name
	}
	pkg := n.Pkg.Name
	if n.Pkg.Standard && strings.HasPrefix(n.Pkg.Path, "internal/") { // it may share its name with its front
		pkg = n.Pkg.Path
	}
	if kind, outer, ok := strings.Cut(name, " in "); ok {
		return kind + " in " + pkg + "." + outer
	}
	return pkg + "." + name
}

// from returns a path through other code, with the call that starts it.
func from(start *sites.Item, path []summary.Step) []summary.Step {
	path = slices.Clone(path)
	path[0].Via = start
	return path
}

// callsTo returns the calls on the way from a root to a visit, or the last of them.
func (d Describer) callsTo(v *search.Visit) (calls []summary.Step, isWhole bool) {
	for ; v.From != nil && (d.AllSites || len(calls) < maxChain); v = v.From {
		if len(v.Detour) == 0 {
			calls = append(calls, summary.Step{Via: v.Via, To: v.Node})
			continue
		}
		calls = append(calls, summary.Step{Via: v.Last, To: v.Node})
		for _, step := range slices.Backward(from(v.Via, v.Detour)) {
			calls = append(calls, step)
		}
	}
	slices.Reverse(calls)
	return calls, v.From == nil
}

// route returns the root and the user's own functions among some calls, with the middle left out.
func route(root *search.Root, calls []summary.Step) string {
	var names []string
	for _, c := range calls {
		if c.To.Own && (c.Via == nil || c.Via.In.Body != nil && (c.Via.In.Func != nil || len(names) > 0 || label(c.To) != root.Label)) {
			names = append(names, label(c.To))
		}
	}
	if names = slices.Compact(names); len(names) > 3 {
		names = append([]string{"…"}, names[len(names)-2:]...)
	}
	first := root.Label
	if c := root.Contract; c != nil && c.Label != first {
		first = c.Label + " → " + first
	}
	return strings.Join(append([]string{first}, names...), " → ")
}

// chain returns the steps of an explanation. Wrappers are left out: they have no source to look at.
func (d Describer) chain(r *search.Root, calls []summary.Step, isWhole bool) []finding.Step {
	steps := []finding.Step{{Pos: d.Prog.Source.Position(r.Pos), Text: r.Label + " is marked //hot:frame"}}
	if r.Contract != nil {
		steps[0].Text = r.Label + " implements " + r.Contract.Label + ", which is marked //hot:frame"
	}
	var caller *sites.Item
	for i, c := range calls {
		if c.Via == nil { // the library has it, but the way there is not known
			steps = append(steps, finding.Step{Text: "that may call " + label(c.To) + ", which it is given"})
			continue
		}
		if c.Via.In.Func != nil || i == 0 {
			caller = c.Via
		}
		if c.To.Body.Of.IsWrapper() || caller == nil || caller.In.Func == nil {
			continue
		}
		at, _ := d.Position(caller)
		steps = append(steps, finding.Step{Pos: at, Text: label(caller.In) + verbOf(caller) + label(c.To)})
	}
	if !isWhole && len(steps) > 1 {
		steps[1].Text = "after more calls, " + steps[1].Text
	}
	return steps
}

func verbOf(call *sites.Item) string {
	switch instr := call.Instr.(type) {
	case *ir.Send, *ir.Select:
		return " sends to another goroutine "
	case *ir.Defer:
		if instr.Call.StaticCallee() != nil {
			return " calls "
		}
	}
	if call.IsDynamic() {
		return " may call "
	}
	return " calls "
}
