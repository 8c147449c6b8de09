package arena

import (
	"unicode/utf8"
	"unsafe"
)

// String is string(b) in a. Like every string made by this package, the result
// is valid until a is reset, or rewound to an earlier mark; to keep one, use
// [strings.Clone]. It panics where [New] would.
//
//hot:frame
func String(a *Arena, b []byte) string {
	text := takeText(a, len(b))
	copy(text, b)
	return asString(text)
}

// Concat joins parts into one string in a. See [String] for its lifetime.
//
//hot:frame
func Concat(a *Arena, parts ...string) string {
	total := 0
	for _, part := range parts {
		total = addLengths(total, len(part))
	}
	text := takeText(a, total)
	rest := text
	for _, part := range parts {
		rest = rest[copy(rest, part):]
	}
	return asString(text)
}

// PadLeft returns a copy of s in a, widened to at least width runes by putting
// fill before it. With a fill of '0', a leading sign stays in front.
// See [String] for its lifetime.
//
//hot:frame
func PadLeft(a *Arena, s string, width int, fill rune) string {
	var encoded [utf8.UTFMax]byte
	unit := encoded[:utf8.EncodeRune(encoded[:], fill)]
	missing := width
	for range s {
		if missing <= 0 {
			break
		}
		missing--
	}
	missing = max(missing, 0)
	total := len(s)
	for range unit {
		total = addLengths(total, missing)
	}
	text := takeText(a, total)
	rest := text
	if fill == '0' && s != "" && (s[0] == '-' || s[0] == '+') {
		rest[0] = s[0]
		rest, s = rest[1:], s[1:]
	}
	for range missing {
		rest = rest[copy(rest, unit):]
	}
	copy(rest, s)
	return asString(text)
}

func addLengths(x, y int) int {
	if x+y < 0 {
		panic("arena: the length of a string overflows int")
	}
	return x + y
}

// takeText returns n bytes that the caller must fill.
func takeText(a *Arena, n int) []byte {
	if n == 0 {
		return nil
	}
	return unsafe.Slice(take[byte](a, n, spillOrPanic), n)
}

// freeBytes returns the memory that takeText will hand out next, if it is known.
func (a *Arena) freeBytes() []byte {
	if Guarded || a.bytes.used >= a.bytes.limit {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Add(a.bytes.base, a.bytes.used)), a.bytes.limit-a.bytes.used)
}

func asString(text []byte) string {
	return unsafe.String(unsafe.SliceData(text), len(text))
}
