package arena

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"unsafe"
)

// A hasher hashes the keys of one Map. Short keys of the usual types take two
// multiplications here, where the runtime's hash would take several calls.
type hasher struct {
	equality equality
	secret   [2]uint64
	seed     maphash.Seed
}

// An equality says what == compares in a type.
type equality uint8

const (
	otherEquality equality = iota
	byteEquality           // all the bytes of the value
	textEquality           // the type is a string
)

// goldenRatio is 2^64 over the golden ratio. Multiplying by it spreads every bit
// of a word into the top ones.
const goldenRatio = 0x9E3779B97F4A7C15

func newHasher[K comparable]() hasher {
	h := hasher{secret: [2]uint64{rand.Uint64(), rand.Uint64()}, seed: maphash.MakeSeed()}
	if t := reflect.TypeFor[K](); t.Kind() == reflect.String {
		h.equality = textEquality
	} else if comparesEveryByte(t) {
		h.equality = byteEquality
	}
	return h
}

func comparesEveryByte(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128, reflect.String, reflect.Interface:
		return false
	case reflect.Array:
		return comparesEveryByte(t.Elem())
	case reflect.Struct:
		var compared uintptr
		for field := range t.Fields() {
			if field.Name == "_" || !comparesEveryByte(field.Type) {
				return false
			}
			compared += field.Type.Size()
		}
		return compared == t.Size() // or there is padding
	}
	return true
}

// hashOf returns an odd number. The tests of K's size are decided at compile
// time, and leave little of this function.
func hashOf[K comparable](h *hasher, key *K) uint32 {
	return uint32(inlined(func() uint64 {
		// maphash moves what a key points to to the heap, so that its hash never
		// changes. A key that only serves for a look-up has no need of that, and
		// one that is stored is moved for that reason.
		p, size := hideFromEscapeAnalysis(dataOf(key)), unsafe.Sizeof(*key)
		switch {
		case size == unsafe.Sizeof("") && h.equality == textEquality:
			return h.text(*(*string)(p))
		case h.equality != byteEquality:
			return maphash.Comparable(h.seed, *(*K)(p))
		case unsafe.Alignof(*key) < 4:
			return h.text(unsafe.String((*byte)(p), size))
		// Four bytes at a time: a load that spans two fields must wait until the
		// stores of both have reached the cache.
		case size == 4:
			return h.word(fourBytes(p, 0))
		case size == 8:
			return h.word(fourBytes(p, 0)<<32 | fourBytes(p, 4))
		case size == 12:
			return h.pair(fourBytes(p, 0)<<32|fourBytes(p, 4), fourBytes(p, 8), 0)
		case size == 16:
			return h.pair(fourBytes(p, 0)<<32|fourBytes(p, 4), fourBytes(p, 8)<<32|fourBytes(p, 12), 0)
		}
		return h.text(unsafe.String((*byte)(p), size))
	})>>32) | 1
}

func (h *hasher) word(x uint64) uint64 {
	x = (x ^ h.secret[0]) * goldenRatio
	return (x ^ x>>32) * goldenRatio
}

func (h *hasher) text(s string) uint64 {
	// The two halves overlap if they must, and so cover every byte.
	var front, back uint64
	switch b, n := unsafe.Slice(unsafe.StringData(s), len(s)), len(s); {
	case n > 16:
		return maphash.String(h.seed, s)
	case n >= 8:
		front, back = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:])
	case n >= 4:
		front, back = uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))
	case n > 0:
		front, back = uint64(b[0])<<8|uint64(b[n/2]), uint64(b[n-1])
	}
	return h.pair(front, back, len(s))
}

func (h *hasher) pair(x, y uint64, length int) uint64 {
	high, low := bits.Mul64(x^h.secret[0], y^h.secret[1])
	return ((high ^ low) + uint64(length)) * goldenRatio
}

func fourBytes(p unsafe.Pointer, offset int) uint64 {
	return uint64(*(*uint32)(unsafe.Add(p, offset)))
}

// hideFromEscapeAnalysis returns p, which the caller must not keep.
//
//go:nosplit
//go:nocheckptr
func hideFromEscapeAnalysis(p unsafe.Pointer) unsafe.Pointer {
	address := uintptr(p)
	return *(*unsafe.Pointer)(unsafe.Pointer(&address))
}
