// Package decoded holds func values that only the standard library's reflection and containers pass on.
package decoded

import (
	"encoding/json"
	"sync"
)

var kept *int

type action func(int)

func (a *action) UnmarshalText([]byte) error {
	*a = func(int) {
		kept = new(int) // want "^heap:"
	}
	return nil
}

type rule struct {
	OnTick action
	OnDraw func(int)
}

var rules = rule{func(int) {}, func(int) {}}

func init() { json.Unmarshal([]byte(`{"OnTick": "spawn"}`), &rules) }

//hot:frame
func setByItsMethod() { rules.OnTick(1) }

//hot:frame
func hasNoMethod() { rules.OnDraw(1) }

var (
	jobs, done      = make(chan any), make(chan bool)
	stored, wrapped any
)

func wrap[T any](v T) any { return v }

func init() {
	var registry sync.Map
	registry.Store("load", func(string) {
		kept = new(int) // want "^heap:"
	})
	stored, _ = registry.Load("load")
	wrapped = wrap(func(bool) {
		kept = new(int) // want "^heap:"
	})
	go func() {
		for job := range jobs {
			switch job := job.(type) {
			case func(string):
				job("")
			case func(bool):
				job(true)
			}
			done <- true
		}
	}()
}

//hot:frame
func sentAsAny() {
	jobs <- stored
	<-done
	jobs <- wrapped
	<-done
}

//hot:frame
func sentAsData() {
	jobs <- 7
	<-done
}

type option[T any] struct{ Value T }

var (
	onLoad  option[action]
	verbose option[bool]
)

func init() {
	json.Unmarshal([]byte(`{"Value": "spawn"}`), &onLoad)
	json.Unmarshal([]byte(`{"Value": true}`), &verbose)
}

//hot:frame
func setInGenericStruct() {
	if onLoad.Value != nil {
		onLoad.Value(1)
	}
	if verbose.Value {
		kept = new(int) // want "^heap:"
	}
}

type runner interface{ run() }

type loader struct{}

func (loader) run() {
	kept = new(int) // want "^heap:"
}

var (
	messages, sets = make(chan any), make(chan map[runner]bool)
	runners        = map[runner]bool{loader{}: true}
)

func init() {
	go func() {
		for {
			select {
			case m := <-messages:
				m.(runner).run()
			case set := <-sets:
				for r := range set {
					r.run()
				}
			}
			done <- true
		}
	}()
}

//hot:frame
func assertedByTheWorker() {
	messages <- loader{}
	<-done
}

//hot:frame
func sentAsKey() {
	sets <- runners
	<-done
}

type binding struct{ action }

var jump binding

func init() { json.Unmarshal([]byte(`"spawn"`), &jump) }

//hot:frame
func setByPromotedMethod() {
	if f := jump.action; f != nil {
		f(1)
	}
}
