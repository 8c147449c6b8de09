package views

import "bytes"

type packet struct {
	body                 *bytes.Buffer
	left, done, expected int
}

func goodCountedInLoop() {
	p, b := &packet{left: len(words)}, get("orc")
	for range words {
		read(b.Bytes())
		if p.left--; p.left == 0 {
			put(b)
		}
	}
}

func goodCountedTwice() {
	p, b := &packet{left: 2}, get("orc")
	if p.left--; p.left == 0 {
		put(b)
	}
	read(b.Bytes())
	if p.left--; p.left == 0 {
		put(b)
	}
}

func badReadAfterCountInTurn() {
	p, b := &packet{left: len(words)}, get("orc")
	data := b.Bytes()
	for range words {
		if p.left--; p.left == 0 {
			put(b)
		}
		read(data) // want `pooled memory after`
	}
}

func (p *packet) finish() {
	if p.done++; p.done == p.expected {
		put(p.body)
	}
}

func goodCountedUp() {
	p := &packet{body: get("orc"), expected: 2}
	p.finish()
	read(p.body.Bytes())
	p.finish()
}

func (p *packet) age() {
	if p.done++; p.done > 0 {
		put(p.body)
	}
}

func badAgedPastConstant() {
	p := &packet{body: get("orc")}
	p.age()
	read(p.body.Bytes()) // want `pooled memory after`
}
