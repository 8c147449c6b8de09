package escape

import (
	"fmt"
	"go/ast"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/verdict"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// maxTrace bounds the steps between the taking and the keeping of memory that a finding shows.
const maxTrace = 12

func (l leak) describe(list *verdict.List, at site) finding.Finding {
	memory := l.memory()
	what := "arena memory"
	var trace []finding.Step
	if memory.place != nil {
		what += " from the scratch place " + memory.place.Name
	} else {
		what += " taken at " + list.Line(memory.made.instr)
		trace = append(trace, list.Step(memory.made.instr, "%s takes arena memory"))
	}
	trace = append(trace, l.transfers(list)...)
	fault, remedy := l.wording(what)
	if at != l.site {
		fault += ", at " + list.Line(l.instr)
	}
	last, _ := l.wording("it")
	trace = append(trace, list.Step(l.instr, "%s %s", last))
	return finding.Finding{
		Message: fmt.Sprintf("%s %s (hot via %s)", verdict.Quote(at.instr), fault, at.root.label),
		Root:    at.root.label, Chain: trace, Remedy: remedy,
	}
}

func (l leak) wording(what string) (fault, remedy string) {
	const copyOut = "copy the data out (strings.Clone, or append to a buffer that lasts)"
	switch l.kind {
	case mixed:
		return "stores " + what + " in another arena", "take both from one arena, or copy the data across"
	case pooled:
		return "puts " + what + " in " + l.to + ", which outlives the frame", copyOut + ", or keep a handle"
	case contained:
		return "puts " + what + " in " + l.to + ", which outlives the frame", copyOut + ", or mark its field //hot:scratch if every frame empties it"
	case sent:
		return "sends " + what + " on a channel", "send a copy; if the receiver is done before the arena is reset, say so with //hot:allow escape -- reason"
	case spawned:
		return "gives " + what + " to a goroutine", "give it a copy; if the frame waits for it, say so with //hot:allow escape -- reason"
	case lost:
		return "passes " + what + " to " + l.to + ", and it may be kept", "pass a copy; if nothing keeps it, say so with //hot:allow escape -- reason"
	}
	return "keeps " + what + " past the frame", copyOut + ", keep a handle, or mark the place //hot:scratch if every frame refills it"
}

// transfers returns the stores, calls and returns by which memory got to a sink.
func (l leak) transfers(list *verdict.List) (steps []finding.Step) {
	var sites []site
	for _, t := range l.through {
		for ; t != nil; t = t.from {
			if t.by.instr != nil && t.by != l.site && source.Syntax(t.by.instr) != nil && !source.IsWrapper(t.by.fn) {
				sites = append(sites, t.by)
			}
		}
	}
	slices.Reverse(sites)
	for _, s := range sites {
		step := list.Step(s.instr, "%s holds it")
		switch instr := s.instr.(type) {
		case ir.CallInstruction:
			if source.Builtin(instr.Common()) == "" {
				step = list.Step(s.instr, "%s passes it on")
			}
		case *ir.Return:
			step = list.Step(s.instr, "%s hands it to the caller")
		case *ir.MakeClosure:
			step = list.Step(s.instr, "%s captures it")
		default:
			if _, isOperand := source.Syntax(s.instr).(ast.Expr); isOperand { // a temporary, or part of a literal
				continue
			}
		}
		if !slices.Contains(steps, step) && s.instr != l.memory().made.instr {
			steps = append(steps, step)
		}
	}
	if len(steps) > maxTrace {
		steps = slices.Delete(steps, maxTrace/2, len(steps)-maxTrace/2)
	}
	return steps
}
