package baseline

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// A hotCall is a call in the user's source that leads to a finding, or a target of an indirect one. A call
// with many targets is recorded once, and so is a target of many calls.
type hotCall struct {
	Entry
	at   token.Position // of the call, or of the target's declaration
	ways []way          // one for each context
}

// A way is a call that leads to a node.
type way struct {
	root, caller *finding.Node
	call         finding.Edge
	to           *finding.Node
}

func isOwn(n *finding.Node) bool {
	return n.Role == finding.Function || n.Role == finding.Literal || n.Role == finding.LoopBody
}

// hotCalls returns the calls and targets on a graph, by position.
func (b *File) hotCalls(g finding.Graph) (calls []*hotCall) {
	type place struct {
		key
		at token.Position
	}
	index := map[place]*hotCall{}
	add := func(e Entry, at token.Position, w way) {
		e.Func, e.Expr = plain(e.Func), plain(e.Expr)
		c := index[place{e.key(), at}]
		if c == nil {
			c = &hotCall{Entry: e, at: at}
			if c.File = b.relative(at.Filename); w.root.Pos.IsValid() && w.root.Pos.Filename != at.Filename {
				c.rootFile = b.relative(w.root.Pos.Filename)
			}
			index[place{e.key(), at}], calls = c, append(calls, c)
		}
		c.ways = append(c.ways, w)
	}
	passed := map[*finding.Node]bool{}
	var addTargets func(way)
	addTargets = func(w way) {
		if passed[w.to] {
			return
		}
		if passed[w.to] = true; isOwn(w.to) {
			add(Entry{form: target, Func: w.to.Func, Expr: w.to.Label}, w.to.Pos, w)
			return
		}
		for _, e := range w.to.Edges {
			addTargets(way{w.root, w.caller, w.call, e.To})
		}
	}
	roots := map[*finding.Node]*finding.Node{}
	var queue []*finding.Node
	for _, n := range g {
		if n.Role == finding.Start {
			roots[n], queue = n, append(queue, n)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		for _, e := range n.Edges {
			if roots[e.To] == nil {
				roots[e.To], queue = roots[n], append(queue, e.To)
			}
			if e.Callee == "" {
				continue
			}
			w := way{roots[n], n, e, e.To}
			if add(Entry{form: call, Func: n.Func, Expr: e.Callee, inLoop: e.Loops > 0}, e.Pos, w); e.Indirect {
				addTargets(w)
			}
		}
	}
	slices.SortStableFunc(calls, func(a, b *hotCall) int { return finding.ComparePos(a.at, b.at) })
	return calls
}

// newCalls returns a finding for each call that the baseline does not list, of a function that it does, if
// that leads to a finding which is hidden. So of a chain of new calls, only the last is reported. The matching
// is of the report's findings, and then of the calls.
func (b *File) newCalls(r finding.Report, calls []*hotCall, m matching) (fresh []finding.Finding) {
	hidden, isReported := map[finding.Key]*finding.Finding{}, map[token.Position]bool{}
	for i, f := range r.Findings {
		if p := m.pairs[i]; p.covered && p.known != nil && !p.known.anyCaller {
			hidden[f.Key()] = &r.Findings[i]
		}
		// Whether a library calls back may change with its version, so a call that is a finding is judged as that.
		isReported[f.Pos] = isReported[f.Pos] || m.pairs[i].found.form == library
	}
	listed := map[string]bool{}
	for _, e := range b.entries {
		listed[e.Func] = true
	}
	nearest := r.Graph.Leading(func(failure *finding.Node) bool { return hidden[failure.Finding] != nil })
	// reached returns the first of the functions that a node is or calls which is listed, and leads to such a finding.
	memo := map[*finding.Node]*finding.Node{}
	var reached func(*finding.Node) *finding.Node
	reached = func(n *finding.Node) *finding.Node {
		if found, ok := memo[n]; ok || nearest[n] == nil {
			return found
		}
		if memo[n] = nil; !isOwn(n) {
			for _, e := range n.Edges {
				memo[n] = cmp.Or(memo[n], reached(e.To))
			}
		} else if listed[plain(n.Func)] {
			memo[n] = n
		}
		return memo[n]
	}
	for i, c := range calls {
		p := m.pairs[len(r.Findings)+i]
		if p.covered || c.form == call && isReported[c.at] {
			continue
		}
		if j := slices.IndexFunc(c.ways, func(w way) bool { return reached(w.to) != nil }); j >= 0 {
			callee := reached(c.ways[j].to)
			fresh = append(fresh, c.ways[j].finding(callee, hidden[nearest[callee].Finding], nearest[callee].Class, p.known != nil))
		}
	}
	return fresh
}

// finding returns the finding for a way to a known one, through a callee.
func (w way) finding(callee *finding.Node, known *finding.Finding, class finding.Class, isNewLoop bool) finding.Finding {
	what, verb := "is a new hot call of", " calls "
	if isNewLoop {
		what = "is now in a loop, and calls"
	}
	if w.call.Indirect {
		verb = " may call "
	}
	return finding.Finding{
		Pos: w.call.Pos, End: w.call.End, Kind: known.Kind, Class: class, Func: w.caller.Func, Expr: w.call.Expr, Root: w.root.Label, Sites: known.Sites,
		Message: fmt.Sprintf("%s %s %s, which leads to %s; the baseline covers that only for other calls (hot via %s)",
			cmp.Or(w.call.Expr, "this"), what, callee.Label, known.Expr, w.root.Label),
		Chain: []finding.Step{
			{Pos: w.root.Pos, Text: w.root.Label + " is marked //hot:frame"},
			{Pos: w.call.Pos, Text: w.caller.Label + verb + callee.Label},
			{Pos: known.Pos, Text: "that leads to " + known.Expr + ", which is in the baseline"},
		},
		Remedy: "mend the known finding, or do without this call; to accept it, run -update-baseline",
	}
}
