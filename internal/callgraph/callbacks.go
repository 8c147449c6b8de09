package callgraph

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// callbacks is the part of the libraries through which control can come back to the user's code. A search
// that wants only callbacks can leave the rest unread.
//
// It follows the user's func and interface values forward. A function that calls one or hands it on is in
// the set, unless it got it as a parameter: then that depends on its caller. So are the callers of the set,
// by the machine code. A library's func value or method that is in the set is followed like the user's.
type callbacks struct {
	*Graph
	calls map[ir.CallInstruction]bool // that have such a value as an operand
	funcs map[*machine.Func]bool

	visited  map[*node]bool
	sources  map[*ir.Function]bool
	lostIn   map[*source.Package]bool // libraries that keep a value where it cannot be followed
	strays   map[any]bool             // the user's functions, and the typeid.Owner of their types, that are lost somewhere
	nextNode []*node
	nextFunc []*machine.Func
}

func (g *Graph) findCallbacks() *callbacks {
	if g.callbacks != nil {
		return g.callbacks
	}
	c := &callbacks{
		Graph: g, calls: map[ir.CallInstruction]bool{}, funcs: map[*machine.Func]bool{},
		visited: map[*node]bool{}, sources: map[*ir.Function]bool{}, lostIn: map[*source.Package]bool{}, strays: map[any]bool{},
	}
	g.callbacks = c
	c.seed()
	for len(c.nextNode)+len(c.nextFunc) > 0 {
		g.solve()
		nodes, funcs := c.nextNode, c.nextFunc
		c.nextNode, c.nextFunc = nil, nil
		for _, n := range nodes {
			c.visit(n)
		}
		for _, f := range funcs {
			c.addCallers(f)
		}
	}
	return c
}

func (c *callbacks) seed() {
	own := slices.DeleteFunc(slices.Clone(c.Packages), func(pkg *source.Package) bool { return !c.prog.IsOwn(pkg.Package) })
	indexes, _ := c.open(own, spelling(""))
	seeds := map[*node]any{}
	add := func(n *node, subject any) {
		seeds[n], c.nextNode = subject, append(c.nextNode, n)
	}
	for _, idx := range indexes {
		for _, u := range idx.funcValues {
			if fn, ok := u.value.(*ir.Function); ok && c.isOwn(fn) && c.canRun(u.at) {
				add(c.useNode(u), fn)
			} else if closure, ok := u.value.(*ir.MakeClosure); ok && c.canRun(u.at) {
				add(c.forwardNode(uses, closure), closure.Fn)
			}
		}
		for _, b := range idx.boxes {
			if c.HasOwnMethods(b.of.Type()) && c.canRun(b.at) {
				add(c.forwardNode(uses, b.at.(ir.Value)), typeid.Owner(b.of.Type()))
			}
		}
		for _, arg := range idx.typeArguments { // generic code may put a value of it in an interface
			if home := c.prog.Source.Package(arg.of.Pkg().Path()); c.HasOwnMethods(arg.typ) {
				c.strays[typeid.Owner(arg.typ)], c.lostIn[home] = true, home.Tier() != source.Standard
			}
		}
	}
	c.solve()
	for n, subject := range seeds {
		c.strays[subject] = c.strays[subject] || n.facts.Has(lost)
	}
	for _, pkg := range c.Packages {
		if c.lostIn[pkg] {
			c.addDynamicCalls(pkg)
		}
	}
}

func (g *Graph) isOwn(fn *ir.Function) bool {
	pkg := g.prog.Source.PackageOf(fn)
	return pkg != nil && g.prog.IsOwn(pkg.Package)
}

// HasOwnMethods reports whether t is a type of the user's with methods, or points to one.
func (g *Graph) HasOwnMethods(t types.Type) bool {
	named, ok := types.Unalias(typeid.Deref(t)).(*types.Named)
	if !ok || named.Obj().Pkg() == nil || !g.prog.IsOwn(g.prog.Source.Package(named.Obj().Pkg().Path()).Package) {
		return false
	}
	s := typeid.Struct(named)
	return named.NumMethods() > 0 || s != nil && slices.ContainsFunc(slices.Collect(s.Fields()), (*types.Var).Embedded)
}

