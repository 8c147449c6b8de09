// Package steady tells the allocations that stop in a steady state from those that go on for ever.
//
// An allocation gets a milder class than always only by a Claim: a rule that fits its code, on memory that is
// shown to outlast the frame. Most claims also assume something of all other hot code, such as that nothing
// empties a cache. Analysis.Broken checks those. Nothing here is safe for concurrent use.
package steady

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Rule is a reason why an allocation stops.
type Rule uint8

// The rules.
const (
	KeptGrowth     Rule = iota + 1 // an append whose result goes back where the slice came from
	MapGrowth                      // an insert into a map that outlasts the frame
	Resize                         // the branch that enlarges a buffer which is too small
	CacheMiss                      // the branch that adds what a search did not find
	PoolMiss                       // what a sync.Pool or a free list does when it is empty
	FirstUse                       // the branch of a nil or flag check that satisfies the check
	RunOnce                        // what a sync.Once runs
	SteadyContract                 // a call through a contract that promises only a steady state
	ErrorPath                      // a path that returns, records or handles an error
)

// Class returns the class that the rule gives.
func (r Rule) Class() finding.Class {
	switch r {
	case 0:
		return finding.Always
	case FirstUse, RunOnce:
		return finding.Once
	case ErrorPath:
		return finding.OnError
	}
	return finding.Amortized
}

// A Claim is a rule that holds as long as its assumptions do.
type Claim struct {
	Rule    Rule
	Assumes []Assumption
}

// An Assumption is an invariant of a location that hot code must keep.
type Assumption struct {
	Location  Location
	Invariant Invariant
}

// An Invariant is a set of things that stay true of a location.
type Invariant uint8

// The invariants.
const (
	KeepsCapacity Invariant = 1 << iota
	KeepsLength
	KeepsEntries // nothing is deleted from a map, and a list is not emptied at once
	StaysSet     // it is not nil, zero or false
	StaysFilled  // its length is not zero
	StaysClear   // it is false
	IsRefilled   // unlike the others, this takes a write: some hot code puts values back

	keepsAll = IsRefilled - 1
)

func assuming(rule Rule, at Location, invariant Invariant) Claim {
	return Claim{rule, []Assumption{{at, invariant}}}
}

// An Analysis holds what is known of one component of a program.
type Analysis struct {
	prog   *program.Program
	graph  *callgraph.Graph
	flow   *controlflow.Analysis
	world  *constprop.World
	isCold func(*ir.Function) bool

	broken     map[Assumption]bool
	funcs      map[funcKey]*Func
	familiesOf map[*ir.Function]*families
	failing    map[*ir.Function][]bool
	reads      map[depthKey][]Location
	writers    map[*ir.Function]*writer
	entered    map[callKey]*constprop.Env // by the scans of Broken, which repeat; nil for a callee without source

	extensions map[resultKey]*extension
	extended   []resultKey // those that have a parameter, in order
}

// maxDepth is how many calls deep a callee is read, for what it returns, reads or stores.
const maxDepth = 3

type depthKey struct {
	fn    *ir.Function
	depth int
}

// New returns an Analysis in which no assumption is broken yet.
func New(prog *program.Program, graph *callgraph.Graph, flow *controlflow.Analysis, world *constprop.World, isCold func(*ir.Function) bool) *Analysis {
	return &Analysis{
		prog: prog, graph: graph, flow: flow, world: world, isCold: isCold, broken: map[Assumption]bool{}, funcs: map[funcKey]*Func{},
		familiesOf: map[*ir.Function]*families{}, failing: map[*ir.Function][]bool{}, reads: map[depthKey][]Location{},
		writers: map[*ir.Function]*writer{}, entered: map[callKey]*constprop.Env{}, extensions: map[resultKey]*extension{},
	}
}

// Holds reports whether none of some assumptions is known to be broken.
func (a *Analysis) Holds(assumptions []Assumption) bool {
	return !slices.ContainsFunc(assumptions, func(x Assumption) bool { return a.broken[x] })
}

// Best returns the mildest of some claims that hold, or the zero Claim, whose class is always.
func (a *Analysis) Best(claims []Claim) (best Claim) {
	for _, c := range claims {
		if c.Rule.Class() > best.Rule.Class() && a.Holds(c.Assumes) {
			best = c
		}
	}
	return best
}

// A Func is a function in a context, with what its caller has shown of its memory.
type Func struct {
	*Analysis
	Env    *constprop.Env
	memory Memory
	depth  int
	claims map[*ir.BasicBlock][]Claim // see claimsOf

	// What Forget drops.
	lasting   map[ir.Value]*lasting
	workedOut []ir.Value // those values, in order
	kept      map[*family]*keeping
	guards    map[*ir.BasicBlock][]guard
}

