package steady

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A family is the slices of a function that are grown or cut from one another, with no loss of capacity. It
// reaches into the func literals that the function defers.
type family struct {
	origins      []ir.Value       // that are not made from another member
	destinations []ir.Instruction // stores, map updates and returns
	waysBack     []ir.Instruction // those that lead to where an origin came from
	lent         []ir.Value       // variables whose address is passed to a call
	passedTo     []*ir.Call
	isResliced   bool
}

// families holds those of one function. Each is worked out once, however many appends it has.
type families struct {
	*Analysis
	of     map[ir.Value]*family
	isKept map[ir.Value]bool // it leads to a way back
}

func (a *Analysis) newFamilies() *families {
	return &families{a, map[ir.Value]*family{}, map[ir.Value]bool{}}
}

func (f *Func) families() *families {
	if f.familiesOf[f.Env.Fn] == nil {
		f.familiesOf[f.Env.Fn] = f.newFamilies()
	}
	return f.familiesOf[f.Env.Fn]
}

// family returns that of a slice, or of the local variable that holds one.
func (fs *families) family(v ir.Value) *family {
	if fs.of[v] != nil {
		return fs.of[v]
	}
	fam := new(family)
	var ends []ir.Value
	for queue := []ir.Value{v}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if _, isNil := v.(*ir.Const); isNil {
			fam.origins = append(fam.origins, v)
		}
		if fs.of[v] != nil || v.Referrers() == nil {
			continue
		}
		fs.of[v] = fam
		parents := fs.parents(v)
		if variable, ok := v.(*ir.Alloc); ok {
			fs.noteReplacements(variable, fam)
		} else if len(parents) == 0 {
			fam.origins = append(fam.origins, v)
		}
		fam.isResliced, queue = fam.isResliced || fs.mayShorten(v) && (len(parents) > 0 || isCut(v)), append(queue, parents...)
		for _, use := range *v.Referrers() {
			if call, ok := use.(*ir.Call); ok {
				fam.passedTo = append(fam.passedTo, call)
			}
			if child, isEnd := fs.use(v, use); isEnd {
				fam.destinations, ends = append(fam.destinations, use), append(ends, v)
			} else {
				queue = append(queue, child...)
			}
		}
	}
	var kept []ir.Value
	for i, instr := range fam.destinations {
		if fam.isWayBack(instr) {
			fam.waysBack, kept = append(fam.waysBack, instr), append(kept, ends[i])
		}
	}
	for ; len(kept) > 0; kept = kept[1:] {
		if !fs.isKept[kept[0]] {
			fs.isKept[kept[0]], kept = true, append(kept, fs.parents(kept[0])...)
		}
	}
	return fam
}

func (fam *family) isWayBack(destination ir.Instruction) bool {
	var l locator
	var to Location
	switch instr := destination.(type) {
	case *ir.Store:
		to = l.at(instr.Addr)
	case *ir.MapUpdate:
		to = l.elementOf(instr.Map)
	}
	return slices.ContainsFunc(fam.origins, func(origin ir.Value) bool {
		if _, isPassed := origin.(*ir.Parameter); isPassed {
			return isReturn(destination)
		}
		at, from := l.source(origin)
		return from != nil && at == to
	})
}

// noteReplacements adds what may take the place of the slice in a variable, and is not grown from it: what a
// func literal stores there, and what it held, or was read from, before it grew.
func (fs *families) noteReplacements(variable *ir.Alloc, fam *family) {
	if !isSlice(typeid.Deref(variable.Type())) {
		return
	}
	isGrowth := func(instr ir.Instruction) bool {
		store, ok := instr.(*ir.Store)
		if !ok || store.Addr != variable {
			return false
		}
		_, isRead := uncut(store.Val).(*ir.Load)
		return !isRead && len(fs.parents(uncut(store.Val))) > 0
	}
	followsGrowth := func(store *ir.Store) bool {
		return slices.ContainsFunc(*variable.Referrers(), func(use ir.Instruction) bool { return isGrowth(use) && controlflow.Precedes(use, store) })
	}
	controlflow.EachUse(variable, func(addr ir.Value, use ir.Instruction) {
		if _, isCall := use.(ir.CallInstruction); isCall {
			fam.lent = append(fam.lent, addr)
		}
		store, ok := use.(*ir.Store)
		if !ok || store.Addr != addr || fs.isErrorPath(store.Block()) {
			return
		}
		if addr != variable {
			for _, origin := range fs.family(store.Val).origins {
				if load, ok := origin.(*ir.Load); (!ok || load.X != addr) && !fs.isEnlargement(origin) {
					fam.origins = append(fam.origins, origin)
				}
			}
		} else if saved, ok := uncut(store.Val).(*ir.Load); ok && (anyBetween(saved, store, isGrowth) || saved.X != variable && followsGrowth(store)) {
			fam.origins = append(fam.origins, ir.NewConst(nil, saved.Type(), nil))
		}
	})
}

