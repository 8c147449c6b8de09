package views

import (
	"bytes"
	"slices"
)

func badPutEachTurn() {
	var all [][]byte
	for _, word := range words {
		b := get(word)
		all = append(all, b.Bytes())
		put(b)
	}
	readAll(all) // want `pooled memory after`
}

func indexed() [][]byte {
	all := make([][]byte, len(words))
	for i, word := range words {
		b := get(word)
		all[i] = b.Bytes()
		put(b)
	}
	return all // want `returns pooled memory after`
}

func badIndexedEachTurn() { readAll(indexed()) }

func badMappedEachTurn() {
	m := map[string][]byte{}
	for _, word := range words {
		b := get(word)
		m[word] = b.Bytes()
		put(b)
	}
	read(m["orc"]) // want `pooled memory after`
}

func badPointersEachTurn() {
	var all []*bytes.Buffer
	for _, word := range words {
		b := get(word)
		all = append(all, b)
		put(b)
	}
	read(all[1].Bytes()) // want `pooled memory after`
}

func goodCopiedEachTurn() {
	var all [][]byte
	for _, word := range words {
		b := get(word)
		all = append(all, bytes.Clone(b.Bytes()))
		put(b)
	}
	readAll(all)
}

func goodListOfOneTurn() {
	for _, word := range words {
		b := get(word)
		var parts [][]byte
		for i := range 2 {
			parts = append(parts, b.Bytes()[i:])
		}
		readAll(parts)
		put(b)
	}
}

func goodReusedList() {
	var parts [][]byte
	for _, word := range words {
		b := get(word)
		parts = append(parts[:0], b.Bytes())
		readAll(parts)
		put(b)
	}
}

func deferredInLoop() (all [][]byte) {
	for _, word := range words {
		b := get(word)
		defer put(b)
		all = append(all, b.Bytes())
	}
	return all // want `returns pooled memory after`
}

func badDeferredInLoop() { readAll(deferredInLoop()) }

func goodDeferredInLoop() {
	var all [][]byte
	for _, word := range words {
		b := get(word)
		defer put(b)
		all = append(all, b.Bytes())
	}
	readAll(all)
}

func putAll(held []*bytes.Buffer) {
	for _, b := range held {
		put(b)
	}
}

func badBatch() {
	var held []*bytes.Buffer
	var all [][]byte
	for _, word := range words {
		b := get(word)
		held, all = append(held, b), append(all, b.Bytes())
	}
	putAll(held)
	readAll(all) // want `pooled memory after`
}

func goodBatch() {
	var held []*bytes.Buffer
	var all [][]byte
	for _, word := range words {
		b := get(word)
		held, all = append(held, b), append(all, b.Bytes())
	}
	readAll(all)
	putAll(held)
}

func goodKeptAndDropped() {
	var kept, dropped []*bytes.Buffer
	for i, word := range words {
		if b := get(word); i == 0 {
			kept = append(kept, b)
		} else {
			dropped = append(dropped, b)
		}
	}
	putAll(dropped)
	read(kept[0].Bytes())
}

func badKnownElement() {
	first, second := get("orc"), get("elf")
	for _, b := range []*bytes.Buffer{first, second} {
		put(b)
	}
	read(second.Bytes()) // want `pooled memory after`
}

type batch struct{ held []*bytes.Buffer }

func newBatch() *batch { return &batch{[]*bytes.Buffer{get("orc"), get("elf")}} }

func (b *batch) elementAfterLoop() {
	for i := len(b.held) - 1; i >= 0; i-- {
		put(b.held[i])
	}
	read(b.held[0].Bytes()) // want `pooled memory after`
}

func badElementAfterLoop() { newBatch().elementAfterLoop() }

func (b *batch) drop() {
	for i, held := range b.held {
		if held != nil {
			put(held)
		}
		b.held[i] = nil
	}
}

func (b *batch) loadedBeforeLoop() {
	first := b.held[0].Bytes()
	b.drop()
	read(first) // want `pooled memory after`
}

func badLoadedBeforeLoop() { newBatch().loadedBeforeLoop() }

func (b *batch) dropTwice() {
	b.drop()
	b.drop()
}

func goodSetToNil() { newBatch().dropTwice() }

func (b *batch) renew() {
	putAll(b.held)
	b.held = append(b.held[:0], get("imp"))
	read(b.held[0].Bytes())
}

func goodRefilled() { newBatch().renew() }

func (b *batch) allButFirst() {
	for i := 1; i < len(b.held); i++ {
		put(b.held[i])
	}
	read(b.held[0].Bytes())
}

func goodAllButFirst() { newBatch().allButFirst() }

func (b *batch) some() {
	for _, held := range b.held {
		if held.Bytes()[0] == 'e' {
			put(held)
		}
	}
	read(b.held[0].Bytes())
}

func goodOnlySome() { newBatch().some() }

func (b *batch) allButPopped() {
	last := b.held[len(b.held)-1]
	b.held = b.held[:len(b.held)-1]
	putAll(b.held)
	read(last.Bytes())
}

func goodPoppedFirst() { newBatch().allButPopped() }

func (b *batch) replaceEach() {
	for i := range b.held {
		put(b.held[i])
		b.held[i] = get("imp")
	}
	read(b.held[0].Bytes())
}

func goodReplacedInLoop() { newBatch().replaceEach() }

func (b *batch) deleteAll() {
	putAll(b.held)
	b.held = slices.Delete(b.held, 0, len(b.held))
	putAll(b.held)
}

func goodDeleted() { newBatch().deleteAll() }

func drain(byName map[string]*bytes.Buffer) {
	for name, b := range byName {
		put(b)
		delete(byName, name)
	}
}

func goodMapDrained() {
	byName := map[string]*bytes.Buffer{"orc": get("orc")}
	drain(byName)
	drain(byName)
}
