// Package lifetime finds arena and pool memory that is used beyond its
// lifetime: the findings escape, dangling, noreset and noreserve.
package lifetime

import (
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/dangling"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/escape"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/reach"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/usage"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/verdict"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A Root is a function of the user's that runs in a frame.
type Root = escape.Root

// Input is the component of a program to check.
type Input struct {
	Program *program.Program
	Flow    *callgraph.Graph
	Policy  *policy.Policy
}

// Hot returns the roots, and the functions under them in some packages. It loads IR, so it is called
// only when the build has package arena.
type Hot func(in func(*source.Package) bool) (roots, reached []Root)

// Check returns the lifetime findings, and the number that an allow waived.
func Check(in Input, hot Hot) (findings []finding.Finding, waived int) {
	list := verdict.NewList(in.Program, in.Policy)
	places := scratch.Find(in.Flow.Packages)
	index := reach.New(in.Program, in.Flow, places)
	users := index.ArenaUsers()
	arenas := usage.New(in.Program, in.Flow, users)
	if len(users) > 0 {
		roots, reached := hot(index.UsesArena)
		arenas.Check(list, escape.Check(escape.Input{
			Program: in.Program, Flow: in.Flow, Policy: in.Policy, Reach: index, Arenas: arenas, Scratch: places,
			Roots: roots, Reached: reached,
		}, list))
	}
	dangling.Check(dangling.Input{Program: in.Program, Flow: in.Flow, Reach: index, Arenas: arenas, Scratch: places}, list)
	return list.Result()
}
