package waivers

import (
	"fmt"
	"strconv"
)

//hot:cold -- only between levels
func loadLevel() { kept = new(int) }

//hot:cold -- only after a crash
//go:noinline
func dump(x any) { boxed = x; text = fmt.Sprint(x) }

type level struct{}

//hot:cold -- only between levels
func (level) load() { kept = new(int) }

type loader interface{ load() }

var current loader = level{}

// Excused: waived.
//
//hot:frame
func coldInlined() { loadLevel() }

// Excused: waived.
//
//hot:frame
func coldBehindInterface() { current.load() }

//hot:frame
func coldArgumentStays(n int) {
	dump(n) // want "^box:"
}

//hot:cold -- only between levels
func grow[T any](s *[]T) { *s = make([]T, n) }

// Excused: waived.
//
//hot:frame
func coldGeneric() { grow(&ints) }

//hot:cold -- only between levels
//go:noinline
func reload(progress func()) { text = strconv.Itoa(n); progress() }

// Excused: the body is waived.
//
//hot:frame
func coldKeepsCallback() {
	reload(func() {
		kept = new(int) // want "^heap:"
	})
}
