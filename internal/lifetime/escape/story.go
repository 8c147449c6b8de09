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

// maxStory bounds the steps between the taking and the keeping of memory that a finding shows.
const maxStory = 12

func (l leak) describe(list *verdict.List, at site) finding.Finding {
	memory := l.memory()
	what := "arena memory"
	var story []finding.Step
	if memory.place != nil {
		what += " from the scratch place " + memory.place.Name
	} else {
		what += " taken at " + list.Line(memory.made.instr)
		story = append(story, list.Step(memory.made.instr, "%s takes arena memory"))
	}
	story = append(story, l.journey(list)...)
	deed, remedy := l.verdict(what)
	if at != l.site {
		deed += ", at " + list.Line(l.instr)
	}
	last, _ := l.verdict("it")
	story = append(story, list.Step(l.instr, "%s %s", last))
	return finding.Finding{
		Message: fmt.Sprintf("%s %s (hot via %s)", verdict.Quote(at.instr), deed, at.root.label),
		Root:    at.root.label, Chain: story, Remedy: remedy,
	}
}

func (l leak) verdict(what string) (deed, remedy string) {
	const copyOut = "copy the data out (strings.Clone, or append to a buffer that lasts)"
	switch l.fate {
	case mixed:
		return "stores " + what + " in another arena", "take both from one arena, or copy the data across"
	case pooled:
		return "puts " + what + " in " + l.to + ", which outlives the frame", copyOut + ", or keep a handle"
	case sent:
		return "sends " + what + " on a channel", "send a copy; if the receiver is done before the arena is reset, say so with //hot:allow escape -- reason"
	case spawned:
		return "gives " + what + " to a goroutine", "give it a copy; if the frame waits for it, say so with //hot:allow escape -- reason"
	case lost:
		return "passes " + what + " to " + l.to + ", and it may be kept", "pass a copy; if nothing keeps it, say so with //hot:allow escape -- reason"
	}
	return "keeps " + what + " past the frame", copyOut + ", keep a handle, or mark the place //hot:scratch if every frame refills it"
}

// journey returns the stores, calls and returns by which memory got to a sink.
func (l leak) journey(list *verdict.List) (steps []finding.Step) {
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
	if len(steps) > maxStory {
		steps = slices.Delete(steps, maxStory/2, len(steps)-maxStory/2)
	}
	return steps
}
