package dangling

import (
	"fmt"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/verdict"
)

func (f *function) describe(x fact, r read, where ir.Instruction, place *scratch.Var) finding.Finding {
	why := x.stale
	var trace []finding.Step
	memory, remedy := "arena memory", "copy what is needed before the release, or release later"
	switch {
	case why.op == op.Put:
		memory, remedy = "pooled memory", "copy what is needed before the Put, or make the Put the last use"
	case why.op == op.Remove:
		memory, remedy = "a table's value", "copy the value before the Remove, or keep the handle and Get it again"
	case place != nil:
		memory, remedy = "what is left in the scratch place "+place.Name, "fill the place again before it is read, or reset the arena later"
	}
	if why.source != nil {
		trace = append(trace, f.list.Step(why.source, "%s takes the memory"))
	}
	if _, isExit := why.through.(*ir.Return); why.through != why.call && !isExit {
		trace = append(trace, f.list.Step(why.through, "%s is called"))
	}
	trace = append(trace, f.list.Step(why.call, "%s releases it"))

	verb := "uses"
	_, isReturn := where.(*ir.Return)
	switch {
	case r.isPut:
		verb, remedy = "releases", "make one Put on each path"
	case isReturn:
		verb, remedy = "returns", "return a copy, or leave the release to the caller"
	case where != r.at:
		verb = "passes on"
	}
	if where != r.at {
		trace = append(trace, f.list.Step(where, "%s passes it on"))
	}
	last := "%s uses it"
	if r.isPut {
		last = "%s releases it again"
	}
	call := why.call
	if !f.list.CanHold(call) {
		call = why.through
	}
	return finding.Finding{
		Message: fmt.Sprintf("%s %s %s after %s at %s", verdict.Quote(where), verb, memory, verdict.Quote(call), f.list.Line(call)),
		Chain:   append(trace, f.list.Step(r.at, last)), Remedy: remedy,
	}
}
