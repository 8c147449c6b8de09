package arena_test

import (
	"fmt"
	"os"

	"github.com/zeroalloc/zeroalloc/arena"
)

// Make the arena once, take from it freely, and reset it once a frame.
func Example() {
	type Contact struct{ A, B int }
	positions := []int{0, 1, 5, 6, 20}

	a := arena.NewArena(64 << 10)
	for frame := range 2 {
		var contacts []Contact
		for i := 1; i < len(positions); i++ {
			if positions[i]-positions[i-1] <= 1 {
				contacts = arena.Push(a, contacts, Contact{i - 1, i})
			}
		}
		fmt.Println(frame, contacts)
		positions[0] -= 10
		a.Reset() // contacts is gone from here on
	}
	// Output:
	// 0 [{0 1} {2 3}]
	// 1 [{2 3}]
}

// A type that holds pointers needs a reservation of its own.
func ExampleReserve() {
	type Step struct {
		Name string
		From *Step
	}
	a := arena.NewArena(0)
	arena.Reserve[Step](a, 100)

	var path *Step
	for _, name := range []string{"gate", "hall", "tower"} {
		step := arena.New[Step](a)
		step.Name, step.From = name, path
		path = step
	}
	fmt.Println(path.Name, path.From.Name)
	// Output: tower hall
}

// Use the Try forms for work that can be dropped.
func ExampleTryNew() {
	type Spark struct{ X, Y float32 }
	a := arena.NewArena(24)
	drawn := 0
	for range 10 {
		if _, ok := arena.TryNew[Spark](a); ok {
			drawn++
		}
	}
	fmt.Println(drawn, "drawn,", a.Stats().Refusals, "dropped")
	// Output: 3 drawn, 7 dropped
}

// Labels need neither fmt nor the heap.
func ExampleConcat() {
	a := arena.NewArena(1 << 10)
	score, fps := 1250, 59.94
	label := arena.Concat(a,
		"SCORE ", arena.PadLeft(a, arena.FormatInt(a, score), 6, '0'),
		"  FPS ", arena.FormatFloat(a, fps, 1))
	fmt.Println(label)
	// Output: SCORE 001250  FPS 59.9
}

// Rewinding lets each step of a frame reuse the same scratch space.
func ExampleArena_Rewind() {
	a := arena.NewArena(1000)
	m := a.Mark()
	for range 50 {
		scratch := arena.MakeSlice[byte](a, 800, 800)
		scratch[0] = 1
		a.Rewind(m)
	}
	fmt.Println(a.Stats().Max)
	// Output: 800
}

type Texture struct{ ID int }

func (t *Texture) Release() { fmt.Println("release", t.ID) }

func ExampleDefer() {
	a := arena.NewArena(1 << 10)
	for id := range 2 {
		texture := arena.New[Texture](a)
		texture.ID = id
		arena.Defer(a, (*Texture).Release, texture)
	}
	a.Reset()
	// Output:
	// release 1
	// release 0
}

// Start with a guess and WithSpill, play, then paste the lines.
func ExampleArena_WriteSizing() {
	a := arena.NewArena(4096, arena.WithSpill())
	arena.Reserve[string](a, 16)
	for frame := 1; frame <= 1000; frame++ {
		enemies := 10
		if frame%200 == 0 {
			enemies = frame / 10
		}
		arena.MakeSlice[[64]byte](a, 0, enemies)
		arena.MakeSlice[string](a, 0, enemies)
		a.Reset()
	}
	a.WriteSizing(os.Stdout)
	// Output:
	// frames: 1000, spills: 7, refusals: 0
	// Peak per frame (and the frames that would spill at that size):
	// of      capacity  p50      p99      p99.9     max
	// bytes   4096      640 (5)  640 (5)  5120 (1)  6400 (0)
	// string  16        10 (5)   10 (5)   80 (1)    100 (0)
	//
	// // The maximum, plus a quarter.
	// a := arena.NewArena(8000, arena.WithSpill())
	// arena.Reserve[string](a, 125)
}

