package views

import (
	"bytes"
	"sync"
)

// The cases here put a buffer back under one condition, and use it under another.

func copiedIfDeferred(isPooled bool) []byte {
	b := get("orc")
	if isPooled {
		defer put(b)
	}
	if isPooled {
		return bytes.Clone(b.Bytes())
	}
	return b.Bytes()
}

func goodCopiedIfDeferred() { read(copiedIfDeferred(true)); read(copiedIfDeferred(false)) }

type policy struct{ copies, pools bool }

func (p *policy) copiedIfPut() []byte {
	b := get("orc")
	text := b.Bytes()
	if p.pools {
		text = bytes.Clone(text)
	}
	if p.pools {
		put(b)
	}
	return text
}

func goodCopiedIfPut() { read((&policy{pools: true}).copiedIfPut()); read(new(policy).copiedIfPut()) }

func (p *policy) copiedByAnotherFlag() []byte {
	b := get("orc")
	text := b.Bytes()
	if p.copies {
		text = bytes.Clone(text)
	}
	if p.pools {
		put(b)
	}
	return text // want `pooled memory after`
}

func badCopiedByAnotherFlag() { read((&policy{pools: true}).copiedByAnotherFlag()) }

func (p *policy) flagTurnedOff() {
	b := get("orc")
	text := b.Bytes()
	if p.pools {
		put(b)
		p.pools = false
	}
	if !p.pools {
		read(text) // want `pooled memory after`
	}
}

func badFlagTurnedOff() { (&policy{pools: true}).flagTurnedOff() }

func takenIfNeeded(text []byte) []byte {
	var b *bytes.Buffer
	defer func() {
		if b != nil {
			put(b)
		}
	}()
	if text == nil {
		b = get("orc")
		text = b.Bytes()
	}
	return text // want `pooled memory after`
}

func badTakenIfNeeded() { read(takenIfNeeded(nil)) }

func putIfCopied(copies bool) []byte {
	var copied *bytes.Buffer
	defer func() {
		if copied != nil {
			put(copied)
		}
	}()
	b := get("orc")
	text := b.Bytes()
	if copies {
		copied, text = b, bytes.Clone(text)
	}
	return text
}

func goodPutIfCopied() { read(putIfCopied(true)); read(putIfCopied(false)) }

func lend() ([]byte, func()) {
	b := get("orc")
	return b.Bytes(), func() { put(b) }
}

func badReturnedRelease() {
	text, done := lend()
	done()
	read(text) // want `pooled memory after`
}

func goodReturnedRelease() {
	text, done := lend()
	defer done()
	read(text)
}

type file struct {
	b        *bytes.Buffer
	text     []byte
	isClosed bool
	isShown  bool
	once     sync.Once
}

func open() *file {
	b := get("orc")
	return &file{b: b, text: b.Bytes(), isShown: true}
}

func (f *file) close() {
	if f.isClosed {
		return
	}
	f.isClosed = true
	read(f.text)
	put(f.b)
}

func goodClosedTwice() {
	f := open()
	defer f.close()
	f.close()
	if !f.isClosed {
		read(f.text)
	}
}

func badShownAfterClose() {
	b := get("orc")
	f := &file{b: b, text: b.Bytes(), isShown: true}
	f.close()
	if f.isShown {
		read(f.text) // want `pooled memory after`
	}
}

func (f *file) closeOnce() {
	f.once.Do(func() {
		read(f.text)
		put(f.b)
	})
}

func goodClosedOnce() {
	f := open()
	f.closeOnce()
	f.closeOnce()
}

type shared struct {
	b          *bytes.Buffer
	refs, life int
}

func (s *shared) unref(n int) {
	if s.refs -= n; s.refs == 0 {
		put(s.b)
	}
}

func (s *shared) hit(n int) {
	if s.life -= n; s.life == 0 {
		put(s.b)
	}
}

func goodSeveralReferences() {
	s := &shared{b: get("orc"), refs: 3}
	text := s.b.Bytes()
	s.unref(2)
	read(text)
	s.unref(1)
}

func badAfterLastHit() {
	s := &shared{b: get("orc"), life: 2}
	text := s.b.Bytes()
	s.hit(2)
	read(text) // want `pooled memory after`
}

func keptOrPut(keeps bool) (all [][]byte) {
	for _, word := range words {
		b := get(word)
		if keeps {
			all = append(all, b.Bytes())
		}
		if !keeps {
			put(b)
		}
	}
	return all
}

func goodKeptOrPut() { readAll(keptOrPut(true)); readAll(keptOrPut(false)) }

func keptAndPut(keeps bool) (all [][]byte) {
	for _, word := range words {
		b := get(word)
		if keeps {
			all = append(all, b.Bytes())
		}
		if keeps {
			put(b)
		}
	}
	return all // want `pooled memory after`
}

func badKeptAndPut() { readAll(keptAndPut(true)) }
