package dangling

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
)

const (
	maxWrites  = 16 // objects that a function is known to write
	maxWritten = 24 // facts about each
	maxReads   = 48
)

// A summary is what a function does, in terms of its own objects.
type summary struct {
	fn       *ir.Function
	reads    []read
	releases []release // their guards are about the function's parameters, and its results as a result of nil
	writes   []write
	results  value // nil if it never returns
}

// A write is the contents of an object when the function returns.
type write struct {
	to       *object
	contents value
}

// An exit is a return statement.
type exit struct {
	at      *ir.Return
	state   *state
	results value
}

func (f *function) leave(ret *ir.Return) {
	for _, v := range ret.Results {
		f.reportStale(f.withHeld(f.value(v)), read{at: ret}, ret)
	}
	if !f.isFinal {
		return
	}
	results := f.tuple(ret.Results)
	if len(ret.Results) == 1 {
		results = f.value(ret.Results[0])
	}
	f.exits = append(f.exits, exit{ret, &state{memory: f.clone().memory, values: map[ir.Value]value{}, done: slices.Clone(f.done)}, results})
}

func (f *function) summarize() *summary {
	s := &summary{fn: f.fn, reads: f.reads}
	if len(f.exits) == 0 {
		return s
	}
	end := f.exits[0].state.clone()
	for _, e := range f.exits {
		f.merge(end, e.state)
		s.results = f.join(s.results, e.results)
	}
	for _, d := range end.done {
		d.guards = d.guards.without(func(g guard) bool { _, isParam := g.subject.(*ir.Parameter); return !isParam })
		if !d.isCertain {
			d.guards = slices.Concat(d.guards, f.resultGuards(d))
		}
		s.releases = append(s.releases, d)
	}
	seen := map[*object]bool{}
	var pending []*object
	expose := func(o *object) {
		if end.memory[o] != nil && !seen[o] {
			seen[o], pending = true, append(pending, o)
		}
	}
	for _, d := range s.releases { // above all, whether what is released is still where it was found
		expose(d.target.parent)
	}
	limit := len(pending) + maxWrites
	for _, x := range s.results {
		expose(x.obj)
	}
	for _, o := range written(end) {
		if o.isInput {
			expose(o)
		}
	}
	for ; len(pending) > 0 && len(s.writes) < limit; pending = pending[1:] {
		contents := f.outline(pending[0], end.memory[pending[0]])
		s.writes = append(s.writes, write{pending[0], contents})
		for _, x := range contents {
			expose(x.obj)
		}
	}
	return s
}

// outline returns the contents of an object, or if there is much to say, only the arena memory among them.
func (f *function) outline(o *object, contents value) value {
	if len(contents) <= maxWritten {
		return contents
	}
	kept := contents.only(func(x fact) bool { return x.at != "" && x.isArenaMemory() })
	return normal(append(kept, fact{obj: f.object(identity{kind: found, parent: o, at: f.exits[0].at})}))
}

// resultGuards returns what the results are whenever a release has been made, so that a caller who tests
// them may go on using the memory.
func (f *function) resultGuards(d release) (all guards) {
	for i := range f.fn.Signature.Results().Len() {
		seen := map[bool]bool{}
		for _, e := range f.exits {
			j := slices.IndexFunc(e.state.done, d.isLike)
			if j < 0 {
				continue
			}
			v := returned(e.at, i)
			truth, ok := f.truthOf(v, slices.Concat(e.state.done[j].guards, f.blockGuards(e.at.Block())))
			if !ok && types.Identical(v.Type(), types.Universe.Lookup("error").Type()) {
				truth, ok = true, true
			}
			if seen[truth] = true; !ok {
				seen[!truth] = true
			}
		}
		if len(seen) == 1 {
			all = append(all, guard{subject: result{nil, i}, holds: seen[true]})
		}
	}
	return all
}

// returned returns a result as the source has it. In a function with defers it goes through a variable.
func returned(ret *ir.Return, i int) ir.Value {
	if load, ok := ret.Results[i].(*ir.Load); ok {
		for _, instr := range slices.Backward(ret.Block().Instrs) {
			if store, ok := instr.(*ir.Store); ok && store.Addr == load.X {
				return store.Val
			}
		}
	}
	return ret.Results[i]
}

// repeat runs a marked function frame after frame, to see whether memory that it leaves in a scratch place
// is still there to be read after its arena has come round.
func (f *function) repeat(s *summary) {
	if len(f.exits) == 0 || !slices.ContainsFunc(s.releases, func(d release) bool { return d.isOfArena() && d.isCertain && d.op != op.Rewind }) {
		return
	}
	again := *s
	again.reads = slices.DeleteFunc(slices.Clone(s.reads), func(r read) bool { return !r.isCertain || r.obj.place == nil })
	f.state = f.start()
	k := &call{common: new(ir.CallCommon), callee: null, isCertain: true}
	for _, param := range f.fn.Params {
		k.args = append(k.args, f.value(param))
	}
	for turn := range maxTurns + 1 {
		f.newApplication(k, &again, f.exits[0].at, turn).run()
	}
}
