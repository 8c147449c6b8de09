// Package routes takes types of its own from its caller's arena.
package routes

import "github.com/zeroalloc/zeroalloc/arena"

type step struct{ from *step }

type detour struct{ to *step }

// WithSteps makes room for Search.
func WithSteps(n int) arena.Option { return arena.WithOptions(arena.WithReserve[step](n)) }

// Search needs WithSteps.
func Search(a *arena.Arena) { arena.New[step](a) }

// Divert needs a type that no option reserves.
func Divert(a *arena.Arena) { arena.New[detour](a) }
