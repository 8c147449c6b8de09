package escape

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zeroalloc/zeroalloc/arena"
)

//hot:frame
func goodSorting(w *world, a *arena.Arena) {
	found := arena.Append(a, nil, arena.New[item](a), arena.New[item](a))
	slices.SortFunc(found, func(x, y *item) int { return cmp.Compare(x.cost, y.cost) })
	sort.Slice(found, func(i, j int) bool { return found[i].id < found[j].id })
	sort.Sort(sort.Reverse(sort.IntSlice(cells(a))))
	w.sum, _ = slices.BinarySearch(cells(a), 2)
}

//hot:frame
func badComparison(w *world, a *arena.Arena) {
	found := arena.Append(a, nil, arena.New[item](a), arena.New[item](a))
	slices.SortFunc(found, func(x, y *item) int {
		w.item = x // want `keeps arena memory`
		return 0
	})
}

//hot:frame
func goodWriters(w *world, a *arena.Arena) {
	raw := strconv.AppendInt(arena.MakeSlice[byte](a, 0, 32), 12345678, 10)
	w.hash.Write(raw)
	w.buffer.Write(raw)
	w.buffer.WriteString(text(a))
	io.WriteString(&w.buffer, text(a))
	fmt.Fprintf(&w.buffer, "%s %v", text(a), cells(a))
	w.name = fmt.Sprint(text(a))
	w.bytes = bytes.Clone(raw)
	w.sum = int(binary.LittleEndian.Uint32(raw)) + utf8.RuneCount(raw) + strings.Index(text(a), "=v")
	w.sum, w.err = strconv.Atoi(text(a))
	w.err = fmt.Errorf("no %s", text(a))
}

//hot:frame
func goodBuilder(w *world, a *arena.Arena) {
	var b strings.Builder
	b.WriteString(text(a))
	w.name = b.String()
}

//hot:frame
func badTrimmed(w *world, a *arena.Arena) {
	w.name = strings.TrimSpace(text(a)) // want `keeps arena memory`
}

//hot:frame
func badCut(w *world, a *arena.Arena) {
	_, w.name, _ = strings.Cut(text(a), "=") // want `keeps arena memory`
}

//hot:frame
func badAppendedDigits(w *world, a *arena.Arena) {
	w.bytes = strconv.AppendInt(arena.MakeSlice[byte](a, 0, 32), 7, 10) // want `keeps arena memory`
}

//hot:frame
func badError(w *world, a *arena.Arena) {
	w.err = errors.New(text(a)) // want `keeps arena memory`
}

//hot:frame
func badReader(w *world, a *arena.Arena) {
	w.value = bytes.NewReader(arena.MakeSlice[byte](a, 32, 32)) // want `keeps arena memory`
}

//hot:frame
func badAtomic(w *world, a *arena.Arena) {
	w.latest.Store(arena.New[item](a)) // want `keeps arena memory`
}

//hot:frame
func badInserted(w *world, a *arena.Arena) {
	w.items = slices.Insert(w.items, 0, arena.New[item](a)) // want `keeps arena memory`
}