type funcKey struct {
	env    *constprop.Env
	memory Memory
	depth  int
}

// Func returns a function in a context.
func (a *Analysis) Func(env *constprop.Env, memory Memory) *Func { return a.funcAt(env, memory, 0) }

func (a *Analysis) funcAt(env *constprop.Env, memory Memory, depth int) *Func {
	memory = memory.of(env.Fn)
	key := funcKey{env, memory, depth}
	if a.funcs[key] == nil {
		a.funcs[key] = &Func{Analysis: a, Env: env, memory: memory, depth: depth}
	}
	return a.funcs[key]
}

// Coarse returns f in the context of constprop.Env.Coarse.
func (f *Func) Coarse() *Func { return f.funcAt(f.Env.Coarse(), f.memory, f.depth) }

// Forget frees what can be worked out again.
func (f *Func) Forget() {
	f.lasting, f.workedOut, f.kept, f.guards = nil, nil, nil, nil
	delete(f.familiesOf, f.Env.Fn)
	f.Env.Forget()
}

// Claims returns the claims of what an instruction allocates, or calls.
func (f *Func) Claims(instr ir.Instruction) []Claim {
	claims := f.blockClaims(instr.Block(), instr)
	if f.makesReturnedError(instr) {
		claims = append(claims, Claim{Rule: ErrorPath})
	}
	if call, ok := instr.(ir.CallInstruction); ok {
		claims = append(claims, f.callClaims(call)...)
	}
	return claims
}

func (f *Func) blockClaims(b *ir.BasicBlock, instr ir.Instruction) []Claim {
	var claims []Claim
	if f.isErrorPath(b) {
		claims = append(claims, Claim{Rule: ErrorPath})
	}
	for _, g := range f.guardsOf(b) {
		if g.covers(b, instr) {
			claims = append(claims, g.claim)
		}
	}
	return claims
}

// callClaims knows the functions of the standard library that keep a cache or a pool, or run something once.
func (f *Func) callClaims(call ir.CallInstruction) []Claim {
	switch name := calleeName(call); name {
	case "unique.Make":
		return []Claim{{Rule: CacheMiss}}
	case "regexp.Regexp.Match", "regexp.Regexp.MatchString": // they ask for no positions, so they append none
		return []Claim{{Rule: PoolMiss}}
	case "fmt.Append", "fmt.Appendf", "fmt.Appendln":
		if call := call.Value(); call != nil {
			return f.formatClaims(call)
		}
	case "sync.Once.Do", "sync.Map.LoadOrStore", "sync.Pool.Get", "sync.Pool.Put":
		if !f.lasts(call.Common().Args[0]).Outlasts() {
			return nil
		}
		switch at := f.locate(call.Common().Args[0]); name {
		case "sync.Once.Do":
			return []Claim{assuming(RunOnce, at, StaysSet)}
		case "sync.Map.LoadOrStore":
			return []Claim{assuming(CacheMiss, at, KeepsEntries)}
		case "sync.Pool.Get":
			return []Claim{{PoolMiss, []Assumption{{at, IsRefilled}, {at, KeepsEntries}}}}
		default:
			return []Claim{assuming(PoolMiss, at, KeepsEntries)}
		}
	}
	return nil
}

// calleeName returns the typeid.Func of the function that v is a static call of, or "".
func calleeName(v any) string {
	if call, ok := v.(ir.CallInstruction); ok {
		if callee := call.Common().StaticCallee(); callee != nil && !source.IsWrapper(callee) {
			if f, ok := callee.Object().(*types.Func); ok {
				return typeid.Func(f)
			}
		}
	}
	return ""
}

// bodyOf returns the source of the function that a call names, or nil.
func (a *Analysis) bodyOf(call *ir.CallCommon) *ir.Function {
	callee := call.StaticCallee()
	if callee == nil || source.IsWrapper(callee) {
		return nil
	}
	if pkg := a.prog.Source.PackageOf(callee); pkg == nil || pkg.Path == "runtime" || pkg.Path == "reflect" {
		return nil
	}
	return a.prog.Source.Body(callee)
}

// nearbyBodyOf is bodyOf, unless that would load another package than the user's.
func (a *Analysis) nearbyBodyOf(call ir.CallInstruction) *ir.Function {
	if callee, src := call.Common().StaticCallee(), a.prog.Source; callee != nil &&
		(src.PackageOf(callee) == src.PackageOf(call.Parent()) || src.PackageOf(callee).Tier() == source.User) {
		return a.bodyOf(call.Common())
	}
	return nil
}
