package escape

// load copies a part of what an address refers to into a part of a node.
func (s site) load(addr *node, part path, to *node, into path) {
	addr.watch(func(t *derivation) {
		if t.to.kind == unfollowed {
			s.add(to, fact{into.then(anywhere), t.pointer}, t, site{})
		} else {
			s.move(t.to.contents, t.then(part).in, to, into, site{})
		}
	})
}

// store copies a value into a part of what an address refers to.
func (s site) store(addr *node, part path, value *node) { s.storeAs(addr, part, value, stored, "") }

// storeAs is store, with the sink that it is if the address is in lasting memory.
func (s site) storeAs(addr *node, part path, value *node, how sinkKind, to string) {
	if value == nil {
		return
	}
	addr.watch(func(t *derivation) {
		switch target := t.to; target.kind {
		case lasting:
			s.giveAway(value, how, to)
		case unfollowed:
			s.whenCarrying(value, func() { s.demand(t) })
		case taken:
			s.sinks = append(s.sinks, sink{site: s, value: value, kind: mixed, into: target})
			fallthrough
		case local, refilled:
			s.move(value, "", target.contents, t.then(part).in, s)
		}
	})
}

// giveAway records that a value goes where it may outlive the frame.
func (s site) giveAway(value *node, how sinkKind, to string) {
	if value != nil && !value.isFinal {
		s.sinks = append(s.sinks, sink{site: s, value: value, kind: how, to: to})
		s.publish(value)
	}
}

// publish lets lasting memory into the objects that a value reaches, since other code can now write there.
func (a *analysis) publish(value *node) {
	value.watch(func(t *derivation) {
		if o := t.to; o.kind == local && !o.isPublished {
			o.isPublished = true
			a.point(o.contents, anywhere, a.lasting)
			a.publish(o.contents)
		}
	})
}
