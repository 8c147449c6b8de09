package walk

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// maxChain is how many calls of a chain are kept, besides the root's.
const maxChain = 24

// findings turns failures into findings: one for each site in the user's code, and one for each call that
// leaves it, with the worst class and the shortest chain for that.
func (w *Walker) findings(s *search) []finding.Finding {
	type place struct {
		pos     token.Position
		kind    finding.Kind
		expr    string
		leaving bool
	}
	var order []place
	merged := map[place]*failure{}
	for _, f := range s.failures {
		key := place{leaving: f.beyond != nil, expr: quote(f.item, f.beyond == nil)}
		if key.pos, _ = w.position(f.item); !key.leaving {
			key.kind = f.item.site.kind
		}
		first := merged[key]
		if first == nil {
			merged[key], order = &f, append(order, key)
			continue
		}
		beyond := slices.Concat(first.beyond, f.beyond)
		if f.class < first.class {
			*first = f
		}
		if len(beyond) > 4096 {
			beyond = w.distinctSites(beyond)
		}
		first.beyond = beyond
	}
	var findings []finding.Finding
	for _, key := range order {
		findings = append(findings, w.explain(*merged[key]))
	}
	return findings
}

// quote returns the expression of an item, or of the site in it.
func quote(it *item, ofSite bool) string {
	switch {
	case ofSite && it.site.expr != "":
		return it.site.expr
	case it.syntax != nil:
		return source.Quote(it.syntax)
	}
	return cmp.Or(it.label, "a call")
}

// distinctSites returns each site once, the worst class first, and within that the nearest. A site that is
// sure to allocate says more than one that is unknown, so it goes first.
func (w *Walker) distinctSites(sites []foreignSite) []foreignSite {
	rank := func(s foreignSite) int {
		if s.item.site.kind == finding.Unknown {
			return 2*int(s.class) + 1
		}
		return 2 * int(s.class)
	}
	sites = slices.Clone(sites)
	slices.SortStableFunc(sites, func(a, b foreignSite) int { return cmp.Or(rank(a)-rank(b), a.at.depth-b.at.depth) })
	type key struct {
		pos  token.Position
		kind finding.Kind
		in   string
	}
	seenItems, seen := map[*item]bool{}, map[key]bool{}
	return slices.DeleteFunc(sites, func(s foreignSite) bool {
		if seenItems[s.item] {
			return true
		}
		at, _ := w.position(s.item)
		k := key{at, s.item.site.kind, trustName(s.item.in)}
		repeated := seen[k]
		seenItems[s.item], seen[k] = true, true
		return repeated
	})
}

func (w *Walker) siteOf(it *item, class finding.Class) finding.Site {
	at, _ := w.position(it)
	return finding.Site{Pos: at, Kind: it.site.kind, Class: class, Func: trustName(it.in), Expr: quote(it, true), Effect: it.site.effect, Size: it.site.size}
}

// trustName returns the function of a node as //hot:trust spells it.
func trustName(n *node) string {
	switch {
	case n.env != nil:
		return source.Name(n.env.Fn)
	case n.frame == nil:
		return ""
	}
	return n.frame.Of.Pkg.Path + "." + strings.TrimSuffix(n.frame.Of.LocalName(), "-fm")
}

// label returns the name of a node's function, with its package if that is not the user's.
func label(n *node) string {
	name := strings.TrimSuffix(n.frame.Of.LocalName(), "-fm")
	if n.env != nil {
		name = source.Label(n.env.Fn)
	}
	if n.own {
		return name
	}
	pkg := n.pkg.Name
	if n.pkg.Standard && strings.HasPrefix(n.pkg.Path, "internal/") { // it may share its name with its front
		pkg = n.pkg.Path
	}
	if kind, outer, ok := strings.Cut(name, " in "); ok {
		return kind + " in " + pkg + "." + outer
	}
	return pkg + "." + name
}

func (w *Walker) explain(f failure) finding.Finding {
	out := finding.Finding{Class: f.class, Func: trustName(f.item.in), Expr: quote(f.item, f.beyond == nil), Root: f.at.root.label}
	out.Pos, out.End = w.position(f.item)
	calls := callsTo(f.at)
	via := w.route(f.at, calls)
	var text string
	if f.beyond == nil {
		out.Sites, out.Remedy = []finding.Site{w.siteOf(f.item, f.class)}, f.item.site.remedy
		text = out.Expr + " " + f.item.site.effect
	} else {
		sites := w.distinctSites(f.beyond)
		for _, s := range sites {
			out.Sites = append(out.Sites, w.siteOf(s.item, s.class))
		}
		calls = append(calls, callsWithin(sites[0].at, f.item)...)
		text, out.Remedy = describeLeaving(out.Expr, sites[0].item, out.Sites), remedyLeaving(calls, f.item, sites[0].item)
	}
	if out.Kind = out.Sites[0].Kind; f.class != finding.Always {
		text += " [" + f.class.String() + "]"
		if !strings.Contains(out.Remedy, "steady") {
			out.Remedy += "; or mark the root //hot:frame steady, which allows this class"
		}
	}
	out.Message = text + " (hot via " + via + ")"
	out.Chain = w.chain(f.at.root, calls)
	if site := out.Sites[0]; f.beyond != nil && filepath.IsAbs(site.Pos.Filename) {
		out.Chain = append(out.Chain, finding.Step{Pos: site.Pos, Text: site.Expr + " " + site.Effect})
	}
	return out
}