// uncut returns the slice that v is cut from, or v.
func uncut(v ir.Value) ir.Value {
	for cut, ok := v.(*ir.Slice); ok; cut, ok = v.(*ir.Slice) {
		v = cut.X
	}
	return v
}

func isCut(v ir.Value) bool {
	_, ok := v.(*ir.Slice)
	return ok
}

// mayShorten reports whether a member may be shorter than the one that it is made from.
func (fs *families) mayShorten(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Slice, *ir.Extract:
		return true
	case *ir.Call:
		name := strings.ToLower(v.Call.Value.Name())
		if !strings.HasPrefix(name, "append") && !strings.HasPrefix(name, "grow") && !strings.HasPrefix(name, "insert") {
			return true
		}
		body := fs.nearbyBodyOf(v)
		return body != nil && slices.ContainsFunc(body.Params, isCutToConstant)
	}
	return false
}

func isCutToConstant(p *ir.Parameter) bool {
	return isSlice(p.Type()) && slices.ContainsFunc(*p.Referrers(), func(use ir.Instruction) bool {
		cut, ok := use.(*ir.Slice)
		if ok {
			_, ok = cut.High.(*ir.Const)
		}
		return ok && slices.ContainsFunc(*cut.Referrers(), func(use ir.Instruction) bool {
			call, isCall := use.(*ir.Call)
			return isReturn(use) || isCall && source.Builtin(&call.Call) == "append" && call.Call.Args[0] == cut
		})
	})
}

// use returns the members that an instruction makes of v, or whether it is a destination.
func (fs *families) use(v ir.Value, instr ir.Instruction) (children []ir.Value, isDestination bool) {
	switch instr := instr.(type) {
	case *ir.Store:
		if _, isVariable := instr.Addr.(*ir.Alloc); isVariable {
			return []ir.Value{instr.Addr}, false
		}
		return nil, instr.Val == v
	case *ir.MapUpdate, *ir.Return:
		return nil, true
	case *ir.MakeClosure:
		children = loadsAtExit(v, instr)
	case ir.Value:
		children = []ir.Value{instr}
		if _, isTuple := instr.Type().(*types.Tuple); isTuple {
			children = nil
			for _, part := range *instr.Referrers() {
				if part, ok := part.(*ir.Extract); ok {
					children = append(children, part)
				}
			}
		}
	}
	return slices.DeleteFunc(children, func(child ir.Value) bool { return !isSlice(child.Type()) || !slices.Contains(fs.parents(child), v) }), false
}

// parents returns the members that v is made from.
func (fs *families) parents(v ir.Value) (parents []ir.Value) {
	switch v := v.(type) {
	case *ir.Slice:
		if isSlice(v.X.Type()) && (v.Low == nil || source.IsZero(v.Low)) && v.Max == nil {
			return []ir.Value{v.X}
		}
	case *ir.ChangeType:
		return []ir.Value{v.X}
	case *ir.Phi:
		return v.Edges
	case *ir.Load:
		if _, isVariable := v.X.(*ir.Alloc); isVariable {
			return []ir.Value{v.X}
		} else if variable := readAtExit(v.X); variable != nil {
			return []ir.Value{variable}
		}
	case *ir.Alloc:
		for _, use := range *v.Referrers() {
			if store, ok := use.(*ir.Store); ok && store.Addr == v {
				parents = append(parents, store.Val)
			}
		}
	case *ir.Call:
		return fs.grownBy(v, 0)
	case *ir.Extract:
		if call, ok := v.Tuple.(*ir.Call); ok {
			return fs.grownBy(call, v.Index)
		}
	}
	return parents
}