// With two arenas, a renderer can draw one frame while the next is built.
func ExampleRotation() {
	r := arena.NewRotation(2, 1<<10)
	previous := "nothing"
	for frame := range 3 {
		a := r.Next()
		current := arena.Concat(a, "frame ", arena.FormatInt(a, frame))
		fmt.Println("building", current, "while drawing", previous)
		previous = current
	}
	// Output:
	// building frame 0 while drawing nothing
	// building frame 1 while drawing frame 0
	// building frame 2 while drawing frame 1
}

func ExamplePool() {
	type Bullet struct{ X int }
	bullets := arena.NewPool[Bullet](100)
	b := bullets.Get()
	b.X = 7
	bullets.Put(b)
	fmt.Println(bullets.Get().X, bullets.Len(), bullets.Peak())
	// Output: 0 1 1
}

// A handle can be kept for any time: it never reaches a slot's next value.
func ExampleTable() {
	monsters := arena.NewTable[string](1)
	target, _ := monsters.Insert("orc")
	monsters.Remove(target)
	monsters.Insert("troll")

	fmt.Println(monsters.Get(target))
	for _, name := range monsters.All() {
		fmt.Println(*name)
	}
	// Output:
	// <nil>
	// troll
}

func ExampleRing() {
	lastFrames := arena.NewRing[int](3)
	for _, ms := range []int{16, 17, 33, 16} {
		lastFrames.PushOverwrite(ms)
	}
	for i := range lastFrames.Len() {
		fmt.Println(*lastFrames.At(i))
	}
	// Output:
	// 17
	// 33
	// 16
}

func ExampleSprintf() {
	a := arena.NewArena(1 << 10)
	fmt.Println(arena.Sprintf(a, "%-6s score %06d  %.1f fps", "Ada", 1250, 59.94))
	// Output: Ada    score 001250  59.9 fps
}

// The order of a map's keys is the same on every run.
func ExampleMap() {
	stock := arena.NewMap[string, int](2)
	for _, item := range []string{"rope", "torch", "rope", "anvil"} {
		count, _ := stock.Get(item)
		if !stock.Set(item, count+1) {
			fmt.Println("no room for", item)
		}
	}
	for item, count := range stock.All() {
		fmt.Println(item, count)
	}
	// Output:
	// no room for anvil
	// rope 2
	// torch 1
}

func ExampleHeap() {
	type Timer struct {
		Due  int
		Name string
	}
	timers := arena.NewHeap(16, func(a, b Timer) bool { return a.Due < b.Due })
	timers.Push(Timer{90, "respawn"})
	timers.Push(Timer{30, "reload"})
	timers.Push(Timer{10, "blink"})

	const now = 60
	for next, ok := timers.Peek(); ok && next.Due <= now; next, ok = timers.Peek() {
		timers.Pop()
		fmt.Println(next.Name)
	}
	// Output:
	// blink
	// reload
}

// The game sends notes to the audio callback, which must never wait.
func ExampleQueue() {
	notes := arena.NewQueue[int](64)
	notes.Push(440)
	notes.Push(660)

	played := make(chan bool)
	go func() {
		for pitch, ok := notes.Pop(); ok; pitch, ok = notes.Pop() {
			fmt.Println(pitch, "Hz")
		}
		close(played)
	}()
	<-played
	// Output:
	// 440 Hz
	// 660 Hz
}

func ExampleWorkers() {
	w := arena.NewWorkers(2, 1<<10)
	defer w.Close()
	labels := make([]string, 3)
	// Made once: in the loop, this closure would be allocated every frame.
	label := func(a *arena.Arena, i int) { labels[i] = arena.Sprintf(a, "unit %d", i) }

	for range 2 {
		w.For(len(labels), label)
		fmt.Println(labels)
		clear(labels)
		w.Reset() // the text is gone from here on
	}
	// Output:
	// [unit 0 unit 1 unit 2]
	// [unit 0 unit 1 unit 2]
}
