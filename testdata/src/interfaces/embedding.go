package interfaces

type thinker interface{ think() }

type brain struct{}

func (*brain) think() {
	kept = new(int) // want "^heap:"
}

type monster struct {
	health int
	brain
}

var boss thinker = &monster{}

//hot:frame
func promotedFromStruct() { boss.think() }

type emitter interface{ emit() }

type sparks struct{}

func (sparks) emit() {
	kept = new(int) // want "^heap:"
}

type decorated struct {
	count int
	emitter
}

var effect emitter = &decorated{emitter: sparks{}}

//hot:frame
func promotedFromInterface() { effect.emit() }

type saver interface{ save() }

type disk struct{}

func (*disk) save() { kept = new(int) }

type cached struct{ disk }

func (*cached) save() {}

var store saver = &cached{}

//hot:frame
func overridden() { store.save() }

type pinger interface{ ping() }

type radio struct{}

func (*radio) ping() {
	kept = new(int) // want "^heap:"
}

var anonymous pinger = struct{ *radio }{&radio{}}

//hot:frame
func promotedIntoUnnamedStruct() { anonymous.ping() }

type handler interface{ handle(int) }

type handlerFunc func(int)

func (f handlerFunc) handle(x int) { f(x) }

var adapted handler = handlerFunc(func(int) {
	kept = new(int) // want "^heap:"
})

//hot:frame
func funcAdapter() { adapted.handle(1) }

type stopper interface{ stop() }

type engine struct{}

func (engine) stop() {
	kept = new(int) // want "^heap:"
}

var motor stopper = engine{}

//hot:frame
func deferredMethod() { defer motor.stop() }

type starter interface{ start() }

func (engine) start() {
	kept = new(int) // want "^heap:"
}

var ignition starter = engine{}

//go:noinline
func apply(f func(starter), s starter) { f(s) }

//hot:frame
func methodExpression() { apply(starter.start, ignition) }
