package describe

import (
	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// Group joins outcomes as Findings does, and in the same order.
func (d Describer) Group(outcomes []search.Outcome) [][]search.Outcome { return d.group(outcomes) }

// Measured returns the finding for a group that passes without a profile, and allocates too often in one. The
// kind is that of most of its objects.
func (d Describer) Measured(group []search.Outcome, m *finding.Measured, kind finding.Kind) finding.Finding {
	o := group[0]
	f := finding.Finding{Kind: kind, Class: finding.Always, Func: trustName(o.Item.In), Expr: exprOf(o), Root: o.At.Root.Label, Measured: m}
	f.Pos, f.End = d.Position(o.Item)
	calls, isWhole := d.callsTo(o.At)
	f.Chain = d.chain(o.At.Root, calls, isWhole)

	text, passes := f.Expr+" allocates too often in the profile", "steady lets it pass"
	f.Remedy = "make it settle, with a bounded set of keys or sizes, or warm up for longer before recording; or waive it with //hot:allow "
	if o.Site == nil && o.Witness == nil {
		passes = "//hot:tolerate lets it pass"
		f.Remedy = remedyMissing + "; or waive it with //hot:allow "
	} else {
		f.Chain = append(f.Chain, finding.Step{Pos: f.Pos, Text: f.Expr + " " + d.wordClass(o)})
	}
	site := finding.Site{Pos: f.Pos, Kind: kind, Func: f.Func, Expr: f.Expr, Effect: "was measured to allocate"}
	if o.Site != nil {
		site = d.site(o.Item, o.Site, finding.Always)
	} else if len(m.Sites) > 0 {
		busiest := m.Sites[0]
		site.Pos, site.Func, site.Expr = busiest.Pos, busiest.Func, "this line"
		text += ", in " + busiest.Label
	}
	f.Kind, f.Sites = site.Kind, []finding.Site{site}
	f.Message = text + ", though " + passes + " (hot via " + route(o.At.Root, calls) + ")"
	f.Remedy += f.Kind.String() + " -- reason"
	return f
}