func describeLeaving(expr string, nearest *item, sites []finding.Site) string {
	site, in := sites[0], nearest.in
	text := fmt.Sprintf("%s reaches %s at %s/%s:%d, where %s %s", expr, label(in), in.pkg.Path, filepath.Base(site.Pos.Filename), site.Pos.Line, site.Expr, site.Effect)
	if _, isLeaf := in.frame.Of.Leaf(); isLeaf && in.frame.In == in.frame.Of {
		text = fmt.Sprintf("%s reaches %s, which %s", expr, site.Expr, site.Effect)
	} else if in.frame.Of.IsWrapper() {
		text = fmt.Sprintf("%s reaches the wrapper of %s, where %s %s", expr, label(in), site.Expr, site.Effect)
	}
	switch rest := len(sites) - 1; {
	case rest == 1:
		text += ", and 1 more site"
	case rest > 1:
		text += fmt.Sprintf(", and %d more sites", rest)
	}
	return text
}

func remedyLeaving(calls []call, leaving, nearest *item) string {
	i := slices.IndexFunc(calls, func(c call) bool { return c.via == leaving })
	entry := calls[i].to
	switch {
	case nearest.in.env == nil || entry.pkg.User:
		return nearest.site.remedy
	case nearest.site.kind == finding.Unknown:
		return nearest.site.remedy + "; or trust it with //hot:trust " + trustName(nearest.in) + " -- reason"
	case nearest.in.pkg.Path == "fmt" && !entry.pkg.Standard:
		return "it formats with package fmt: use a form of the call that takes no format, or move it out of the frame"
	case entry.pkg.Path == "fmt" || entry.pkg.Path == "strconv" || entry.pkg.Path == "strings":
		return "use strconv.Append* on a buffer of fixed size, or build the text in the frame arena (arena.Concat, arena.FormatInt)"
	case entry.pkg.Path == "sort":
		return "use slices.Sort or slices.SortFunc, which allocate nothing"
	}
	remedy := "move the call out of the frame, or use a form of it that reuses memory"
	if nearest.in.pkg.Standard || trustName(nearest.in) == trustName(entry) {
		return remedy // trusting that function would hide much more, or the whole call
	}
	return remedy + "; if the site is off your frame's path, waive it with //hot:trust " + trustName(nearest.in) + " -- reason"
}

// A call is a link of a chain.
type call struct {
	via *item
	to  *node
}

// callsTo returns the last calls on the way from a root to a visit, in order.
func callsTo(v *ownVisit) []call {
	var reversed []call
	for ; v.from != nil && len(reversed) < maxChain; v = v.from {
		if v.detour == nil {
			reversed = append(reversed, call{v.via, v.node})
			continue
		}
		detour := callsWithin(v.detour, v.via)
		slices.Reverse(detour)
		reversed = append(reversed, detour...)
	}
	slices.Reverse(reversed)
	return reversed
}

// callsWithin returns the calls from the item that starts an expedition to a visit within it.
func callsWithin(v *visit, start *item) []call {
	var calls []call
	for ; v.from != nil; v = v.from {
		calls = append(calls, call{v.via, v.node})
	}
	calls = append(calls, call{start, v.node})
	slices.Reverse(calls)
	return calls
}

// route returns the root and the user's own functions on the way to a visit, with the middle left out.
func (w *Walker) route(v *ownVisit, calls []call) string {
	var names []string
	for _, c := range calls {
		if c.to.own && c.via.in.frame != nil && (c.via.in.env != nil || len(names) > 0 || label(c.to) != v.root.label) {
			names = append(names, label(c.to))
		}
	}
	if names = slices.Compact(names); len(names) > 3 {
		names = append([]string{"…"}, names[len(names)-2:]...)
	}
	first := v.root.label
	if c := v.root.contract; c != nil && c.Label != first {
		first = c.Label + " → " + first
	}
	return strings.Join(append([]string{first}, names...), " → ")
}

// chain returns the steps of an explanation. Wrappers are left out: they have no source to look at.
func (w *Walker) chain(r *root, calls []call) []finding.Step {
	src := w.prog.Source
	steps := []finding.Step{{Pos: src.Position(r.pos), Text: r.label + " is marked //hot:frame"}}
	if r.contract != nil {
		steps[0].Text = r.label + " implements " + r.contract.Label + ", which is marked //hot:frame"
	}
	var from *item
	for i, c := range calls {
		if c.via.in.env != nil || i == 0 {
			from = c.via
		}
		if c.to.frame.Of.IsWrapper() || from.in.env == nil {
			continue
		}
		verb := " calls "
		if slices.ContainsFunc(from.edges, func(e *edge) bool { return e.dynamic }) && !isDeferred(from) {
			verb = " may call "
		}
		at, _ := w.position(from)
		steps = append(steps, finding.Step{Pos: at, Text: label(from.in) + verb + label(c.to)})
	}
	if len(calls) > 0 && calls[0].via.in.frame != nil && len(steps) > 1 {
		steps[1].Text = "after more calls, " + steps[1].Text
	}
	return steps
}

func isDeferred(it *item) bool {
	d, ok := it.instr.(*ir.Defer)
	return ok && d.Call.StaticCallee() != nil
}
