package views

import (
	"bytes"
	"errors"
	"sync"
)

type sign struct {
	text  []byte
	lines [][]byte
	named map[string][]byte
}

func (s *sign) write(word string) {
	b := get(word)
	defer put(b)
	s.text = b.Bytes()
}

func badStoredInField() {
	s := new(sign)
	s.write("orc")
	read(s.text) // want `pooled memory after`
}

func goodOverwritten() {
	s := new(sign)
	s.write("orc")
	s.text = []byte("elf")
	read(s.text)
}

func (s *sign) adopt(b *bytes.Buffer) {
	s.text = b.Bytes()
	put(b)
}

func badStoredFromParameter() {
	s := new(sign)
	s.adopt(get("orc"))
	read(s.text) // want `pooled memory after`
}

var latest []byte

func remember(word string) {
	b := get(word)
	latest = b.Bytes()
	put(b)
}

func rememberOrc() { remember("orc") }

func badStoredInGlobal() {
	rememberOrc()
	read(latest) // want `pooled memory after`
}

func (s *sign) addLine(word string) {
	b := get(word)
	s.lines = append(s.lines, b.Bytes())
	put(b)
}

func (s *sign) twoLines() {
	s.addLine("orc")
	s.addLine("elf")
	readAll(s.lines) // want `pooled memory after`
}

func badStoredInList() { new(sign).twoLines() }

func (s *sign) flush() {
	readAll(s.lines)
	s.lines = s.lines[:0]
}

func (s *sign) flushedLine(word string) {
	b := get(word)
	s.lines = append(s.lines, b.Bytes())
	s.flush()
	put(b)
}

func goodFlushedBeforePut() {
	s := new(sign)
	s.flushedLine("orc")
	s.flushedLine("elf")
}

func (s *sign) name(key string) {
	b := get(key)
	s.named[key] = b.Bytes()
	put(b)
}

func badStoredInMap() {
	s := &sign{named: map[string][]byte{}}
	s.name("orc")
	read(s.named["orc"]) // want `pooled memory after`
}

var errEmpty = errors.New("empty")

func (s *sign) try(word string) error {
	b := get(word)
	if s.text = b.Bytes(); word == "" {
		put(b)
		return errEmpty
	}
	return nil
}

func goodErrorSaysSo() {
	if s := new(sign); s.try("orc") == nil {
		read(s.text)
	}
}

func post(out chan []byte, word string) {
	b := get(word)
	out <- b.Bytes()
	put(b)
}

func badSent() {
	out := make(chan []byte, 1)
	post(out, "orc")
	read(<-out) // want `pooled memory after`
}

func badSentBySelect() {
	out := make(chan token, 1)
	b := get("orc")
	select {
	case out <- token{text: b.Bytes()}:
	default:
	}
	put(b)
	read((<-out).text) // want `pooled memory after`
}

var outbox = make(chan []byte, 1)

func announce() {
	b := get("orc")
	outbox <- b.Bytes() // want `sends pooled memory that put\(b\) at stored.go:\d+ releases without waiting`
	put(b)
}

func badSentToAnotherGoroutine() {
	done := make(chan bool)
	go func() {
		announce()
		close(done)
	}()
	<-done
	read(<-outbox)
}

func goodReceivedBeforePut() {
	out := make(chan []byte, 1)
	for _, word := range words {
		b := get(word)
		out <- b.Bytes()
		read(<-out)
		put(b)
	}
}

func goodPutIfNotSent() {
	out := make(chan *bytes.Buffer, 1)
	for _, word := range words {
		b := get(word)
		select {
		case out <- b:
		default:
			put(b)
		}
	}
	read((<-out).Bytes())
}

func offer(out chan *bytes.Buffer, b *bytes.Buffer) bool {
	select {
	case out <- b:
		return true
	default:
		return false
	}
}

func goodPutIfRefused() {
	out := make(chan *bytes.Buffer, 1)
	for _, word := range words {
		if b := get(word); !offer(out, b) {
			put(b)
		}
	}
	read((<-out).Bytes())
}

func spawn(start, done chan bool) {
	b := get("orc")
	defer put(b)
	go func() {
		<-start
		read(b.Bytes()) // want `pooled memory after`
		done <- true
	}()
}

func badGoroutine() {
	start, done := make(chan bool), make(chan bool)
	spawn(start, done)
	start <- true
	<-done
}

func goodGoroutineIsAwaited() {
	b := get("orc")
	defer put(b)
	var group sync.WaitGroup
	group.Add(1)
	go func() {
		defer group.Done()
		read(b.Bytes())
	}()
	group.Wait()
}

func (s *sign) setText(text []byte) { s.text = text }

func (s *sign) show() {
	read(s.text) // want `pooled memory after`
}

func (s *sign) writeBySetter() {
	b := get("orc")
	s.setText(b.Bytes())
	put(b)
}

func badReadByAnotherMethod() {
	s := new(sign)
	s.writeBySetter()
	s.show()
}

type mailbox struct{ tokens chan token }

func (m *mailbox) post() {
	b := get("orc")
	defer put(b)
	m.tokens <- token{1, b.Bytes()}
}

func (m *mailbox) drain() {
	for len(m.tokens) > 0 {
		t := <-m.tokens
		read(t.text) // want `pooled memory after`
	}
}

func badDrainedByCallee() {
	m := &mailbox{make(chan token, 1)}
	m.post()
	m.drain()
}

//hot:frame
func (s *sign) showLastThenWrite() {
	if s.text != nil {
		read(s.text) // want `pooled memory after`
	}
	s.write("orc")
}

var nextFrame = (*sign).showLastThenWrite

func badReadInNextFrame() {
	s := new(sign)
	nextFrame(s)
	nextFrame(s)
}

//hot:frame
func (s *sign) writeThenShow() {
	b := get("orc")
	s.text = b.Bytes()
	read(s.text)
	put(b)
}

func goodWrittenInEachFrame() {
	s := new(sign)
	s.writeThenShow()
	s.writeThenShow()
}

type job struct{ text []byte }

type server struct {
	jobs chan job
	done chan bool
}

func (s *server) submit(text []byte) { s.jobs <- job{text} }

func (s *server) do(word string) {
	b := get(word)
	s.submit(b.Bytes())
	<-s.done
	put(b)
}

func (s *server) serveOne() {
	read((<-s.jobs).text)
	s.done <- true
}

func goodReplyIsAwaited() {
	s := &server{make(chan job), make(chan bool)}
	for _, word := range words {
		go s.serveOne()
		s.do(word)
	}
	go s.do("imp")
	s.serveOne()
}
