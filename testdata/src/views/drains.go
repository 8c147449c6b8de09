package views

import (
	"bytes"
	"iter"
	"maps"
	"slices"
)

type pile struct{ items []*bytes.Buffer }

func (p *pile) popAll() {
	for len(p.items) > 0 {
		last := len(p.items) - 1
		put(p.items[last])
		p.items = p.items[:last]
	}
}

func badPopped() {
	b := get("orc")
	p := &pile{[]*bytes.Buffer{b}}
	p.popAll()
	read(b.Bytes()) // want `pooled memory after`
}

func badShifted() {
	b := get("orc")
	for list := []*bytes.Buffer{b}; len(list) > 0; list = list[1:] {
		put(list[0])
	}
	read(b.Bytes()) // want `pooled memory after`
}

func goodPoppedAndRefilled() {
	p := &pile{[]*bytes.Buffer{get("orc")}}
	p.popAll()
	p.popAll()
	p.items = append(p.items, get("elf"))
	read(p.items[0].Bytes())
}

func goodPoppedToOne() {
	b := get("orc")
	for list := []*bytes.Buffer{get("elf"), b}; len(list) > 1; list = list[1:] {
		put(list[0])
	}
	read(b.Bytes())
}

func badSliceValues() {
	b := get("orc")
	for each := range slices.Values([]*bytes.Buffer{b}) {
		put(each)
	}
	read(b.Bytes()) // want `pooled memory after`
}

func badMapValues() {
	b := get("orc")
	for each := range maps.Values(map[int]*bytes.Buffer{1: b}) {
		put(each)
	}
	read(b.Bytes()) // want `pooled memory after`
}

func (p *pile) all() iter.Seq2[int, *bytes.Buffer] {
	return func(yield func(int, *bytes.Buffer) bool) {
		for i, b := range p.items {
			if !yield(i, b) {
				return
			}
		}
	}
}

func badOwnIterator() {
	b := get("orc")
	p := &pile{[]*bytes.Buffer{b}}
	for _, each := range p.all() {
		put(each)
	}
	read(b.Bytes()) // want `pooled memory after`
}

func goodReplacedUnderIterator() {
	p := &pile{[]*bytes.Buffer{get("orc")}}
	for i, each := range p.all() {
		put(each)
		p.items[i] = get("elf")
	}
	read(p.items[0].Bytes())
}

func goodSomeValues() {
	b := get("orc")
	for each := range slices.Values([]*bytes.Buffer{get("elf"), b}) {
		if each != b {
			put(each)
		}
	}
	read(b.Bytes())
}