func (c *callbacks) visit(n *node) {
	if c.visited[n] {
		return
	}
	c.visited[n] = true
	c.nextNode = append(c.nextNode, n.flow.next...)
	for _, u := range n.flow.calls {
		c.calls[u.at.(ir.CallInstruction)] = true
		if !isFromCaller(u.value) {
			c.addSource(u.at.Parent())
		}
	}
	for _, pkg := range n.flow.lostIn {
		if pkg.Tier() != source.Standard && !c.lostIn[pkg] {
			c.lostIn[pkg] = true
			c.addDynamicCalls(pkg)
		}
	}
}

// isFromCaller reports whether v is a parameter, or one under another type.
func isFromCaller(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.MakeInterface, *ir.ChangeType, *ir.ChangeInterface, *ir.TypeAssert, *ir.Extract, *ir.TypeSwitch:
		return isFromCaller(*v.(ir.Instruction).Operands(nil)[0])
	}
	_, isParameter := v.(*ir.Parameter)
	return isParameter
}

// addDynamicCalls adds the calls in a library that may be of a value of the user's that it has hidden.
func (c *callbacks) addDynamicCalls(pkg *source.Package) {
	if c.prog.IsOwn(pkg.Package) {
		return
	}
	for _, fn := range pkg.Funcs() {
		for instr := range source.Instructions(fn) {
			site, ok := instr.(ir.CallInstruction)
			if ok && site.Common().StaticCallee() == nil && source.Builtin(site.Common()) == "" && c.mayCallStray(site) && c.canRun(site) {
				c.calls[site] = true
				c.addSource(fn)
			}
		}
	}
}

func (c *callbacks) mayCallStray(site ir.CallInstruction) bool {
	call := site.Common()
	if call.IsInvoke() {
		guess := c.GuessTypes(call.Value.Type().Underlying().(*types.Interface), call.Method, site.Parent())
		return slices.ContainsFunc(guess.Targets, c.isStray)
	}
	for subject, isStray := range c.strays {
		if fn, ok := subject.(*ir.Function); ok && isStray && typeid.MayMatch(fn.Signature, call.Signature()) {
			return true
		}
	}
	return false
}

func (c *callbacks) isStray(t Target) bool {
	if t.Impl == nil || t.Impl.Pkg == nil {
		return t.Func != nil && c.strays[t.Func]
	}
	_, name, _ := t.Impl.TypeOrigin()
	return c.strays[t.Impl.Pkg.Path+"."+name]
}

func (c *callbacks) addSource(fn *ir.Function) {
	if c.sources[fn] || c.isOwn(fn) || fn.Source() == nil {
		return
	}
	if c.sources[fn] = true; fn.Parent() != nil && c.prog.Source.PackageOf(fn).Path == "iter" { // next and stop switch to it
		for _, sibling := range fn.Parent().AnonFuncs {
			c.addSource(sibling)
		}
	}
	for _, f := range c.prog.Compiled(fn) {
		c.addFunc(f)
	}
	for _, start := range c.prog.StartsOf(fn) {
		for _, f := range c.Reach().Inliners(start, fn.Parent() != nil) {
			c.addFunc(f)
		}
	}
}

func (c *callbacks) addFunc(f *machine.Func) {
	if !c.funcs[f] {
		c.funcs[f], c.nextFunc = true, append(c.nextFunc, f)
	}
}

func (c *callbacks) addCallers(f *machine.Func) {
	if c.prog.IsOwn(f.Pkg) {
		return
	}
	for _, conversion := range c.Reach().Conversions(f) {
		if !conversion.Pkg.Standard {
			c.followBoxes(conversion)
		}
	}
	for _, caller := range c.Reach().Callers(f) {
		c.addFunc(caller)
		if strings.HasSuffix(caller.Name, "-fm") {
			c.followValues(f)
		}
	}
	if f.IsLiteral() || c.Reach().IsValue(f) {
		c.followValues(f)
	}
}