// grownBy returns the argument that result i of a call is, extended or enlarged. One of the standard library's
// may return nil where it is asked for no slice. A func value, or a method whose name says so, is believed in a
// library, and where its targets are not known.
func (fs *families) grownBy(call *ir.Call, i int) []ir.Value {
	args, result := call.Call.Args, call.Type()
	if tuple, ok := result.(*types.Tuple); ok {
		result = tuple.At(i).Type()
	}
	first := slices.IndexFunc(args, func(arg ir.Value) bool { return isSlice(arg.Type()) && types.Identical(arg.Type(), result) })
	if first < 0 {
		first = slices.IndexFunc(args, func(arg ir.Value) bool {
			return isSlice(arg.Type()) && typeid.MayMatch(typeid.Core(arg.Type()), typeid.Core(result))
		})
	}
	callee, name := call.Call.StaticCallee(), call.Call.Value.Name()
	if call.Call.IsInvoke() {
		name = call.Call.Method.Name()
	}
	if first < 0 {
		return nil
	}
	isAppend, isDynamic := strings.HasPrefix(strings.ToLower(name), "append"), callee == nil && source.Builtin(&call.Call) == ""
	isBelieved := isAppend && (callee == nil || fs.prog.Source.PackageOf(callee).Tier() == source.Standard) ||
		isDynamic && (!call.Call.IsInvoke() || name == "Sum")
	var bodies []*ir.Function
	if isDynamic && (!isBelieved || fs.prog.Source.PackageOf(call.Parent()).Tier() == source.User && name != "Sum") {
		callees, complete := fs.graph.Callees(&call.Call, call.Parent())
		for _, callee := range when(complete, callees) {
			bodies = append(bodies, callee.Body)
		}
	} else if !isBelieved {
		body := fs.bodyOf(&call.Call)
		bodies = when(body != nil, []*ir.Function{body})
	}
	grown := first
	for n, body := range bodies {
		receivers := len(body.Params) - len(args)
		if receivers < 0 || i >= body.Signature.Results().Len() {
			return nil
		}
		arg := fs.extendedBy(resultKey{body, i}, first+receivers) - receivers
		if arg < 0 || n > 0 && arg != grown {
			return nil
		}
		grown = arg
	}
	return when(isBelieved || bodies != nil, args[grown:grown+1])
}

type resultKey struct {
	fn    *ir.Function
	index int
}

// An extension says which parameter a result is made from, or -1.
type extension struct {
	param                 int
	isPending, wasAssumed bool
}

// extendedBy returns the parameter that a result is made from, or -1. A recursive call is first taken to extend
// the likely one. Where that turns out wrong, what was concluded from it is dropped.
func (a *Analysis) extendedBy(result resultKey, likely int) int {
	if known := a.extensions[result]; known != nil {
		known.wasAssumed = known.isPending
		return known.param
	}
	known, start := &extension{param: likely, isPending: true}, len(a.extended)
	a.extensions[result] = known
	param := a.findExtended(result)
	if known.wasAssumed && param != likely {
		for _, other := range a.extended[start:] {
			delete(a.extensions, other)
		}
		param, a.extended = -1, a.extended[:start]
	}
	if *known = (extension{param: param}); param >= 0 {
		a.extended = append(a.extended, result)
	}
	return param
}

func (a *Analysis) findExtended(result resultKey) int {
	body, fs, grown := result.fn, a.newFamilies(), -1
	for b := range body.Returns() {
		returned := b.Control().(*ir.Return).Results[result.index]
		if b == body.Recover || source.IsZero(returned) && a.isErrorPath(b) {
			continue
		}
		for _, origin := range fs.family(returned).origins {
			if p, ok := origin.(*ir.Parameter); ok && (grown < 0 || body.Params[grown] == p) {
				grown = slices.Index(body.Params, p)
			} else if !fs.isEnlargement(origin) && !(source.IsZero(origin) && a.prog.Source.PackageOf(body).Tier() == source.Standard) {
				return -1
			}
		}
	}
	return grown
}

// isEnlargement reports whether v is made where a test has found some slice too small, or nil.
func (fs *families) isEnlargement(v ir.Value) bool {
	if instr, ok := v.(ir.Instruction); ok {
		for test := range controlflow.Tests(instr.Block()) {
			c, _ := fs.checkOn(test.Arm.Preds[0], test.Arm)
			tested, isNil := test.Zero()
			if small := fs.tooSmall(c); small.slice != nil && small.isMetBy(v) || isNil && isSlice(tested.Type()) {
				return true
			}
		}
	}
	return false
}
