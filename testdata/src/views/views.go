// Package views holds slices of pooled buffers that are used after the Put, and slices that only seem to be.
package views

import (
	"bytes"
	"sync"
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

const poison = '#'

func get(text string) *bytes.Buffer {
	b := buffers.Get().(*bytes.Buffer)
	b.Reset()
	b.WriteString(text)
	return b
}

// put overwrites the bytes, as their next owner would.
func put(b *bytes.Buffer) {
	spoil(b.Bytes())
	buffers.Put(b)
}

func spoil(data []byte) {
	for i := range data {
		data[i] = poison
	}
}

func read(data []byte) {
	if data[0] == poison {
		panic("released memory is read")
	}
}

func readAll(list [][]byte) {
	for _, data := range list {
		read(data)
	}
}

var words = []string{"orc", "elf"}

// frames runs a case.
func frames(run func()) any {
	run()
	return nil
}
