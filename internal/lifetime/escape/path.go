package escape

import (
	"strings"
	"unicode/utf8"
)

// A path leads to a part of a value, one rune for each field or dynamic type on the way. The elements of an
// array are one with it.
type path string

const (
	anywhere path = "\x00" // ends a path that stands for all the parts under it
	mapKeys  path = "\x01"
	mapItems path = "\x02"

	maxPath = 8 // steps that are told apart
)

func field(i int) path { return path(rune(i + 1)) }

func (p path) isVague() bool { return strings.HasSuffix(string(p), string(anywhere)) }

func (p path) startsWith(q path) bool { return strings.HasPrefix(string(p), string(q)) }

func (p path) then(q path) path {
	if p.isVague() {
		return p
	}
	if p += q; utf8.RuneCountInString(string(p)) > maxPath {
		return path([]rune(p)[:maxPath-1]) + anywhere
	}
	return p
}

// within returns where p is in the part that another path leads to.
func (p path) within(part path) (rest path, ok bool) {
	switch {
	case part.isVague() && p.startsWith(part[:len(part)-1]),
		p.isVague() && part.startsWith(p[:len(p)-1]):
		return anywhere, true
	case p.startsWith(part):
		return p[len(part):], true
	}
	return "", false
}
