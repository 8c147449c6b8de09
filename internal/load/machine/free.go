package machine

// activity says whether code can lead to an allocation, as far as the machine code tells.
type activity uint8

const (
	undecided activity = iota
	deciding
	inert
	active
)

// IsAllocationFree reports whether neither f nor anything under it allocates, defers or calls indirectly. Most
// code is inert, and its source is never loaded.
func (f *Func) IsAllocationFree() bool {
	if f.activity == undecided {
		decide(f)
	}
	return f.activity == inert
}

// decide settles f and all that it calls: it finds what is active itself, and then the callers of that.
func decide(f *Func) {
	f.activity = deciding
	pending := []*Func{f}
	callers := map[*Func][]*Func{}
	var found []*Func
	for i := 0; i < len(pending); i++ {
		fn := pending[i]
		isActive := false
		if effect, isLeaf := fn.Leaf(); isLeaf {
			isActive = !effect.IsHarmless()
		} else {
			fn.Body().EachCall(func(c Call) {
				isActive = isActive || c.IsSend()
				if c.Callee == nil {
					effect, _ := c.Leaf()
					isActive = isActive || !effect.IsHarmless()
					return
				}
				for _, callee := range c.Callee.Copies() {
					switch callee.activity {
					case active:
						isActive = true
					case undecided:
						callee.activity = deciding
						pending = append(pending, callee)
						fallthrough
					case deciding:
						callers[callee] = append(callers[callee], fn)
					}
				}
			})
		}
		if isActive {
			found = append(found, fn)
		}
	}
	for i := 0; i < len(found); i++ {
		if fn := found[i]; fn.activity != active {
			fn.activity = active
			found = append(found, callers[fn]...)
		}
	}
	for _, fn := range pending {
		if fn.activity == deciding {
			fn.activity = inert
		}
	}
}

// EachCall visits the calls of the frame and of those inlined into it.
func (fr *Body) EachCall(visit func(Call)) {
	for _, c := range fr.Calls {
		visit(c)
	}
	for _, inner := range fr.Inlined {
		inner.EachCall(visit)
	}
}

// IsAllocationFree reports whether all calls in the frame, and in those inlined into it, are inert.
func (fr *Body) IsAllocationFree() bool {
	if fr.activity == undecided {
		fr.activity = inert
		fr.EachCall(func(c Call) {
			if !c.IsAllocationFree() {
				fr.activity = active
			}
		})
	}
	return fr.activity == inert
}

// IsAllocationFree reports whether the call is direct, and of an inert function.
func (c Call) IsAllocationFree() bool {
	if c.IsSend() {
		return false
	}
	if c.Callee == nil {
		effect, _ := c.Leaf()
		return effect.IsHarmless()
	}
	for _, callee := range c.Callee.Copies() {
		if !callee.IsAllocationFree() {
			return false
		}
	}
	return true
}

// IsSend reports whether the call may send on a channel outside the standard library. What it sends may be
// work for another goroutine.
func (c Call) IsSend() bool {
	return (c.Name == "runtime.chansend1" || c.Name == "runtime.selectnbsend" || c.Name == "runtime.selectgo") && c.in != nil && !c.in.Pkg.Standard
}
