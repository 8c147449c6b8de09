// Package escape finds arena memory that outlives its frame.
//
// It works out what each value under a root can point to, field by field, with a copy of a function for each
// chain of calls that reaches it. Everything that exists before the root runs is one lasting object. A call
// that cannot take arena memory is followed only once some gets to its arguments or into its results, so
// most of a library is never loaded.
package escape

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/reach"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/usage"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/verdict"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A Root is a function that runs in a frame, with the name that messages give to that frame.
type Root struct {
	Func  *ir.Function
	Label string
}

// Input is the program to check.
type Input struct {
	Program *program.Program
	Flow    *callgraph.Graph
	Policy  *policy.Policy
	Reach   *reach.Index
	Arenas  *usage.Graph
	Scratch scratch.Vars // Check fills in their arenas
	Roots   []Root
	// Reached are the user's functions that the roots can run. Those that are called back by a library
	// that is not followed are checked as roots.
	Reached []Root
}

type analysis struct {
	Input
	graph
	setup

	lasting, unfollowed, dataless *object
	anyLasting                    *node // a value of any type from lasting memory
	places                        map[*scratch.Var]*refill
	placeOrder                    []*refill
	dynamicTypes                  []types.Type // by their step, less firstTypeStep
	typeSteps                     map[string]path

	contexts     map[contextKey]*context
	copies       map[copyKey]int
	libraryFacts map[ir.Instruction]*int
	entered      map[*ir.Function][]*context

	sinks []sink
	hot   map[ir.Instruction]string
}

// Check adds the escapes to a list. It returns a root for each call that a frame makes on its way to an arena.
func Check(in Input, list *verdict.List) (hot map[ir.Instruction]string) {
	a := &analysis{
		Input: in, setup: surveySetup(in), anyLasting: new(node), places: map[*scratch.Var]*refill{}, typeSteps: map[string]path{},
		contexts: map[contextKey]*context{}, copies: map[copyKey]int{}, entered: map[*ir.Function][]*context{},
		libraryFacts: map[ir.Instruction]*int{}, hot: map[ir.Instruction]string{},
	}
	a.lasting, a.dataless = a.newObject(lasting, site{}), a.newObject(dataless, site{})
	a.unfollowed = a.newObject(unfollowed, site{})
	a.point(a.anyLasting, anywhere, a.lasting)
	a.solve()
	a.anyLasting.isFinal, a.lasting.contents.isFinal = true, true
	for _, root := range in.Roots {
		a.start(root)
	}
	a.solve()
	for _, root := range callersFirst(in.Reached, a.Program.Source) {
		if !slices.ContainsFunc(a.entered[root.Func], (*context).isChecked) {
			a.start(root).returnsToLibrary()
			a.solve()
		}
	}
	a.fillScratch()
	a.report(list)
	return a.hot
}

// start returns the context of a root, or nil if it needs none.
func (a *analysis) start(root Root) *context {
	if root.Func.Blocks == nil || !a.Reach.MayTake(root.Func) {
		return nil
	}
	c := a.newContext(root.Func, &origin{root.Label, a.Program.Source.PackageOf(root.Func)}, nil)
	c.lastingParams = root.Func.Params
	for _, captured := range root.Func.FreeVars {
		a.copy(a.anyLasting, c.node(captured))
	}
	return c
}

// returnsToLibrary gives away the results of a context, which may be nil.
func (c *context) returnsToLibrary() {
	if c == nil {
		return
	}
	for _, b := range c.fn.Blocks {
		if exit, ok := b.Control().(*ir.Return); ok {
			for _, v := range exit.Results {
				site{c, exit}.giveAway(c.node(v), lost, "a caller that is not followed")
			}
		}
	}
}

// callersFirst orders functions so that a helper is met through its caller, and is not taken for a root.
func callersFirst(funcs []Root, src *source.Program) []Root {
	isHelper := map[*ir.Function]bool{}
	for _, root := range funcs {
		for _, inner := range root.Func.AnonFuncs {
			isHelper[inner] = true
		}
		for instr := range source.Instructions(root.Func) {
			call, ok := instr.(ir.CallInstruction)
			if !ok || call.Common().StaticCallee() == nil {
				continue
			}
			if callee := call.Common().StaticCallee(); callee != root.Func && src.PackageOf(callee) != nil && !src.PackageOf(callee).Standard {
				isHelper[src.Body(callee)] = true
			}
		}
	}
	var first, rest []Root
	for _, root := range funcs {
		if isHelper[root.Func] {
			rest = append(rest, root)
		} else {
			first = append(first, root)
		}
	}
	return append(first, rest...)
}
