package output

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
)

// lineHashes returns the primaryLocationLineHash of each line of a text. GitHub's upload action computes
// the same, and warns of each result that has another value.
//
// It is a polynomial, in base 37, of the next 100 UTF-16 units that are not blanks, followed by the count
// of lines so far that have that value. The text ends in 0xFFFF and then zeros.
func lineHashes(text string) []string {
	const window, base, end = 100, 37, 0xFFFF
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", " ", "", "\t", "").Replace(text)
	units := append(utf16.Encode([]rune(text)), end)
	length := len(units)
	units = slices.Concat(units, make([]uint16, window))
	var hashes []string
	seen := map[uint64]int{}
	for start := range length {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for _, unit := range units[start : start+window] {
			hash = hash*base + uint64(unit)
		}
		seen[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, seen[hash]))
	}
	return hashes
}
