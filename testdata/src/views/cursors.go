package views

import "bytes"

// The cases here go through a list, and put back what each element holds.

type page struct {
	next   *page
	b      *bytes.Buffer
	isHeld bool
}

func pages() *page { return &page{b: get("orc"), next: &page{b: get("elf")}} }

func putPages(p *page) {
	for ; p != nil; p = p.next {
		read(p.b.Bytes())
		put(p.b)
	}
}

func goodCursor() { putPages(pages()) }

func putPagesOnceFree(p *page) {
	for p != nil {
		read(p.b.Bytes()) // want `pooled memory after`
		put(p.b)
		if p.isHeld = !p.isHeld; !p.isHeld {
			p = p.next
		}
	}
}

func badCursorStays() { putPagesOnceFree(pages()) }

func badFirstAfterCursor() {
	b := get("orc")
	text := b.Bytes()
	for p := (&page{b: b}); p != nil; p = p.next {
		put(p.b)
	}
	read(text) // want `pooled memory after`
}

func putCapturedPages(p *page) {
	defer func() { p = nil }()
	for p != nil {
		read(p.b.Bytes())
		put(p.b)
		p = p.next
	}
}

func goodCapturedCursor() { putCapturedPages(pages()) }

type reader struct {
	rest    []*bytes.Buffer
	current *bytes.Buffer
}

func (r *reader) next() bool {
	if len(r.rest) == 0 {
		return false
	}
	r.current, r.rest = r.rest[0], r.rest[1:]
	return true
}

func (r *reader) putEach() {
	for r.next() {
		read(r.current.Bytes())
		put(r.current)
	}
}

func goodIterator() { (&reader{rest: []*bytes.Buffer{get("orc"), get("elf")}}).putEach() }

type shelf struct {
	held  [4]*bytes.Buffer
	count int
}

func (s *shelf) drop() {
	for _, b := range s.held[:s.count] {
		put(b)
	}
	s.count = 0
}

func (s *shelf) readEach() {
	for i := range s.count {
		read(s.held[i].Bytes())
	}
}

func (s *shelf) dropThenRead() {
	s.held[s.count] = get("orc")
	s.count++
	s.drop()
	s.readEach()
}

func goodCountSetToZero() { new(shelf).dropThenRead() }
