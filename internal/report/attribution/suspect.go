package attribution

import (
	"fmt"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// suspect notes an allocation under a root that is proved outright, which is a bug in the linter.
func (j *join) suspect(root *search.Root, stack []call, s heapprofile.Sample) {
	if root.Steady || !slices.Contains(j.roots[stack[0].SourceLine], root) || j.isOutsidePromise(stack, s.Bytes/s.Objects) || !j.isProved(root) {
		return
	}
	last := stack[len(stack)-1]
	j.coverage.note(finding.Step{Pos: last.position(), Text: fmt.Sprintf(
		"%s is proved, yet the profile shows it allocating in %s. If the profile is of this source, target and build tags, that is a bug in zeroalloc-lint: please report it",
		root.Label, last.label())})
}

func (j *join) isProved(root *search.Root) bool {
	isProved, ok := j.verdicts[root]
	if !ok {
		r := j.From(root)
		isProved = len(r.Failures)+len(r.Tolerated)+len(r.Engine)+len(r.Waivers) == 0
		j.verdicts[root] = isProved
	}
	return isProved
}

// isOutsidePromise reports whether a proof of the first function of a stack says nothing of its allocation.
func (j *join) isOutsidePromise(stack []call, size int64) bool {
	if stack[0].inlined { // this copy is its caller's, which answers for it if it is marked
		return true
	}
	for _, c := range stack {
		if c.Pkg == nil || c.isStale || source.IsTestFile(c.Base) || c.Name == "runtime.gopanic" || c.Name == "runtime.Goexit" {
			return true
		}
	}
	if last := stack[len(stack)-1]; last.Pkg.Path == "runtime" { // it defines time.Sleep, among others
		effect, _ := runtimefn.Lookup(last.Name, j.prog.Source.Build.Toolchain.OS)
		return effect < runtimefn.NewObject || slices.ContainsFunc(stack, j.neverReturns)
	}
	calls, _ := j.callsAt(stack)
	return slices.ContainsFunc(calls, func(c machine.Call) bool { return isRuntimeRecord(c, size) }) || slices.ContainsFunc(stack, j.neverReturns)
}

// neverReturns reports whether some of a line lies on the way to a panic or an exit.
func (j *join) neverReturns(c call) bool {
	if c.Pkg.Path == "runtime" {
		return false
	}
	for _, fn := range j.prog.Home(c.Func).FuncsAt(c.Base, c.Line) {
		for instr := range source.Instructions(fn) {
			if from, to := j.prog.Source.Span(instr); from <= c.line && c.line <= to && j.flow.NeverReturns(instr.Block()) {
				return true
			}
		}
	}
	return false
}
