package views

import (
	"bytes"
	"io"
	"maps"
	"sync"
	"sync/atomic"
)

// The cases here leave a view where only a callee, or a library, finds it again.

var (
	lastWord []byte
	backlog  [][]byte
)

func say(word string) {
	b := get(word)
	defer put(b)
	lastWord = b.Bytes()
}

func echo() {
	read(lastWord) // want `pooled memory after`
}

func badVariableInCallee() {
	say("orc")
	echo()
}

func replaceWord() { lastWord = []byte("elf") }

func echoReplaced() {
	replaceWord()
	read(lastWord)
}

func goodVariableReplacedInCallee() {
	say("orc")
	echoReplaced()
}

func enqueue(word string) {
	b := get(word)
	defer put(b)
	backlog = append(backlog, b.Bytes())
}

func readThenCut() {
	for _, line := range backlog {
		read(line) // want `pooled memory after`
	}
	backlog = backlog[:0]
}

func badListReadThenCut() {
	enqueue("orc")
	readThenCut()
}

func cutThenRead() {
	backlog = backlog[:0]
	for _, line := range backlog {
		read(line)
	}
}

func goodListCutThenRead() {
	enqueue("orc")
	cutThenRead()
}

type (
	listener interface{ hear([]byte) }
	archive  interface{ file([]byte) }
	ear      struct{ text []byte }
)

func (e *ear) hear(text []byte) { e.text = text }
func (e *ear) file(text []byte) { e.text = bytes.Clone(text) }

func (e *ear) Write(text []byte) (int, error) {
	e.text = text
	return len(text), nil
}

func tell(l listener) {
	b := get("orc")
	l.hear(b.Bytes())
	put(b)
}

func badKeptByMethod() {
	e := new(ear)
	tell(e)
	read(e.text) // want `pooled memory after`
}

func submitTo(a archive) {
	b := get("orc")
	a.file(b.Bytes())
	put(b)
}

func goodCopiedByMethod() {
	e := new(ear)
	submitTo(e)
	read(e.text)
}

func writeTo(w io.Writer) {
	b := get("orc")
	w.Write(b.Bytes())
	put(b)
}

func badKeptByWriter() {
	e := new(ear)
	writeTo(e)
	read(e.text) // want `pooled memory after`
}

var (
	cache  sync.Map
	recent atomic.Pointer[[]byte]
)

func memoize(word string) {
	b := get(word)
	defer put(b)
	cache.Store(word, b.Bytes())
}

func badInSyncMap() {
	memoize("orc")
	text, _ := cache.Load("orc")
	read(text.([]byte)) // want `pooled memory after`
}

func goodSyncMapCleared() {
	memoize("orc")
	cache.Clear()
	if text, ok := cache.Load("orc"); ok {
		read(text.([]byte))
	}
}

func publish() {
	b := get("orc")
	defer put(b)
	text := b.Bytes()
	recent.Store(&text)
}

func badInAtomic() {
	publish()
	read(*recent.Load()) // want `pooled memory after`
}

func goodAtomicSwapped() {
	publish()
	recent.Swap(&[]byte{1})
	read(*recent.Load())
}

func shallowCopy() map[int][]byte {
	b := get("orc")
	defer put(b)
	return maps.Clone(map[int][]byte{1: b.Bytes()}) // want `pooled memory after`
}

func badInClonedMap() { read(shallowCopy()[1]) }

type decoder interface{ decode([]byte) error }

func (e *ear) decode(text []byte) error {
	e.text = text
	return nil
}

func decodeInto(d decoder) error {
	b := get("orc")
	defer put(b)
	return d.decode(b.Bytes())
}

func badKeptWhateverTheError() {
	if e := new(ear); decodeInto(e) == nil {
		read(e.text) // want `pooled memory after`
	}
}
