package classes

import (
	"bytes"
	"fmt"
	"math/rand"
	"slices"
	"strconv"
	"strings"
)

// Excused: amortized.
//
//hot:frame steady
func (w *world) steadyAppend(ints []int) { w.items = append(w.items[:0], ints...); w.index[0]++ }

// Excused: amortized.
//
//hot:frame steady
func steadyPool() { pool.Put(pool.Get()) }

var text bytes.Buffer
var line []byte

// Excused: amortized.
//
//hot:frame steady
func steadyFormatting(n int) { line = strconv.AppendInt(append(line[:0], "score "...), int64(n), 10) }

// Excused: amortized.
//
//hot:frame steady
func (w *world) steadyGrow(n int) { w.items = slices.Grow(w.items[:0], n) }

var groups = map[int][]int{}

// Excused: amortized.
//
//hot:frame steady
func steadyBucket(n int) { groups[n] = append(groups[n][:0], n) }

// Excused: once.
//
//hot:frame steady
func (w *world) steadyLazy() {
	if w.table == nil {
		w.table = make([]int, 256)
	}
}

// Excused: once.
//
//hot:frame steady
func steadyGlobalRandom() int { return rand.Intn(6) }

// Excused: error.
//
//hot:frame steady
func steadyError(negative int) error {
	if err := check(negative); err != nil {
		return fmt.Errorf("step %d: %w", negative, err)
	}
	return nil
}

// Excused: error.
//
//hot:frame steady
func steadyParse() (int, error) { return strconv.Atoi("x") }

//hot:frame steady
func (w *world) steadyStillFails() {
	w.last = new(int) // want "^heap:"
}

//hot:frame steady
func steadyBuilder() int {
	var b strings.Builder
	b.WriteString("a local builder starts empty on each call") // want "^growth:"
	return b.Len()
}

//hot:frame steady
func steadyBuilderReset() {
	title.Reset()
	title.WriteString("Reset drops the storage") // want "^growth:"
}

var title strings.Builder

func (w *world) push(x int) {
	w.items = append(w.items, x) // want `^growth: .*via world.strictCaller`
}

// Excused: amortized.
//
//hot:frame steady
func (w *world) steadyCaller() { w.push(1) }

//hot:frame
func (w *world) strictCaller() { w.push(2) }
