// Package lifetime finds arena and pool memory that is used beyond its
// lifetime: the findings escape, dangling, noreset and noreserve.
package lifetime

import (
	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/flow"
	"github.com/zeroalloc/zeroalloc/internal/policy"
	"github.com/zeroalloc/zeroalloc/internal/program"
)

// A Root is a marked function, or an implementation of a contract, that has source.
type Root struct {
	Func  *ir.Function
	Label string
}

// Input is the program to check.
type Input struct {
	Program *program.Program
	Flow    *flow.Resolver
	Policy  *policy.Policy
	// Roots loads IR, so it is called only when the build has package arena.
	Roots func() []Root
}

// Check returns the lifetime findings, and the number that an allow waived.
func Check(in Input) (findings []finding.Finding, waived int) {
	return nil, 0
}
