package views

import "sync"

var blocks, headers, boxes sync.Pool

func block() []byte {
	if p, ok := blocks.Get().(*[]byte); ok {
		return append((*p)[:0], "orc"...)
	}
	return []byte("orc")
}

func give(b []byte) {
	spoil(b)
	b = b[:0]
	blocks.Put(&b)
}

func badHeaderInWrapper() {
	b := block()
	give(b)
	read(b) // want `pooled memory after`
}

func badTailOfBlock() {
	b := block()
	tail := b[1:]
	give(b)
	read(tail) // want `pooled memory after`
}

func widen(b []byte, n int) []byte {
	if cap(b) >= n {
		return b
	}
	wider := append(make([]byte, 0, n), b...)
	give(b)
	return wider
}

func goodWidened() {
	b := block()
	b = widen(b, 1<<10)
	read(b)
	give(b)
}

func badWideningIgnored() {
	b := block()
	widen(b, 1<<20)
	read(b) // want `pooled memory after`
}

func giveInPooledHeader(b []byte) {
	header, _ := headers.Get().(*[]byte)
	if header == nil {
		header = new([]byte)
	}
	spoil(b)
	*header = b
	blocks.Put(header)
}

func badPooledHeader() {
	b := block()
	giveInPooledHeader(b)
	read(b) // want `pooled memory after`
}

type box struct{ data []byte }

func giveBoxed(b []byte) {
	spoil(b)
	boxes.Put(&box{b})
}

func badBoxed() {
	b := block()
	giveBoxed(b)
	read(b) // want `pooled memory after`
}

func scan(text []byte) {
	reader, ok := boxes.Get().(*box)
	if !ok {
		reader = new(box)
	}
	reader.data = text
	read(reader.data)
	boxes.Put(reader)
}

func goodOnlyLent() {
	text := []byte("orc")
	scan(text)
	read(text)
}
