// Package contracts holds //hot:frame on interface methods, func types and fields.
package contracts

import "github.com/zeroalloc/zeroalloc/testdata/src/contracts/engine"

var kept *int

type spawner struct{}

func (spawner) Update() {
	kept = new(int) // want "^heap:"
}

func (spawner) Load() { kept = new(int) }

type gravity struct{ speed int }

func (g *gravity) Update() { g.speed++ }

func (g *gravity) Load() { kept = new(int) }

type neverConverted struct{}

func (neverConverted) Update() { kept = new(int) }

func (neverConverted) Load() {}

type core struct{}

func (*core) Update() {
	kept = new(int) // want "^heap:"
}

type embedding struct{ core }

func (*embedding) Load() {}

type store[T any] struct{ last *T }

func (s *store[T]) Update() {
	s.last = new(T) // want "^heap:"
}

func (s *store[T]) Load() {}

func bounce(t float32) float32 {
	kept = new(int) // want "^heap:"
	return t
}

func neverAssigned(t float32) float32 { kept = new(int); return t }

var (
	systems = []engine.System{spawner{}, &gravity{}, &embedding{}, &store[int]{}}
	plain   = neverAssigned
	button  = &engine.Button{
		OnHover: func() {
			kept = new(int) // want "^heap:"
		},
		OnClick: func() { kept = new(int) },
	}
)

//hot:frame
func frame() { engine.Run(systems, bounce, button) }
