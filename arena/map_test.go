package arena_test

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"
	"weak"

	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/arena/arenatest"
	"pgregory.net/rapid"
)

func TestMapAgainstBuiltIn(t *testing.T) {
	type padded struct {
		a int8
		b int32
	}
	type blank struct{ a, _ int32 }
	type mixed struct {
		name string
		x    float32
	}
	nan, minusZero := math.NaN(), math.Copysign(0, -1)
	pointees := make([]int, 40)
	floats := []float64{0, minusZero, nan, 1, math.Inf(1)}
	checkMap(t, func(i int) int { return i - 3 })
	checkMap(t, func(i int) uint8 { return uint8(i) })
	checkMap(t, func(i int) int16 { return int16(i << 8) })
	checkMap(t, func(i int) uint64 { return uint64(i) << 58 })
	checkMap(t, func(i int) bool { return i%2 == 0 })
	checkMap(t, func(i int) *int { return &pointees[i] })
	checkMap(t, func(i int) string { return strings.Repeat("k", i) })
	checkMap(t, func(i int) definedString { return definedString(fmt.Sprint("a long shared prefix ", i)) })
	checkMap(t, func(i int) float64 { return floats[i%len(floats)] })
	checkMap(t, func(i int) complex64 { return complex(float32(floats[i%len(floats)]), float32(i/20)) })
	checkMap(t, func(i int) [3]byte { return [3]byte{2: byte(i)} })
	checkMap(t, func(i int) [3]int32 { return [3]int32{int32(i % 4), 0, int32(i / 4)} })
	checkMap(t, func(i int) [2]int { return [2]int{i % 4, i / 4} })
	checkMap(t, func(i int) [40]int { return [40]int{20: i} })
	checkMap(t, func(i int) [1]string { return [1]string{fmt.Sprint(i)} })
	checkMap(t, func(i int) padded { return withGarbage(padded{int8(i), 1}, 1) })
	checkMap(t, func(i int) blank { return withGarbage(blank{a: int32(i)}, 4) })
	checkMap(t, func(i int) mixed { return mixed{fmt.Sprint(i / 5), float32(floats[i%len(floats)])} })
	checkMap(t, func(int) struct{} { return struct{}{} })
	checkMap(t, func(i int) any {
		return []any{nil, i / 8, int8(i / 8), fmt.Sprint(i / 8), nan, minusZero, 0.0, mixed{x: float32(i / 8)}}[i%8]
	})
}

var garbage byte

// withGarbage changes a byte of v that takes no part in ==.
func withGarbage[T any](v T, offset int) T {
	garbage++
	*(*byte)(unsafe.Add(unsafe.Pointer(&v), offset)) = garbage
	return v
}

// checkMap calls key afresh for each use, so equal keys need not share memory.
func checkMap[K comparable](t *testing.T, key func(i int) K) {
	t.Run(reflect.TypeFor[K]().String(), rapid.MakeCheck(func(t *rapid.T) {
		capacity := rapid.SampledFrom([]int{0, 1, 2, 5, 16, 300}).Draw(t, "capacity")
		m, model := arena.NewMap[K, int](capacity), make(map[K]int)
		draw := func(t *rapid.T) K { return key(rapid.IntRange(0, 39).Draw(t, "key")) }
		serial := 0
		set := func(t *rapid.T) {
			k := draw(t)
			_, present := model[k]
			fits := present || len(model) < capacity
			if serial++; m.Set(k, serial) != fits {
				t.Fatalf("Set(%v) != %v", k, fits)
			}
			if fits {
				model[k] = serial
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"set": set,
			"set several": func(t *rapid.T) {
				for range 6 {
					set(t)
				}
			},
			"get": func(t *rapid.T) {
				k := draw(t)
				want, present := model[k]
				if got, ok := m.Get(k); got != want || ok != present {
					t.Fatalf("Get(%v) = %v, %v", k, got, ok)
				}
			},
			"delete": func(t *rapid.T) {
				k := draw(t)
				if _, present := model[k]; m.Delete(k) != present {
					t.Fatalf("Delete(%v) != %v", k, present)
				}
				delete(model, k)
			},
			"clear": func(*rapid.T) {
				m.Clear()
				clear(model)
			},
			"": func(t *rapid.T) {
				if m.Len() != len(model) || m.Cap() != capacity {
					t.Fatalf("Len, Cap = %d, %d", m.Len(), m.Cap())
				}
				if got, want := keysByValue(m.All()), keysByValue(maps.All(model)); !maps.Equal(got, want) {
					t.Fatalf("All gives %v, want %v", got, want)
				}
			},
		})
	}))
}

