package arena

import (
	"fmt"
	"testing"
)

// Keys in a pattern must spread as random ones do, for which a look-up that
// succeeds reads 1.25 entries on average.
func TestPatternsOfKeysSpreadOverTheBuckets(t *testing.T) {
	for shift := 0; shift <= 52; shift += 4 {
		checkSpread(t, func(i int) uint64 { return uint64(i) << shift })
	}
	checkSpread(t, func(i int) uint16 { return uint16(i) })
	checkSpread(t, func(i int) int32 { return int32(-1000 * i) })
	checkSpread(t, func(i int) [2]int32 { return [2]int32{int32(i % 64), int32(i / 64)} })
	checkSpread(t, func(i int) [3]int32 { return [3]int32{int32(i % 16), int32(i / 16 % 16), int32(i / 256)} })
	checkSpread(t, func(i int) [2]int64 { return [2]int64{int64(i % 64), int64(i / 64)} })
	for _, format := range []string{"%x", "%04d", "e%05d.", "enemy-%d", "%d is a name", "sprites/%d/walk-north.png"} {
		checkSpread(t, func(i int) string { return fmt.Sprintf(format, i) })
	}
}

func checkSpread[K comparable](t *testing.T, key func(i int) K) {
	t.Helper()
	const n = 1 << 12
	m := NewMap[K, struct{}](n)
	m.hasher.secret = [2]uint64{0x8A3B_51C7_E94D_20F6, 0x47D1_9E02_6BC8_F535}
	for i := range n {
		m.Set(key(i), struct{}{})
	}
	reads := 0
	for _, at := range m.buckets {
		for depth := 1; at != 0; depth++ {
			reads += depth
			at = m.entries[at-1].next
		}
	}
	if mean := float64(reads) / n; m.Len() != n || mean > 1.5 {
		t.Errorf("%d keys such as %#v take %.2f reads each", m.Len(), key(100), mean)
	}
}
