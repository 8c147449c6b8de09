package arena_test

import (
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/arena/internal/library"
)

func TestALibraryReservesItsOwnTypes(t *testing.T) {
	a, made := arena.NewArena(0, library.WithSearches(1)), here()
	library.Search(a)
	wantPanic(t, func() { library.Search(a) }, "1 of the 1 reserved", made)

	r := arena.NewRotation(2, 0, library.WithSearches(1))
	library.Search(r.Next())
	library.Search(r.Next())

	w, made := arena.NewWorkers(2, 0, arena.WithOptions(arena.Option{}, library.WithSearches(1))), here()
	defer w.Close()
	job := func(a *arena.Arena, _ int) { library.Search(a) }
	w.For(2, job)
	wantPanic(t, func() { w.For(2, job) }, "1 of the 1 reserved", made)
}

func TestMessagesAskOnlyForWhatTheSetUpCanWrite(t *testing.T) {
	const path = "github.com/zeroalloc/zeroalloc/arena/internal/library"
	a, made := arena.NewArena(0), here()
	wantPanic(t, func() { library.Search(a) }, "only package "+path+" can name it", "arena.WithReserve[*library.node](n)", made)
	wantPanic(t, func() { arena.New[[]node](a) }, "add arena.Reserve[[]arena_test.node](a, n)")
	wantPanic(t, func() { arena.New[strings.Builder](a) }, "add arena.Reserve[strings.Builder](a, n)")
	wantPanic(t, func() { arena.New[error](a) }, "add arena.Reserve[error](a, n)")

	a = arena.NewArena(0, library.WithSearches(1))
	library.Search(a)
	wantText(t, sizingOf(t, a.WriteSizing), "// Pass the option of package "+path+" too, for 2 of library.node.\n")
}