// keysByValue has the keys as text, in which NaN equals NaN and -0 is not 0.
func keysByValue[K any](all iter.Seq2[K, int]) map[int]string {
	keys := make(map[int]string)
	for k, v := range all {
		if keys[v] += "."; reflect.TypeFor[K]().Kind() != reflect.Struct && reflect.TypeFor[K]().Size() <= 16 {
			keys[v] += fmt.Sprint(k)
		}
	}
	return keys
}

func keysOf[K comparable, V any](m *arena.Map[K, V]) (keys []K) {
	for k := range m.All() {
		keys = append(keys, k)
	}
	return keys
}

func TestMapOrderDependsOnlyOnTheCalls(t *testing.T) {
	for range 20 { // each map has a seed of its own
		m := arena.NewMap[string, struct{}](8)
		for _, call := range strings.Fields("+e +d +c +b +a +d -d -b +x +y +z") {
			if call[0] == '+' {
				m.Set(call[1:], struct{}{})
			} else {
				m.Delete(call[1:])
			}
		}
		if got := strings.Join(keysOf(m), ""); got != "eycxaz" {
			t.Fatalf("order %q", got)
		}
	}
}

func TestMapMayChangeDuringAll(t *testing.T) {
	m := arena.NewMap[int, int](10)
	for i := range 10 {
		m.Set(i, i)
	}
	var seen []int
	for k := range m.All() {
		seen = append(seen, k)
		m.Delete(k)
		m.Delete(k + 1)
		if k == 6 {
			m.Clear()
		}
	}
	if !slices.Equal(seen, []int{0, 2, 4, 6}) {
		t.Errorf("visited %v", seen)
	}
}

func TestMapRejectsAnUncomparableKeyAndStaysWhole(t *testing.T) {
	m := arena.NewMap[any, int](2)
	m.Set(1, 1)
	wantPanic(t, func() { m.Set([]int{}, 2) }, "unhashable type")
	wantPanic(t, func() { m.Get(func() {}) }, "unhashable type")
	if !m.Set(2, 2) || !slices.Equal(keysOf(m), []any{1, 2}) {
		t.Errorf("keys %v", keysOf(m))
	}
}

func TestMapLookUpsKeepTheirKeysOnTheStack(t *testing.T) {
	byAny, byPointer, byName := arena.NewMap[any, int](1), arena.NewMap[*int, int](1), arena.NewMap[string, int](1)
	byAny.Set(1001, 1)
	byName.Set("abc", 1)
	n, name, found := 1000, []byte("abc"), 0
	arenatest.NoAllocs(t, 3, func() {
		n++
		local := n
		x, _ := byAny.Get(n)
		y, _ := byName.Get(string(name))
		found += x + y
		byPointer.Delete(&local)
	})
	if found != 4 {
		t.Errorf("found %d keys", found)
	}
}

func TestMapKeepsAliveOnlyWhatItHolds(t *testing.T) {
	for name, remove := range map[string]func(*arena.Map[*node, *node], *node){
		"Delete": func(m *arena.Map[*node, *node], key *node) { m.Delete(key) },
		"Clear":  func(m *arena.Map[*node, *node], _ *node) { m.Clear() },
	} {
		m := arena.NewMap[*node, *node](100)
		key, value := new(node), new(node)
		weakKey, weakValue := weak.Make(key), weak.Make(value)
		m.Set(key, value)
		if isCollected(weakKey) || isCollected(weakValue) {
			t.Fatal("the collector does not see an entry")
		}
		remove(m, weakKey.Value())
		if !isCollected(weakKey) || !isCollected(weakValue) {
			t.Errorf("an entry is alive after %s", name)
		}
		runtime.KeepAlive(m)
	}
}
