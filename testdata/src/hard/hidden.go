package hard

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/zeroalloc/zeroalloc/testdata/src/hard/bus"
)

type task interface{ run() }

type pathfinder struct{}

func (*pathfinder) run() {
	kept = make([]byte, size) // want "^heap:"
}

func mix() {
	kept = make([]byte, size) // want "^heap:"
}

var (
	tasks, lists, done = make(chan task), make(chan []func()), make(chan bool)
	stages             = []func(){mix}
)

func init() {
	go func() {
		for {
			select {
			case t := <-tasks:
				t.run()
			case list := <-lists:
				list[0]()
			}
			done <- true
		}
	}()
}

//hot:frame
func handedOver() {
	tasks <- (*pathfinder)(nil)
	<-done
	lists <- stages
	<-done
}

//hot:frame
func deferredPanicRecovered() {
	defer func() { recover() }()
	defer func() {
		if size > 0 {
			panic(size * 99) // want "^box:"
		}
	}()
}

var byOffset struct {
	first int64
	on    bool
}

type settings struct{ verbose bool }

var byReflection settings

func init() {
	*(*bool)(unsafe.Add(unsafe.Pointer(&byOffset.first), 8)) = true
	*(*bool)(reflect.ValueOf(&byReflection).Elem().Field(0).Addr().UnsafePointer()) = true
}

//hot:frame
func flagsSetUnseen() {
	if byOffset.on {
		kept = make([]byte, size) // want "^heap:"
	}
	if byReflection.verbose {
		kept = make([]byte, size) // want "^heap:"
	}
}

type system interface{ update() }

type systemFunc func()

func (f systemFunc) update() { f() }

type labelled struct{ systemFunc }

func locate[T any](service any) T { return service.(T) }

var located = locate[system](labelled{func() {
	kept = make([]byte, size) // want "^heap:"
}})

//hot:frame
func assertedToTypeParameter() { located.update() }

var tag = [4]byte{'l', 'e', 'a', 'f'}

//go:noinline
func descend(name string, depth int) int {
	for range depth {
		depth += descend(string(tag[:]), 0) // want "^string:"
	}
	return depth + len(name)
}

//hot:frame
func stringInRecursion() int { return descend("", 1) }

type wiring bus.Line

var line = bus.Line{Handler: func() {}}

func init() {
	(*wiring)(&line).Handler = func() {
		kept = make([]byte, size) // want "^heap:"
	}
}

//hot:frame
func setThroughTwin() { line.Handler() }

func giveUp() {
	if size > 0 {
		panic(size * 99) // want "^box:"
	}
}

//hot:frame
func recoveredByLibrary() { bus.Try(giveUp) }

var sentence, letters = "a b c", 0

func countLetters(text *string) {
	func() {
		defer func() {
			for word := range strings.SplitSeq(*text, " ") { // want "^closure:" "^heap:"
				letters += len(word)
			}
		}()
	}()
}

// The wrapper of the statement has its own copies of the func literals, and inlines no iterator into them.
//
//hot:frame
func inlinedIntoDefer() { defer countLetters(&sentence) }

type speller struct{ text string }

//go:noinline
func apply(f func()) { f() }

func (s *speller) spell() {
	apply(func() {
		for word := range strings.SplitSeq(s.text, " ") { // want "^closure:" "^heap:"
			letters += len(word)
		}
	})
}

type scribe struct {
	_ int
	speller
}

var (
	writer                       = scribe{speller: speller{"a b"}}
	spellOf                      = (*scribe).spell
	unnamed interface{ spell() } = &struct {
		_ int
		*speller
	}{speller: &writer.speller}
)

//hot:frame
func inlinedIntoMethodExpression() { spellOf(&writer) }

//hot:frame
func inlinedIntoUnnamedWrapper() { unnamed.spell() }

type catcher struct{}

func (*catcher) catch() { recover() }

var catch = interface{ catch() }(new(catcher)).catch

//hot:frame
func recoveredByMethodValue() {
	defer catch()
	if size > 0 {
		panic(size * 99) // want "^box:"
	}
}

type narrator[T any] struct{ _ T }

func (*narrator[T]) read() {
	apply(func() {
		for word := range strings.SplitSeq(sentence, " ") { // want "^closure:" "^heap:"
			letters += len(word)
		}
	})
}

func newNarrator[T any]() interface{ read() } { return new(narrator[T]) }

var anyNarrator = newNarrator[int]()

//hot:frame
func inlinedIntoInstance() { anyNarrator.read() }

var noted []int

//go:noinline
func note(values ...int) { noted = values }

//go:noinline
func count(values ...int) { letters += len(values) }

//hot:frame
func deferredVariadic() { defer note(size, size) } // want "^heap: the argument list of note"

//hot:frame
func deferredVariadicOnStack() { defer count(size, size) }

func raiseAndCatch() {
	if r := recover(); r != nil {
		defer func() { recover() }()
		panic(r)
	}
}

//hot:frame
func recoveredTheSecondTime() {
	defer raiseAndCatch()
	if size > 0 {
		panic(size * 99) // want "^box:"
	}
}
