// Package badformat has a mistake that go vet must find.
package badformat

import "github.com/zeroalloc/zeroalloc/arena"

func Label(a *arena.Arena, name string) string {
	return arena.Sprintf(a, "%d", name)
}
