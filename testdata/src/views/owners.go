package views

import (
	"bytes"
	"sync"
	"sync/atomic"
)

var meshes = sync.Pool{New: func() any { return new(mesh) }}

type mesh struct {
	mu     sync.Mutex
	refs   int
	shared atomic.Int32
	name   [1]byte
	next   *mesh
}

func newMesh() *mesh {
	m := meshes.Get().(*mesh)
	m.refs, m.name[0], m.next = 2, 'm', nil
	m.shared.Store(2)
	return m
}

func (m *mesh) free() {
	spoil(m.name[:])
	meshes.Put(m)
}

func (m *mesh) dropLocked() {
	m.mu.Lock()
	m.refs--
	isLast := m.refs == 0
	m.mu.Unlock()
	if isLast {
		m.free()
	}
}

func (m *mesh) dropAtomic() {
	switch m.shared.Add(-1) {
	case 0:
		m.free()
	case -1:
		panic("dropped too often")
	}
}

func (m *mesh) dropEarly() {
	if m.refs > 1 {
		m.refs--
		return
	}
	m.free()
}

func (m *mesh) unref() bool {
	m.refs -= 1
	return m.refs <= 0
}

func (m *mesh) dropByCallee() {
	if m.unref() {
		m.free()
	}
}

func goodCounted() {
	a, b, c, d := newMesh(), newMesh(), newMesh(), newMesh()
	a.dropLocked()
	b.dropAtomic()
	c.dropEarly()
	d.dropByCallee()
	readAll([][]byte{a.name[:], b.name[:], c.name[:], d.name[:]})
}

func badLastOwnerGoesOn() {
	m := newMesh()
	m.refs = 1
	if m.refs--; m.refs == 0 {
		m.free()
	}
	read(m.name[:]) // want `pooled memory after`
}

func (m *mesh) freeIfShared() {
	if m.refs > 1 {
		m.free()
	}
}

func badTestedButNotCounted() {
	m := newMesh()
	m.freeIfShared()
	read(m.name[:]) // want `pooled memory after`
}

type chain struct{ head *mesh }

type scene struct {
	isFrozen bool
	chain    *chain
	decoder  struct{ table *bytes.Buffer }
}

func newScene() *scene {
	s := &scene{chain: &chain{newMesh()}}
	s.decoder.table = get("orc")
	return s
}

func (c *chain) free() {
	for m := c.head; m != nil; {
		next := m.next
		m.free()
		m = next
	}
}

func (s *scene) dropChain() {
	if s.isFrozen || s.chain == nil {
		return
	}
	s.chain.free()
	s.chain = nil
}

func (s *scene) draw() {
	if s.chain != nil && s.chain.head != nil {
		read(s.chain.head.name[:])
	}
}

func (s *scene) dropThenDraw() {
	s.dropChain()
	s.draw()
	s.dropChain()
}

func goodChainDropped() { newScene().dropThenDraw() }

func (s *scene) dropInPlace() {
	if !s.isFrozen {
		s.chain.free()
		s.chain = new(chain)
	}
	s.draw()
}

func goodChainReplaced() { newScene().dropInPlace() }

func (s *scene) freeThenDraw() {
	s.chain.free()
	read(s.chain.head.name[:]) // want `pooled memory after`
}

func badChainKept() { newScene().freeThenDraw() }

func (s *scene) dropTable() {
	if table := s.decoder.table; table != nil && table.Len() > 0 {
		put(table)
		s.decoder.table = nil
	}
}

func (s *scene) dropTables() {
	for range 2 {
		s.dropTable()
	}
}

func goodFieldSetToNil() { newScene().dropTables() }

type preset struct{ table *bytes.Buffer }

func (s *scene) adopt(p *preset) { s.decoder.table = p.table }

func (s *scene) dropUnlessPreset() {
	if table := s.decoder.table; table != nil && table.Len() > 1 {
		put(table)
	}
	s.decoder.table = nil
}

func (s *scene) adoptTwice(p *preset) {
	for range 2 {
		s.adopt(p)
		read(s.decoder.table.Bytes())
		s.dropUnlessPreset()
	}
}

func goodNotTheOwner() { newScene().adoptTwice(&preset{bytes.NewBufferString("p")}) }

func (c *chain) remove(m *mesh) {
	if m == c.head {
		c.head = m.next
	}
}

func (c *chain) expire() {
	for m := c.head; m != nil; m = c.head {
		read(m.name[:])
		c.remove(m)
		m.free()
	}
}

func goodRemovedByCallee() { newScene().chain.expire() }

func (c *chain) add(m *mesh) bool {
	if c.head != nil {
		return false
	}
	c.head = m
	return true
}

func (c *chain) offer() {
	if m := newMesh(); !c.add(m) {
		m.free()
	}
	read(c.head.name[:])
}

func goodRefusedByCallee() { newScene().chain.offer() }

func spell(b *bytes.Buffer, word string) {
	if b == nil {
		b = get("")
		defer put(b)
	}
	b.WriteString(word)
	read(b.Bytes())
}

func goodOwnOrBorrowed() {
	b := get("")
	defer put(b)
	spell(b, "orc")
	spell(b, "elf")
	spell(nil, "imp")
}

type stage struct{ chains []*chain }

func (s *stage) dropFirst() {
	s.chains[0].free()
	s.chains = s.chains[1:]
}

func (s *stage) dropThenRead() {
	s.dropFirst()
	read(s.chains[0].head.name[:])
}

func goodChainShiftedOut() { (&stage{[]*chain{{newMesh()}, {newMesh()}}}).dropThenRead() }

type response struct{ body any }

func (r *response) close() {
	if m, ok := r.body.(*mesh); ok {
		m.free()
	}
}

func goodBodyOfAnotherType() {
	body := &box{[]byte("orc")}
	r := &response{body}
	r.close()
	read(body.data)
}
