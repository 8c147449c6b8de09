package dangling

import (
	"fmt"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/verdict"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// What a function gives to another goroutine, by a go statement or on a channel, lies in an object of kind
// handoff until the function does something that may wait. A Put before then races with that goroutine.

func (f *function) handOff(at ir.Instruction, v value) {
	o := f.object(identity{kind: handoff, tag: at})
	o.born = f.order[at.Block().Index]
	f.memory[o] = v
}

// wait takes the other goroutines to be done with what they were given, and to have received what was sent.
func (f *function) wait() {
	for o, held := range f.memory {
		if o.kind == handoff {
			delete(f.memory, o)
		} else if o.isChannel {
			f.memory[o] = held.withUnsure(true)
		}
	}
}

func (f *function) hasHandoff() bool {
	for o := range f.memory {
		if o.kind == handoff || o.isChannel {
			return true
		}
	}
	return false
}

// mayWait reports whether a call may wait for another goroutine, as far as some depth of the user's callees shows.
func (a *analysis) mayWait(call *ir.CallCommon, depth int) bool {
	callee := call.StaticCallee()
	switch o := op.OfCall(call); {
	case source.Builtin(call) != "", o != op.None && o != op.For && o != op.Unknown:
		return false
	case callee == nil || depth == 0:
		return true
	case !a.Reach.IsOwn(callee):
		pkg := a.Program.Source.PackageOf(callee)
		return pkg == nil || !slices.Contains([]string{"bytes", "strings", "strconv", "slices", "log"}, pkg.Path)
	}
	body := a.Program.Source.Body(callee)
	if body == nil {
		return true
	}
	for instr := range source.Instructions(body) {
		switch instr := instr.(type) {
		case *ir.Recv, *ir.Send, *ir.Select:
			return true
		case ir.CallInstruction:
			if a.mayWait(instr.Common(), depth-1) {
				return true
			}
		}
	}
	return false
}

func (f *function) spawn(at *ir.Go) {
	k := f.newCall(at)
	f.useArguments(k)
	operands := null.with(field(0), k.callee)
	for i, arg := range k.args {
		operands = operands.with(field(i+1), arg)
	}
	f.handOff(at, operands)
}

func (f *function) send(at ir.Instruction, channel, v ir.Value) {
	f.wait()
	if sent := f.value(v); isTracked(v.Type()) {
		f.useFacts(f.withHeld(sent), read{at: at, isDeep: true}, at)
		markChannel(f.value(channel))
		f.add(f.value(channel), anyElement, sent.revived(always))
		f.handOff(at, sent.revived(always))
	}
}

func markChannel(v value) {
	for _, x := range v {
		if x.obj != nil && x.obj.kind != forgotten {
			x.obj.isChannel = true
		}
	}
}

func (f *function) receive(at ir.Instruction, channel ir.Value) value {
	v := f.anyItem(at, f.value(channel), anyElement).withUnsure(false)
	f.remove(f.value(channel), received)
	return v
}

// choose returns the results of a select statement. Its sends are made on the way into their cases.
func (f *function) choose(choice *ir.Select) value {
	results, i := null, 2
	for _, state := range choice.States {
		if state.Send == nil {
			results, i = results.with(field(i), f.receive(choice, state.Chan)), i+1
		}
	}
	return results
}

// enterCase makes the send of the case of a select statement that a block is the body of.
func (f *function) enterCase(b *ir.BasicBlock) {
	if len(b.Preds) != 1 {
		return
	}
	branch, ok := b.Preds[0].Control().(*ir.ConstantSwitch)
	if !ok {
		return
	}
	if index, ok := branch.Tag.(*ir.Extract); ok {
		choice, isSelect := index.Tuple.(*ir.Select)
		if i, ok := integer(branch.Conds[slices.Index(b.Preds[0].Succs, b)]); ok && isSelect && i >= 0 && choice.States[i].Send != nil {
			f.send(verdict.Case{Select: choice, State: choice.States[i]}, choice.States[i].Chan, choice.States[i].Send)
		}
	}
}

// checkHandoffs reports what other goroutines may still use of the memory that a Put has just released.
func (f *function) checkHandoffs(r release) {
	for _, o := range written(f.state) {
		if o.kind != handoff || f.memory[o] == nil || f.testsCount() {
			continue
		}
		operands, now := f.memory[o], f.state
		if at, ok := o.tag.(*ir.Go); ok {
			if !f.isFinal {
				continue
			}
			k := f.newCall(at)
			k.callee = f.get(operands, field(0))
			for i := range k.args {
				k.args[i] = f.get(operands, field(i+1))
			}
			f.state = now.clone()
			f.wait()
			f.change(func(x fact) fact { // the goroutine may have run before any other release
				if x.stale != nil && x.stale.call != r.call {
					x.stale, x.guards = nil, nil
				}
				return x
			})
			f.isElsewhere = true
			f.call(k)
			f.state, f.isElsewhere = now, false
		} else if slices.ContainsFunc(f.withHeld(operands), func(x fact) bool { return x.stale != nil && x.stale.call == r.call }) {
			at := o.tag.(ir.Instruction)
			for _, held := range f.memory {
				for _, x := range held {
					if x.stale != nil && x.stale.through == r.through {
						x.stale.sentAt = at
					}
				}
			}
			f.reportSend(at, r)
		}
	}
}

// reportSend reports a send, unless a use of what was sent turns up, which says more.
func (f *function) reportSend(at ir.Instruction, r release) {
	if !f.isFinal || !f.list.CanHold(at) {
		return
	}
	f.postponed = append(f.postponed, func() {
		if f.cited[at] {
			return
		}
		f.list.Add(finding.Dangling, at, false, func() finding.Finding {
			return finding.Finding{
				Message: fmt.Sprintf("%s sends pooled memory that %s at %s releases without waiting for the receiver", verdict.Quote(at), verdict.Quote(r.through), f.list.Line(r.through)),
				Chain:   []finding.Step{f.list.Step(at, "%s sends it"), f.list.Step(r.call, "%s releases it")},
				Remedy:  "send a copy, or leave the Put to the receiver",
			}
		})
	})
}
