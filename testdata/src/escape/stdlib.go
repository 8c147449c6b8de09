package escape

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"reflect"
	"regexp"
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

var word = regexp.MustCompile(`\w+`)

//hot:frame
func goodReflection(w *world, a *arena.Arena) {
	it := arena.New[item](a)
	w.bytes, _ = json.Marshal(cells(a))
	w.bytes, _ = json.MarshalIndent(text(a), "", " ")
	json.NewEncoder(&w.buffer).Encode(it)
	json.Unmarshal(arena.Append(a, nil, []byte(`"quoted"`)...), &w.name)
	binary.Write(&w.buffer, binary.LittleEndian, arena.MakeSlice[uint32](a, 8, 8))
	binary.Read(&w.buffer, binary.LittleEndian, arena.MakeSlice[uint32](a, 8, 8))
	w.sum = binary.Size(arena.MakeSlice[uint32](a, 8, 8))
	fmt.Sscan(text(a), &w.name)
	fmt.Sscanf(text(a), "key=%s", &w.name)
	fmt.Sscanln(text(a), &w.name)
	if reflect.DeepEqual(it, w.item) && word.MatchString(text(a)) && word.Match(arena.MakeSlice[byte](a, 32, 32)) {
		w.sum++
	}
}

//hot:frame
func badLogger(w *world, a *arena.Arena) {
	w.value = slog.New(holder{w}).With("cells", cells(a)) // want `arena memory`
}

// A holder is a handler of logs that keeps its attributes.
type holder struct{ w *world }

func (holder) Enabled(context.Context, slog.Level) bool  { return false }
func (holder) Handle(context.Context, slog.Record) error { return nil }
func (h holder) WithGroup(string) slog.Handler           { return h }
func (h holder) WithAttrs(all []slog.Attr) slog.Handler  { return attributes{h, all} }

type attributes struct {
	holder
	all []slog.Attr
}