// followBoxes follows the interface values that a conversion makes of a library's type, if their method may
// be called. Those that the standard library makes would lead into all of it.
func (c *callbacks) followBoxes(conversion machine.Conversion) {
	_, name, _ := conversion.TypeOrigin()
	callsMethod := func(f fact) bool {
		call, ok := c.subjects[f].(ir.CallInstruction)
		return ok && call.Common().IsInvoke() && call.Common().Method.Name() == conversion.Entry.BaseName()
	}
	var funcs []*ir.Function
	var addBody func(*machine.Body)
	addBody = func(body *machine.Body) {
		funcs = append(funcs, c.prog.Sources(body.Of)...)
		for _, inner := range body.Inlined {
			addBody(inner)
		}
	}
	if conversion.In != nil {
		addBody(conversion.In.Body())
	} else if all := c.prog.Source.Packages[conversion.Pkg.Index].EagerFuncs(); len(all) > 0 {
		funcs = all[:1] // the initializer
	}
	for _, fn := range funcs {
		for instr := range source.Instructions(fn) {
			box, ok := instr.(*ir.MakeInterface)
			if !ok {
				continue
			}
			if named, ok := types.Unalias(typeid.Deref(box.X.Type())).(*types.Named); ok && named.Obj().Name() == name {
				n := c.forwardNode(uses, box)
				if c.solved(n).Has(lost) {
					c.strays[typeid.Owner(named)] = true
				}
				if slices.ContainsFunc(n.facts.AppendTo(nil), callsMethod) {
					c.nextNode = append(c.nextNode, n)
				}
			}
		}
	}
}

// followValues follows the func values that are made of a library's function.
func (c *callbacks) followValues(f *machine.Func) {
	for _, fn := range c.prog.Sources(f) {
		if fn.Parent() != nil {
			c.nextNode = append(c.nextNode, c.forwardNode(uses, fn))
		} else if declared, ok := fn.Object().(*types.Func); ok {
			references, _ := c.references(declared)
			for _, u := range references {
				if call, isCall := u.at.(ir.CallInstruction); !isCall || call.Common().Value != u.value {
					c.nextNode = append(c.nextNode, c.useNode(u))
				}
			}
		}
	}
}

// MayCallBack reports whether a library's code may call the user's, whatever it is passed.
func (g *Graph) MayCallBack(body *machine.Body) bool {
	return slices.ContainsFunc(body.In.Copies(), func(f *machine.Func) bool { return g.findCallbacks().funcs[f] })
}

// HandsOnCallback reports whether a call may be of a value that leads to the user's code, or may pass one.
func (g *Graph) HandsOnCallback(site ir.CallInstruction) bool { return g.findCallbacks().calls[site] }

// IsHiddenCallback reports whether a guess for a call in a library may be right. That takes a value that
// is traced to the call, or one that went where it cannot be followed in a library that keeps such values.
func (g *Graph) IsHiddenCallback(t Target, call ir.CallInstruction) bool {
	c, home := g.findCallbacks(), g.prog.Source.PackageOf(call.Parent())
	if t.Func == nil {
		return c.lostIn[home] && c.isStray(t) || c.calls[call] && t.Impl != nil && t.Impl.Pkg != nil && !g.prog.IsOwn(t.Impl.Pkg)
	}
	facts := g.solved(g.useNode(use{t.Func, t.At}))
	return facts.Has(g.fact(call)) || facts.Has(lost) && c.lostIn[home] && (g.isOwn(t.Func) || home == g.prog.Source.PackageOf(t.Func))
}

// IsLostFrom reports whether a value that is passed to a library goes where it cannot be followed.
func (g *Graph) IsLostFrom(v ir.Value, at ir.Instruction) bool {
	return g.solved(g.useNode(use{v, at})).Has(lost)
}

// MethodsCalledUnder returns the names of the methods that a library's function may call on what it is given.
func (g *Graph) MethodsCalledUnder(f *machine.Func) map[string]bool {
	if g.invoked[f] == nil {
		g.invoked[f] = g.Reach().MethodsCalledUnder(f)
	}
	return g.invoked[f]
}
