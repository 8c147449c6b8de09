package describe

import (
	"go/ast"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/allocation/summary"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A grapher turns the calls of a search into plain data.
type grapher struct {
	Describer
	ranking bool

	graph      finding.Graph
	visits     map[*search.Visit]*finding.Node
	callees    map[*search.Callees]*finding.Node
	nestings   map[*sites.Node][]finding.Nesting
	modules    map[*sites.Targets]string
	countdowns controlflow.Countdowns
}

// CallGraph returns the ways to the findings of a search that has kept its calls. Findings must have made
// them of its failures. Unless it is for ranking, it says of an edge only whether it is in a loop.
func (d Describer) CallGraph(r *search.Result, findings []finding.Finding, ranking bool) finding.Graph {
	g := &grapher{
		Describer: d, ranking: ranking, visits: map[*search.Visit]*finding.Node{}, callees: map[*search.Callees]*finding.Node{},
		nestings: map[*sites.Node][]finding.Nesting{}, modules: map[*sites.Targets]string{}, countdowns: controlflow.Countdowns{},
	}
	visits, callees := leadingToFailures(r)
	isRead := map[*ir.Function]bool{nil: true}
	for _, v := range r.Visits {
		if fn := v.Node.Source(); ranking && !isRead[fn] {
			isRead[fn] = true
			g.countdowns.Add(fn)
		}
		if visits[v] {
			g.visits[v] = g.add(g.nodeOf(v))
		}
	}
	for _, c := range r.Calls {
		if callees[c.Callees] {
			g.addCall(c)
		}
	}
	for i, group := range d.group(r.Failures) {
		for _, o := range group {
			g.addFailure(o, findings[i].Key())
		}
	}
	return g.graph
}

func leadingToFailures(r *search.Result) (visits map[*search.Visit]bool, callees map[*search.Callees]bool) {
	callers, among := map[*search.Callees][]*search.Visit{}, map[*search.Visit][]*search.Callees{}
	for _, c := range r.Calls {
		if callers[c.Callees] = append(callers[c.Callees], c.From); len(callers[c.Callees]) == 1 {
			for _, callee := range c.Callees.List {
				among[callee.To] = append(among[callee.To], c.Callees)
			}
		}
	}
	visits, callees = map[*search.Visit]bool{}, map[*search.Callees]bool{}
	var queue []*search.Visit
	for _, o := range r.Failures {
		queue = append(queue, o.At)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if visits[queue[0]] {
			continue
		}
		visits[queue[0]] = true
		for _, c := range among[queue[0]] {
			if !callees[c] {
				callees[c], queue = true, append(queue, callers[c]...)
			}
		}
	}
	return visits, callees
}

func (g *grapher) add(n finding.Node) *finding.Node {
	g.graph = append(g.graph, &n)
	return &n
}

func (g *grapher) nodeOf(v *search.Visit) finding.Node {
	if v.From == nil {
		return finding.Node{Role: finding.Start, Label: v.Root.Label, Pos: g.Prog.Source.Position(v.Root.Pos), Steady: v.Root.Steady}
	}
	fn := v.Node.Source()
	if fn == nil || fn.Source() == nil {
		return finding.Node{}
	}
	n := finding.Node{Role: finding.Function, Func: trustName(v.Node), Label: label(v.Node), Pos: g.Prog.Source.Position(fn.Source().Pos())}
	switch fn.Source().(type) {
	case *ast.FuncLit:
		n.Role = finding.Literal
	case *ast.RangeStmt:
		n.Role = finding.LoopBody
	}
	return n
}

func (g *grapher) addCall(c search.Call) {
	to := g.callees[c.Callees]
	if to == nil {
		to = g.add(g.entryOf(c.Item, c.Callees.List[0].Detour))
		g.callees[c.Callees] = to
		for _, callee := range c.Callees.List {
			if g.visits[callee.To] == nil {
				continue
			}
			e := finding.Edge{To: g.visits[callee.To], Nesting: g.nestingAlong(callee.Detour, callee.Last)}
			if g.isChoice(c.Item) || len(callee.Detour) > 0 && (callee.Last == nil || g.isChoice(callee.Last)) {
				e.Conditions++ // the choice of a target, or a way that is not known
			}
			to.Edges = append(to.Edges, e)
		}
	}
	e := finding.Edge{To: to, Nesting: g.nestingOf(c.Item)}
	if c.Item.In.Func != nil && c.Item.Instr != nil {
		e.Pos, e.End = g.Position(c.Item)
		e.Expr = quote(c.Item)
		e.Callee, e.Indirect = g.calleeOf(c.Item)
	}
	g.visits[c.From].Edges = append(g.visits[c.From].Edges, e)
}

// isChoice reports whether a call may run something else than a given target.
func (g *grapher) isChoice(call *sites.Item) bool {
	if !g.ranking || !call.IsDynamic() {
		return false
	}
	targets := g.Targets(call)
	return targets != nil && len(targets.Edges)+len(targets.Free) > 1
}

// calleeOf names what a call is of. It goes by the source, since releases of Go differ in what they devirtualize.
func (g *grapher) calleeOf(it *sites.Item) (name string, isIndirect bool) {
	call, ok := it.Instr.(ir.CallInstruction)
	if !ok {
		return quote(it), true
	}
	common := call.Common()
	if common.IsInvoke() {
		return typeid.Func(common.Method), true
	}
	if fn := common.StaticCallee(); fn != nil && fn.Parent() != nil {
		return source.Label(fn), false
	} else if fn != nil {
		if f, ok := fn.Object().(*types.Func); ok && f.Pkg() != nil {
			home := g.Prog.Source.Package(f.Pkg().Path())
			return typeid.Func(f), home == nil || !g.Prog.IsOwn(home.Package)
		}
	}
	if syntax, ok := it.Syntax.(*ast.CallExpr); ok {
		return source.Quote(syntax.Fun), true
	}
	return quote(it), true
}

func (g *grapher) addFailure(o search.Outcome, key finding.Key) {
	failure := g.add(finding.Node{Role: finding.Failure, Pos: key.Pos, Finding: key, Class: o.Class})
	e := finding.Edge{To: failure, Nesting: g.nestingOf(o.Item)}
	if o.Site != nil {
		failure.Certain = o.Site.Certain
	} else if g.ranking {
		entry := g.add(g.entryOf(o.Item, o.Witness.Path))
		e.To, entry.Edges = entry, []finding.Edge{{To: failure}}
		if failure.Certain = g.IsCertain(o); !failure.Certain {
			failure.Module = g.moduleOf(o)
			// The loops of a library say little of how often it allocates, since most are on its slow paths.
			if entry.Edges[0].Conditions = g.nestingAlong(o.Witness.Path, o.Witness.Item).Conditions; g.isChoice(o.Item) {
				entry.Edges[0].Conditions++
			}
		}
	}
	g.visits[o.At].Edges = append(g.visits[o.At].Edges, e)
}

// entered returns the first function on a path that is no wrapper, if the call that starts it can enter no other.
func (g *grapher) entered(call *sites.Item, path []summary.Step) *sites.Node {
	edges := g.Targets(call).Edges
	differs := func(e *sites.Edge) bool { return e.Body.Of.SourceLine != edges[0].Body.Of.SourceLine }
	if call.In.Body == nil || slices.ContainsFunc(edges, differs) { // a mark outranks a waiver
		return nil
	}
	for _, step := range path {
		if step.Via != nil && step.Via.IsDynamic() {
			break
		}
		if !step.To.Body.Of.IsWrapper() {
			return step.To
		}
	}
	return nil
}

func (g *grapher) entryOf(call *sites.Item, path []summary.Step) finding.Node {
	n := g.entered(call, path)
	if n == nil || n.Own || n.Func == nil || n.Source().Parent() != nil {
		return finding.Node{}
	}
	at, _ := g.Position(call)
	return finding.Node{Role: finding.Library, Func: trustName(n), Label: label(n), Pos: at}
}

// moduleOf returns the module of a third party that holds all the other code that a call can enter, or "".
func (g *grapher) moduleOf(o search.Outcome) string {
	if n := g.entered(o.Item, o.Witness.Path); n != nil && n.Pkg.Tier() == source.Library {
		return n.Pkg.Module
	} else if n != nil || o.Item.In.Body == nil {
		return ""
	}
	targets := g.Targets(o.Item)
	module, ok := g.modules[targets]
	if !ok {
		for _, e := range targets.Edges {
			pkg := g.Prog.Home(e.Body.Of)
			if g.Prog.IsOwn(pkg.Package) && !e.Body.Of.IsWrapper() {
				continue
			}
			if pkg.Tier() != source.Library || module != "" && module != pkg.Module {
				module = ""
				break
			}
			module = pkg.Module
		}
		g.modules[targets] = module
	}
	return module
}

// nestingAlong adds up the nestings of the calls on a path through other code, and of the item that it ends in.
func (g *grapher) nestingAlong(path []summary.Step, last *sites.Item) finding.Nesting {
	sum := g.nestingOf(last)
	for _, step := range path[min(1, len(path)):] {
		n := g.nestingOf(step.Via)
		if step.Via != nil && g.isChoice(step.Via) {
			n.Conditions++
		}
		sum = sum.Plus(n)
	}
	return sum
}

func (g *grapher) nestingOf(it *sites.Item) (n finding.Nesting) {
	if it == nil || it.Instr == nil || it.Instr.Block() == nil || it.In.Func == nil {
		return n
	}
	b, env := it.Instr.Block(), it.In.Func.Env
	if !g.ranking || b.Parent() != env.Fn {
		if controlflow.InLoop(b) {
			n.Loops = 1
		}
		return n
	}
	if g.nestings[it.In] == nil {
		g.nestings[it.In] = controlflow.Nestings(env.Fn, env.IsTaken, g.countdowns)
		env.Forget()
	}
	return g.nestings[it.In][b.Index]
}
