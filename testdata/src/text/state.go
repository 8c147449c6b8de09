// Package text holds concatenations and conversions of strings.
package text

import "strings"

var (
	kept      string
	keptBytes []byte
	short     = "abc"
	long      = strings.Repeat("long text ", 10)
	raw       = []byte(long)
	runes     = []rune(long)
	r         = 'é'
	n         = 3
	scores    = map[string]int{long: 1}
	buffer    = make([]byte, 200)
)

//go:noinline
func measure(s string) int { return len(s) }

//go:noinline
func scribble(b []byte) { b[0] = 1 }
