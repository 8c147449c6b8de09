// Command usage holds arenas that are never reset, or have no room for a type.
package main

import "github.com/zeroalloc/zeroalloc/arena"

type node struct{ next *node }

type game struct{ tended, neglected, rewound *arena.Arena }

func small() *arena.Arena { return arena.NewArena(256) }

func newGame() *game {
	g := &game{small(), small(), small()}
	arena.Reserve[node](g.tended, 8)
	return g
}

//hot:frame
func (g *game) goodTended() {
	arena.New[node](g.tended)
	arena.MakeSlice[int](g.tended, 8, 8)
}

//hot:frame
func (g *game) badNeglected() {
	arena.MakeSlice[int](g.neglected, 8, 8) // want `which nothing resets`
}

//hot:frame
func (g *game) goodRewound() {
	defer g.rewound.Rewind(g.rewound.Mark())
	arena.MakeSlice[int](g.rewound, 8, 8)
}

func (g *game) badOtherType() {
	arena.New[*node](g.tended) // want `\*node holds pointers, and the arena made at usage.go:\d+ has no Reserve for it`
}

func (g *game) badOtherArena() {
	arena.New[node](g.rewound) // want `node holds pointers`
}

func list[T any](a *arena.Arena) []T {
	return arena.MakeSlice[T](a, 0, 1) // want `string holds pointers`
}

func (g *game) badInstance() {
	list[int](g.tended)
	list[string](g.tended)
}

// frames runs a case as a game would.
func frames(run func(*game)) any {
	g := newGame()
	for range 8 {
		run(g)
		g.tended.Reset()
	}
	return g
}

func main() {
	frames(func(g *game) {
		g.goodTended()
		g.badNeglected()
		g.goodRewound()
		g.badOtherType()
		g.badOtherArena()
		g.badInstance()
		badResetAfterWarmUp(g)
	})
}
