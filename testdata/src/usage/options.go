package main

import (
	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/testdata/src/usage/routes"
)

func goodOption(*game) {
	options := []arena.Option{arena.WithDefers(1), routes.WithSteps(1)}
	a := arena.NewArena(64, append(options, arena.WithReserve[node](1))...)
	routes.Search(a)
	arena.New[node](a)
}

func badOptionLeftOut(*game) {
	routes.Search(arena.NewArena(64, arena.WithReserve[node](1))) // want `routes.step holds pointers, and the arena made at options.go:\d+ has no WithReserve for it`
}

func badNoSuchOption(*game) {
	routes.Divert(arena.NewArena(64, routes.WithSteps(1))) // want `routes.detour holds pointers`
}

var (
	tended    = arena.NewWorkers(1, 256, arena.WithReserve[node](1))
	neglected = arena.NewWorkers(1, 256)
)

func tendedJob(a *arena.Arena, i int) { arena.New[node](a) }

//hot:frame
func goodWorkers(*game) {
	tended.For(1, tendedJob)
	tended.Reset()
}

func neglectedJob(a *arena.Arena, i int) {
	arena.MakeSlice[int](a, 8, 8) // want `which nothing resets`
}

//hot:frame
func badWorkersNeverReset(*game) { neglected.For(1, neglectedJob) }

func badWorkersWithoutReserve(*game) {
	neglected.For(1, func(a *arena.Arena, i int) {
		arena.New[string](a) // want `string holds pointers, and the arena made at options.go:\d+ has no WithReserve for it`
	})
}
