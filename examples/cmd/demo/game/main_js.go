// Game is the part of the demo that runs in the browser, as WebAssembly.
//
// The page calls it through go:wasmexport and reads its sprites straight from linear memory.
// A js.FuncOf callback would allocate on every call. The exports have capitals in Go, or staticcheck
// would take them for unused.
package main

import (
	"runtime"
	"unsafe"

	"github.com/zeroalloc/zeroalloc/examples/internal/level"
	"github.com/zeroalloc/zeroalloc/examples/particles"
	"github.com/zeroalloc/zeroalloc/examples/vec"
)

const poolSize = 16_000 // about twice what the scene needs, which leaves room for clicks

// A sprite is a particle as web/sky.js reads it.
type sprite struct{ x, y, vx, vy, hue, brightness float32 }

// Exports have no receiver, so the game lives here.
var (
	heap    *particles.Heap
	pooled  *particles.Pooled
	sprites = make([]sprite, poolSize)
)

func main() {
	scene := particles.Scene{Count: 700, Every: 9, Seed: 42}
	heap, pooled = particles.NewHeap(scene), particles.NewPooled(scene, poolSize)
	for range 120 { // so that neither starts with an empty sky
		heap.Update()
		pooled.Update()
	}
	defer runtime.KeepAlive(level.Load(16))
	runtime.GC()
	select {} // exports can be called only while main runs
}

//go:wasmexport heapFrame
func HeapFrame() int32 {
	heap.Update()
	if n := len(heap.Live()); n > len(sprites) { // only the pool has a limit
		sprites = make([]sprite, 2*n)
	}
	return draw(heap.Live())
}

//hot:frame
//go:wasmexport pooledFrame
func PooledFrame() int32 {
	pooled.Update()
	return draw(pooled.Live())
}

//go:wasmexport heapBurst
func HeapBurst(x, y float64) { heap.Burst(vec.Vec{X: x, Y: y}) }

//hot:frame
//go:wasmexport pooledBurst
func PooledBurst(x, y float64) { pooled.Burst(vec.Vec{X: x, Y: y}) }

// draw fills sprites, and returns how many there are.
func draw(live []*particles.Particle) int32 {
	for i, p := range live {
		sprites[i] = sprite{
			x: float32(p.Pos.X), y: float32(p.Pos.Y),
			vx: float32(p.Vel.X), vy: float32(p.Vel.Y),
			hue: p.Hue, brightness: 1 - float32(p.Age)/float32(p.Life),
		}
	}
	return int32(len(live))
}

//go:wasmexport spriteAddress
func SpriteAddress() unsafe.Pointer { return unsafe.Pointer(&sprites[0]) }

//go:wasmexport droppedSparks
func DroppedSparks() float64 { return float64(pooled.Dropped()) }

//go:wasmexport allocations
func Allocations() float64 { return float64(memStats().Mallocs) }

//go:wasmexport collections
func Collections() uint32 { return memStats().NumGC }

func memStats() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}
