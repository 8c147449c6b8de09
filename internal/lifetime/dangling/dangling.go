// Package dangling finds uses of memory after its Reset, Rewind, Put or Remove.
//
// It runs each function on symbols: a state says what each value and each part of memory refers to, and a
// release marks as stale every reference to its target that exists at that point. A release acts only on
// what is certain to be its target, and a stale reference counts on any path that its conditions allow.
// What a function reads, releases, writes and returns is summed up in terms of its arguments, and applied at
// each call.
package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/reach"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/usage"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/verdict"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// helperDepth is how many calls deep the functions that neither take nor release are followed, to see whether
// they read their arguments or return a part of them. Past it, they read all and return none.
const helperDepth = 4

// Input is the program to check.
type Input struct {
	Program *program.Program
	Flow    *callgraph.Graph
	Reach   *reach.Index
	Arenas  *usage.Graph
	Scratch scratch.Vars
}

type analysis struct {
	Input
	hasMarks  bool
	list      *verdict.List
	summaries map[*ir.Function]map[variant]*summary // nil while one is being made
	callees   map[ir.CallInstruction]callees
	keys      map[string]path // the steps of constant map keys

	// Some findings depend on the rest of the program, and are decided last.
	postponed []func()
	isExcused map[*scratch.Var]bool   // a frame leaves it empty, or fills it in a way that is not followed
	cited     map[ir.Instruction]bool // the sends whose receivers have a finding
}

// A variant is a function, with what is known of the call that it is run for.
type variant struct {
	fn            *ir.Function
	depth         int  // what is left of helperDepth
	watchesInputs bool // the caller needs to know what becomes of its arguments
	isGivenView   bool // an argument is memory that a caller puts back
	readsGlobals  bool // a package variable holds memory that has been put back
	callbacks     [3]callback
}

// A callback is a parameter or a captured variable that is known to be a certain function.
type callback struct {
	index      int
	isCaptured bool
	fn         *ir.Function
}

// Check adds the stale uses in the user's code to a list.
func Check(in Input, list *verdict.List) {
	a := &analysis{
		Input: in, list: list, summaries: map[*ir.Function]map[variant]*summary{}, callees: map[ir.CallInstruction]callees{},
		keys: map[string]path{}, isExcused: map[*scratch.Var]bool{}, cited: map[ir.Instruction]bool{},
	}
	a.hasMarks = slices.ContainsFunc(in.Flow.Packages, func(pkg *source.Package) bool {
		return in.Program.IsOwn(pkg.Package) && len(pkg.Directives().Funcs) > 0
	})
	in.Reach.Propagate(func(fn *ir.Function) bool {
		delete(a.summaries, fn) // they were made before one of its callees was known to release
		return a.summaryOf(variant{fn: fn, depth: helperDepth}).hasRelease()
	})
	for _, pkg := range in.Reach.ArenaUsers() {
		for _, fn := range pkg.Funcs() {
			if fn.Blocks != nil && len(in.Scratch) > 0 && a.isFrame(fn) {
				a.summaryOf(variant{fn: fn, depth: helperDepth})
			}
		}
	}
	for _, report := range a.postponed {
		report()
	}
}

func (a *analysis) summaryOf(v variant) *summary {
	known := a.summaries[v.fn]
	if known == nil {
		known = map[variant]*summary{}
		a.summaries[v.fn] = known
	}
	if _, ok := known[v]; !ok {
		known[v] = nil
		known[v] = a.newFunction(v).run()
	}
	return known[v]
}
