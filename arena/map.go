package arena

import (
	"iter"
	"math/bits"
	"unsafe"
)

// A Map is a hash map of fixed capacity. Keys compare as in the built-in map:
// a NaN equals no key, and an interface key that holds an uncomparable value
// panics. Make one with [NewMap]. It must not be copied. Several goroutines may
// read it at once, while none changes it.
type Map[K comparable, V any] struct {
	_ noCopy
	// An entry never moves, and which one a key gets does not depend on its
	// hash. So the hash can have a random seed while the order is repeatable.
	entries []mapEntry[K, V] // its length counts those used since the last Clear
	buckets []link
	free    link
	length  int
	hasher  hasher
}

// A link is the index of an entry plus one, or zero for none.
type link uint32

type mapEntry[K comparable, V any] struct {
	key   K
	value V
	hash  uint32 // odd, or zero if the entry is free
	next  link   // in the same bucket, or in the free list
}

// maxMapCapacity keeps the number of buckets within the 31 bits of a hash.
const maxMapCapacity = 1 << 29

// NewMap returns a map for n keys. It panics if n is negative or too large.
func NewMap[K comparable, V any](n int) *Map[K, V] {
	m := &Map[K, V]{hasher: newHasher[K]()}
	checkCapacity("NewMap", n, unsafe.Sizeof(m.entries[0]))
	if n > maxMapCapacity {
		panic("arena: NewMap: the capacity overflows the limit of 2^29 keys")
	}
	m.entries = make([]mapEntry[K, V], 0, n)
	touchPages(m.entries[:n])
	// At least two buckets a key: longer chains cost mispredicted branches.
	m.buckets = make([]link, 2<<bits.Len(uint(max(n, 1)-1)))
	touchPages(m.buckets)
	return m
}

// Get returns the value of key, or the zero V and false if there is none.
//
//hot:frame
func (m *Map[K, V]) Get(key K) (value V, ok bool) {
	hash := hashOf(&m.hasher, &key)
	for at := *m.bucket(hash); at != 0; {
		e := &m.entries[at-1]
		if e.hash == hash && e.key == key {
			return e.value, true
		}
		at = e.next
	}
	return
}

// Set gives key a value. If key is new and the map is full, it changes nothing
// and returns false.
//
//hot:frame
func (m *Map[K, V]) Set(key K, value V) bool {
	hash := hashOf(&m.hasher, &key)
	first := m.bucket(hash)
	for at := *first; at != 0; {
		e := &m.entries[at-1]
		if e.hash == hash && e.key == key {
			// Equal keys can differ: -0 and 0, or strings in different memory.
			e.key, e.value = key, value
			return true
		}
		at = e.next
	}
	at := m.free
	if at != 0 {
		m.free = m.entries[at-1].next
	} else if used := len(m.entries); used < cap(m.entries) {
		m.entries = m.entries[:used+1]
		at = link(used + 1)
	} else {
		return false
	}
	e := &m.entries[at-1]
	e.key, e.value, e.hash, e.next = key, value, hash, *first
	*first = at
	m.length++
	return true
}

// Delete removes key and zeroes its value. It reports whether key was there.
//
//hot:frame
func (m *Map[K, V]) Delete(key K) bool {
	hash := hashOf(&m.hasher, &key)
	for from := m.bucket(hash); *from != 0; {
		at := *from
		e := &m.entries[at-1]
		if e.hash == hash && e.key == key {
			*from = e.next
			setZero(e)
			e.next, m.free = m.free, at
			m.length--
			return true
		}
		from = &e.next
	}
	return false
}

// All iterates over the keys and values in the order in which the keys were
// added, except that a new key takes the position of the one deleted last.
// The same calls therefore give the same order, on every run and every system.
//
// The loop may delete any key; one that it adds may or may not be visited.
// It takes time in proportion to the highest Len since the last Clear.
//
// Ranging over the call allocates nothing, because All is inlined.
// An iterator that is stored for later may allocate.
func (m *Map[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for i := 0; i < len(m.entries); i++ {
			if e := &m.entries[i]; e.hash != 0 && !yield(e.key, e.value) {
				return
			}
		}
	}
}

// Clear removes every key, in time proportional to the highest Len since the
// last Clear.
//
//hot:frame
func (m *Map[K, V]) Clear() {
	const bucketsPerCacheLine = 16
	if len(m.entries) >= len(m.buckets)/bucketsPerCacheLine {
		clear(m.buckets)
	} else {
		for i := range m.entries {
			*m.bucket(m.entries[i].hash) = 0
		}
	}
	clear(m.entries)
	m.entries = m.entries[:0]
	m.free, m.length = 0, 0
}

// Len returns how many keys the map holds.
//
//hot:frame
func (m *Map[K, V]) Len() int { return m.length }

// Cap returns how many keys the map can hold.
//
//hot:frame
func (m *Map[K, V]) Cap() int { return cap(m.entries) }

// bucket chooses by the top bits of the hash, which are the best mixed.
func (m *Map[K, V]) bucket(hash uint32) *link {
	return &m.buckets[uint64(hash)*uint64(len(m.buckets))>>32]
}
