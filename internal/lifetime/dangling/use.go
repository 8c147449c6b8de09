package dangling

import (
	"fmt"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/verdict"
)

// A read is a use of an object that the caller can name.
type read struct {
	obj       *object
	at        ir.Instruction // the innermost one on the way to it that can hold a finding, if any
	after     *deed          // a release of an arena that may come first, or nil
	isPut     bool
	isDeep    bool // it may read what the object holds, too
	isCertain bool // the function has not put anything else in its place
}

func (f *frame) use(at ir.Instruction, v ir.Value) { f.useFacts(f.value(v), read{at: at}, at) }

// useArguments stands for a callee that reads all that it is given.
func (f *frame) useArguments(k *call) {
	for _, arg := range k.args {
		f.useFacts(f.withHeld(arg), read{at: k.at, isDeep: true}, k.at)
	}
}

// useLists stands for a call that reads its arguments, and only moves the pointers in them.
func (f *frame) useLists(k *call) {
	for _, arg := range k.args {
		f.useFacts(arg, read{at: k.at}, k.at)
	}
}

// withHeld adds to a value what the structs and lists that this function made for it hold.
func (f *frame) withHeld(v value) value {
	all := v
	for _, x := range v {
		if x.obj != nil && x.obj.kind == zeroed && x.obj.fn == nil && x.in == "" {
			all = append(slices.Clip(all), f.memory[x.obj]...)
		}
	}
	return all
}

func (f *frame) useFacts(facts value, r read, where ir.Instruction) {
	f.reportStale(facts, r, where)
	f.record(facts, r, f.done)
}

// record notes a use for the callers, which know whether the memory is stale, or from an arena that some
// earlier releases reset.
func (f *frame) record(facts value, r read, earlier []deed) {
	if !f.isFinal {
		return
	}
	isDirect := r.obj == nil
	add := func(after *deed) {
		r.after = after
		isSame := func(other read) bool {
			return other.obj == r.obj && other.isDeep == r.isDeep && (other.after == nil) == (after == nil) && (after == nil || after.isLike(*other.after))
		}
		if len(f.reads) < maxReads && !slices.ContainsFunc(f.reads, isSame) {
			f.reads = append(f.reads, r)
		}
	}
	wasCertain := isDirect || r.isCertain
	for _, x := range facts {
		if x.obj != nil && !x.obj.isInput {
			x.obj, x.maybe = f.anyOf(x.obj), true
		}
		if x.obj == nil || !x.obj.isInput || x.obj.kind == global || x.obj.kind == row || x.obj.named != nil || x.stale != nil {
			continue
		}
		r.obj, r.isCertain = x.obj, wasCertain && !x.maybe
		add(nil)
		for _, d := range earlier {
			if d.isOfArena() && d.target.isInput && (d.mark == nil || d.mark.isInput) {
				add(&d)
			}
		}
	}
}

// reportStale reports a use of stale facts, and then forgets that they are, so that one fault is one finding.
func (f *frame) reportStale(facts value, r read, where ir.Instruction) {
	for _, x := range facts {
		if x.stale == nil {
			continue
		}
		if !f.list.CanHold(where) {
			where = x.stale.through
		}
		if f.isFinal && f.list.CanHold(where) {
			f.list.Add(finding.Dangling, where, false, func() finding.Finding { return f.describe(x, r, where) })
		}
		f.change(func(y fact) fact {
			if y.stale != nil && y.stale.release == x.stale.release && y.stale.source == x.stale.source {
				y.stale, y.guards = nil, nil
			}
			return y
		})
	}
}

func (f *frame) describe(x fact, r read, where ir.Instruction) finding.Finding {
	why := x.stale
	var story []finding.Step
	memory, remedy := "arena memory", "copy what is needed before the release, or release later"
	switch {
	case why.op == op.Put:
		memory, remedy = "pooled memory", "copy what is needed before the Put, or make the Put the last use"
	case why.op == op.Remove:
		memory, remedy = "a table's value", "copy the value before the Remove, or keep the handle and Get it again"
	case x.obj != nil && x.obj.place != nil:
		memory, remedy = "what is left in the scratch place "+x.obj.place.Name, "fill the place again before it is read, or reset the arena later"
	}
	if why.source != nil {
		story = append(story, f.list.Step(why.source, "%s takes the memory"))
	}
	if _, isExit := why.through.(*ir.Return); why.through != why.release && !isExit {
		story = append(story, f.list.Step(why.through, "%s is called"))
	}
	story = append(story, f.list.Step(why.release, "%s releases it"))

	deed := "uses"
	_, isReturn := where.(*ir.Return)
	switch {
	case r.isPut:
		deed, remedy = "releases", "make one Put on each path"
	case isReturn:
		deed, remedy = "returns", "return a copy, or leave the release to the caller"
	case where != r.at:
		deed = "passes on"
	}
	if where != r.at {
		story = append(story, f.list.Step(where, "%s passes it on"))
	}
	last := "%s uses it"
	if r.isPut {
		last = "%s releases it again"
	}
	release := why.release
	if !f.list.CanHold(release) {
		release = why.through
	}
	return finding.Finding{
		Message: fmt.Sprintf("%s %s %s after %s at %s", verdict.Quote(where), deed, memory, verdict.Quote(release), f.list.Line(release)),
		Chain:   append(story, f.list.Step(r.at, last)), Remedy: remedy,
	}
}
