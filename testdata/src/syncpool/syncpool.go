// Package syncpool uses sync.Pool, with no arena and no mark.
package syncpool

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
)

type message struct {
	body []byte
	to   *peer
}

type peer struct{ name string }

var messages, buffers, builders, chunks sync.Pool

func acquire() *message {
	if m, ok := messages.Get().(*message); ok {
		return m
	}
	return new(message)
}

func (m *message) release() {
	m.body = m.body[:0]
	messages.Put(m)
}

func bodyAfterRelease(w io.Writer) {
	m := acquire()
	body := m.body
	m.release()
	w.Write(body) // want `pooled memory after`
}

func detachedBody(w io.Writer) {
	m := acquire()
	body := m.body
	m.body = nil
	m.release()
	w.Write(body)
}

func pointerField() string {
	m := acquire()
	to := m.to
	m.release()
	return to.name
}

func printed() {
	m := acquire()
	m.release()
	fmt.Println(m) // want `pooled memory after`
}

func bytesBeforePut(w io.Writer) {
	b := buffers.Get().(*bytes.Buffer)
	fmt.Fprint(b, 1)
	out := b.Bytes()
	b.Reset()
	buffers.Put(b)
	w.Write(out) // want `pooled memory after`
}

func copiedBytes() []byte {
	b := buffers.Get().(*bytes.Buffer)
	defer func() {
		b.Reset()
		buffers.Put(b)
	}()
	return append([]byte(nil), b.Bytes()...)
}

func bytesPastClosure() []byte {
	b := buffers.Get().(*bytes.Buffer)
	defer func() {
		b.Reset()
		buffers.Put(b)
	}()
	return bytes.TrimSpace(b.Bytes()) // want `returns pooled memory after`
}

func built(name string) string {
	b := builders.Get().(*strings.Builder)
	defer builders.Put(b)
	b.Reset()
	b.WriteString(name)
	return b.String()
}

func grownChunk(name string) []byte {
	p := chunks.Get().(*[]byte)
	out := append((*p)[:0], name...)
	*p = out
	chunks.Put(p)
	return out // want `returns pooled memory after`
}

func keptOnSuccess(fill func(*message) error) (m *message, err error) {
	m = acquire()
	defer func() {
		if err != nil {
			m.release()
		}
	}()
	return m, fill(m)
}

func (m *message) Close() error {
	m.release()
	return nil
}

func closedTwice() {
	m := acquire()
	var c io.Closer = m
	c.Close()
	m.release() // want `pooled memory after`
}

func parameter(m *message) int {
	messages.Put(m)
	return len(m.body) // want `m.body uses pooled memory after`
}

func releaseIfMessage(v any) {
	if m, ok := v.(*message); ok {
		m.release()
	}
}

func otherType(v any) string {
	releaseIfMessage(v)
	if p, ok := v.(*peer); ok {
		return p.name
	}
	return ""
}

type session struct{ pending *message }

func eitherSession(a, b *session, isFirst bool) int {
	s := b
	if isFirst {
		s = a
	}
	s.pending.release()
	s.pending = acquire()
	return len(s.pending.body)
}
