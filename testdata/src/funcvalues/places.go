package funcvalues

import (
	"reflect"
	"sync/atomic"
)

var cleanHook = idle

//hot:frame
func cleanVariable() { cleanHook() }

var replacedHook = idle

func init() {
	replacedHook = func() {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func replacedVariable() { replacedHook() }

type button struct{ onHover, onClick func() }

var ok = &button{onHover: count, onClick: func() {
	kept = new(int) // want `^heap: .*via button.allocatingField`
}}

//hot:frame
func (ok *button) cleanField() { ok.onHover() }

//hot:frame
func (ok *button) allocatingField() { ok.onClick() }

var cleanOps = [...]func(){idle, count}

//hot:frame
func cleanTable() {
	for _, op := range cleanOps {
		op()
	}
}

var commands = map[string]func(){"wait": idle, "spawn": spawn}

func spawn() {
	kept = new(int) // want "^heap:"
}

//hot:frame
func mapOfCommands() { commands["spawn"]() }

var cleanCommands = map[string]func(){"wait": idle}

//hot:frame
func cleanMap() {
	if f, found := cleanCommands["wait"]; found {
		f()
	}
}

type bus struct{ listeners []func() }

func (b *bus) subscribe(f func()) { b.listeners = append(b.listeners, f) }

var events = &bus{}

func init() {
	events.subscribe(count)
	events.subscribe(func() {
		kept = new(int) // want "^heap:"
	})
}

//hot:frame
func (events *bus) subscribed() {
	for _, f := range events.listeners {
		f()
	}
}

var jobs = make(chan func(), 1)

func job() {
	kept = new(int) // want "^heap:"
}

//hot:frame
func throughChannel() { jobs <- job; (<-jobs)() }

func chosen() {
	kept = new(int) // want "^heap:"
}

//go:noinline
func choose(n int) (func(), bool) {
	if n > 0 {
		return chosen, true
	}
	return idle, false
}

//hot:frame
func returned(n int) { f, _ := choose(n); f() }

var pointedAt = idle

//go:noinline
func install(slot *func(), f func()) { *slot = f }

func init() {
	install(&pointedAt, func() {
		kept = new(int) // want "^heap:"
	})
}

//hot:frame
func storedThroughPointer() { pointedAt() }

var copied = []func(){idle}

func init() {
	copy(copied, []func(){func() {
		kept = new(int) // want "^heap:"
	}})
}

//hot:frame
func storedByCopy() { copied[0]() }

type timer struct{ fire func(int8) }

type timerConfig struct{ fire func(int8) }

var converted = timer{func(int8) {}}

func init() {
	converted = timer(timerConfig{func(int8) {
		kept = new(int) // want "^heap:"
	}})
}

//hot:frame
func storedByConversion() { converted.fire(0) }

var published atomic.Pointer[func(int16)]

func init() {
	f := func(int16) {
		kept = new(int) // want "^heap:"
	}
	published.Store(&f)
}

//hot:frame
func throughAtomicPointer() { (*published.Load())(0) }

var reflected = func(int32) {}

func init() {
	reflect.ValueOf(&reflected).Elem().Set(reflect.ValueOf(func(int32) {
		kept = new(int) // want "^heap:"
	}))
}

//hot:frame
func storedByReflection() { reflected(0) }

var neverSet func(string)

var subscribers = map[*func()]bool{}

func init() {
	f := func() {
		kept = new(int) // want "^heap:"
	}
	subscribers[&f] = true
}

//hot:frame
func throughMapKey() {
	for f := range subscribers {
		if *f != nil {
			(*f)()
		}
	}
}

var setThroughKey func()

func init() {
	for f := range map[*func()]bool{&setThroughKey: true} {
		*f = func() {
			kept = new(int) // want "^heap:"
		}
	}
}

//hot:frame
func storedThroughMapKey() {
	if setThroughKey != nil {
		setThroughKey()
	}
}
