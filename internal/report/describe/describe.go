// Package describe puts what a search has found into words. It decides nothing.
package describe

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/allocation/summary"
	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// A Describer words the results of one Searcher.
type Describer struct {
	*search.Searcher

	// AllSites asks for every site under a call and every step of a chain, which reads much more code.
	AllSites bool
}

// A place is what the outcomes of one finding share.
type place struct {
	pos     token.Position
	kind    finding.Kind
	expr    string
	leaving bool
}

// group joins the outcomes at each site in the user's code, and at each call that leaves it. The first of a
// group has the worst class, and the shortest chain for that.
func (d Describer) group(outcomes []search.Outcome) (groups [][]search.Outcome) {
	index := map[place]int{}
	for _, o := range outcomes {
		key := place{leaving: o.Site == nil, expr: exprOf(o)}
		if key.pos, _ = d.Position(o.Item); o.Site != nil {
			key.kind = o.Site.Kind
		}
		i, ok := index[key]
		if !ok {
			i, index[key], groups = len(groups), len(groups), append(groups, nil)
		}
		group := append(groups[i], o)
		if groups[i] = group; rank(o) < rank(group[0]) {
			group[0], group[len(group)-1] = o, group[0]
		}
	}
	return groups
}

// rank orders outcomes by class. Within one, a site that allocates says more than one that is unknown.
func rank(o search.Outcome) int {
	if o.Witness != nil && o.Witness.Site.Kind == finding.Unknown {
		return 2*int(o.Class) + 1
	}
	return 2 * int(o.Class)
}

// cgoName matches what cgo turns C.name into.
var cgoName = regexp.MustCompile(`\(_C2?func_(\w+)\)|\b_C(?:2?func|type)_(\w+)`)

func exprOf(o search.Outcome) string {
	if o.Site != nil {
		return cmp.Or(wordSite(o.Item, o.Site).expr, o.At.Root.Label)
	}
	if o.Item.In.Body == nil {
		return o.At.Root.Label
	}
	if o.Witness != nil && o.Witness.Item.In.Body.Of.IsCgoStub() {
		return cgoName.ReplaceAllString(cmp.Or(quote(o.Item), "a call"), "C.$1$2")
	}
	return cmp.Or(quote(o.Item), "a call")
}

// Findings returns a finding for each place among some outcomes.
func (d Describer) Findings(outcomes []search.Outcome) (findings []finding.Finding) {
	for _, group := range d.group(outcomes) {
		findings = append(findings, d.finding(group))
	}
	return findings
}

func (d Describer) finding(group []search.Outcome) finding.Finding {
	o := group[0]
	f := finding.Finding{Class: o.Class, Func: trustName(o.Item.In), Expr: exprOf(o), Root: o.At.Root.Label}
	f.Pos, f.End = d.Position(o.Item)
	calls, isWhole := d.callsTo(o.At)
	via := route(o.At.Root, calls)
	var text string
	if o.Site != nil {
		w := wordSite(o.Item, o.Site)
		f.Sites, f.Remedy, text = []finding.Site{d.site(o.Item, o.Site, o.Class)}, w.remedy, f.Expr+" "+w.effect
		f.Sites[0].Expr = f.Expr
	} else {
		f.Sites, f.Remedy = d.sitesUnder(group), remedyLeaving(o.Witness)
		calls, text = append(calls, from(o.Item, o.Witness.Path)...), f.Expr+" reaches "+wordWitness(o.Witness, f.Sites[0])
	}
	if f.Kind = f.Sites[0].Kind; o.Class != finding.Always {
		text += " [" + o.Class.String() + "]"
		if !strings.Contains(f.Remedy, "steady") && !o.At.Root.Steady {
			f.Remedy += "; or mark the root //hot:frame steady, which allows this class"
		}
	}
	f.Message, f.Chain = text+" (hot via "+via+")", d.chain(o.At.Root, calls, isWhole)
	if site := f.Sites[0]; o.Site == nil && filepath.IsAbs(site.Pos.Filename) {
		f.Chain = append(f.Chain, finding.Step{Pos: site.Pos, Text: site.Expr + " " + site.Effect})
	}
	return f
}

func (d Describer) site(it *sites.Item, s *sites.Site, class finding.Class) finding.Site {
	at, _ := d.Position(it)
	w := wordSite(it, s)
	return finding.Site{Pos: at, Kind: s.Kind, Class: class, Func: trustName(it.In), Expr: cmp.Or(w.expr, "a call"), Effect: w.effect, Size: s.Size}
}

// sitesUnder returns the witness of a call, and if all sites are asked for, each other one once.
func (d Describer) sitesUnder(group []search.Outcome) []finding.Site {
	first := group[0].Witness
	all := []finding.Site{d.site(first.Item, first.Site, group[0].Class)}
	if !d.AllSites {
		return all
	}
	type key struct {
		pos  token.Position
		kind finding.Kind
		in   string
	}
	var witnesses []*summary.Witness
	for _, o := range group {
		witnesses = append(witnesses, d.Sites(o)...)
	}
	slices.SortStableFunc(witnesses, func(a, b *summary.Witness) int { return cmp.Compare(a.Class, b.Class) })
	seen, seenItems := map[key]bool{{all[0].Pos, all[0].Kind, all[0].Func}: true}, map[*sites.Item]bool{}
	for _, w := range witnesses {
		if seenItems[w.Item] {
			continue
		}
		seenItems[w.Item] = true
		if s := d.site(w.Item, w.Site, w.Class); !seen[key{s.Pos, s.Kind, s.Func}] {
			seen[key{s.Pos, s.Kind, s.Func}], all = true, append(all, s)
		}
	}
	return all
}

func wordWitness(w *summary.Witness, site finding.Site) string {
	in := w.Item.In
	if _, isLeaf := in.Body.Of.Leaf(); isLeaf && in.Body.In == in.Body.Of {
		return site.Expr + ", which " + site.Effect
	}
	if in.Body.Of.IsCgoStub() {
		return fmt.Sprintf("its cgo stub, where %s %s", site.Expr, site.Effect)
	}
	if in.Body.Of.IsWrapper() {
		return fmt.Sprintf("the wrapper of %s, where %s %s", label(in), site.Expr, site.Effect)
	}
	return fmt.Sprintf("%s at %s/%s:%d, where %s %s", label(in), in.Pkg.Path, filepath.Base(site.Pos.Filename), site.Pos.Line, site.Expr, site.Effect)
}
