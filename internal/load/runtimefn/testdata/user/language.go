package user

import (
	"iter"
	"sync"
	"sync/atomic"
	"unsafe"
)

func Floats(a, b float64, c, d float32, i int64, u uint64, z complex128) {
	sink = min(a+b, a*b) / max(a-b, float64(c))
	sink = min(c+d, c*d) / max(c-d, float32(a))
	sink = a == b || a < b || a <= b+1 || c == d || c < d || c <= d+1
	sink = int64(a) + int64(c) + int64(int32(a)) + int64(int32(c))
	sink = uint64(a) + uint64(c) + uint64(uint32(a)) + uint64(uint32(c))
	sink = float64(i) + float64(u) + float64(int32(i)) + float64(uint32(u))
	sink = float32(i) + float32(u) + float32(int32(i)) + float32(uint32(u))
	sink = i/int64(u) + i%int64(a) + int64(u/uint64(i)+u%uint64(a))
	sink = z / complex(a, b)
	println(a, c, i, u, z, complex64(z), &a, sink, error(nil), []int{}, a < b, "", uintptr(u))
}

func Ordered(a, b string) { sink = min(a, b) < max(a, b) }

type key struct {
	f   float32
	g   float64
	c   complex64
	z   complex128
	s   string
	e   error
	any any
}

func Maps(small map[int32]int, pointers map[*int]int, large map[key][2000]byte, k key, n int64) {
	small[1], pointers[nil] = small[2], pointers[new(int)]
	large[key{}] = large[k]
	_, sink = large[k]
	delete(large, k)
	clear(small)
	sink, sink, sink = make(map[int]int, n), make(chan int, n), make([]int, n)
}

func Unsafe(p unsafe.Pointer, s []int, n int, big *[64]*int) {
	sink = (*[2]*int)(unsafe.Pointer(uintptr(p) + 8))
	sink = unsafe.Slice((*int)(p), n)
	sink = unsafe.String((*byte)(p), n)
	sink = [4]int(s[n:n:n])
	sink = s[int64(n)<<n]
	*big = [64]*int{}
	copy(s, s[1:])
}

func Strings(s string, r []rune, n int) {
	sink = len([]rune(s))
	sink = []byte(s + string(r))
	sink = string(rune(n))
}

func Iterators(seq iter.Seq[int]) {
	for n := range seq {
		defer println(n)
	}
	next, stop := iter.Pull(seq)
	next()
	stop()
	select {}
}

func Locks(mu *sync.RWMutex, n *atomic.Int64, u *atomic.Uintptr, p *atomic.Pointer[int]) {
	mu.Lock()
	n.Store(n.Add(1) + n.And(1) + n.Or(1) + n.Swap(n.Load()))
	u.CompareAndSwap(u.Load(), u.Add(1))
	p.Store(p.Swap(p.Load()))
	mu.Unlock()
}
