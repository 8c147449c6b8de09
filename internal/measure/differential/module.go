package differential

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// programsPerPackage is large because a package has a fixed cost, in the compiler and in the linter.
const programsPerPackage = 500

// A Module is a directory of programs. Its main package runs each on a range of inputs, and prints a line with
// the number of objects that it allocated. For a steady program that is the least over many such runs.
type Module struct {
	Dir    string
	owners map[string][]int // for each line of a file, the index of the program that it belongs to, or -1
}

// ProgramAt returns the index of the program that holds a line, or -1.
func (m Module) ProgramAt(file string, line int) int {
	if owners := m.owners[filepath.Base(file)]; 0 < line && line <= len(owners) {
		return owners[line-1]
	}
	return -1
}

// WriteModule writes the programs under dir: a module, and beside it a second one that it requires.
func WriteModule(dir string, programs []Program) (Module, error) {
	m := Module{filepath.Join(dir, "game"), map[string][]int{}}
	files := map[string]string{
		"game/go.mod":        "module generated/game\n\ngo 1.26.0\n\nrequire generated/lib v0.0.0\n\nreplace generated/lib => ../lib\n",
		"lib/go.mod":         "module generated/lib\n\ngo 1.26.0\n",
		"lib/state/state.go": stateSource,
	}
	var imports, runs strings.Builder
	for first := 0; first < len(programs); first += programsPerPackage {
		batch := programs[first:min(first+programsPerPackage, len(programs))]
		names := [tierCount]string{fmt.Sprint("game/high", first), fmt.Sprint("game/low", first), fmt.Sprint("lib/lib", first)}
		for t, name := range names {
			var text strings.Builder
			text.WriteString(header(tier(t), names, batch))
			owners := slices.Repeat([]int{-1}, strings.Count(text.String(), "\n"))
			for i, p := range batch {
				text.WriteString(p.Sources[t])
				owners = append(owners, slices.Repeat([]int{first + i}, strings.Count(p.Sources[t], "\n"))...)
			}
			file := path.Base(name) + ".go"
			files[name+"/"+file], m.owners[file] = text.String(), owners
		}
		fmt.Fprintf(&imports, "\t\"generated/%s\"\n", names[high])
		fmt.Fprintf(&runs, "\tfor i, steady := range %s.Steady {\n\t\tmeasure(i, steady, %[1]s.Run)\n\t}\n", path.Base(names[high]))
	}
	files["game/main.go"] = fmt.Sprintf(mainSource, &imports, &runs)

	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return m, err
		}
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			return m, err
		}
	}
	return m, nil
}

// header returns the start of the file of a tier, given the packages of all.
func header(t tier, names [tierCount]string, batch []Program) string {
	text := "package " + path.Base(names[t]) + "\n\n"
	for _, lower := range names[t+1:] {
		text += "import . \"generated/" + lower + "\"\n"
	}
	switch t {
	case library:
		return text + "import \"generated/lib/state\"\n" + preamble + "type (\n\tState = state.State\n\tVec = state.Vec\n)\n\n"
	case low:
		return text + preamble + "type Input = State\n\n"
	}
	var marks, cases strings.Builder // one switch compiles faster than a function for each
	for i, p := range batch {
		fmt.Fprintf(&marks, "%t, ", p.Steady)
		fmt.Fprintf(&cases, "\tcase %d:\n\t\t%s((*%s)(s))\n", i, p.Root(), p.stateType())
	}
	return fmt.Sprintf("%s%svar _ Vec\n\nvar Steady = []bool{%s}\n\nfunc Run(program int, s *Input) {\n\tswitch program {\n%s\t}\n}\n\n", text, preamble, &marks, &cases)
}

// preamble imports, and uses, every package that a form may name.
const preamble = `import (
	"bytes"
	"container/list"
	"encoding/gob"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
	"unsafe"
)

var (
	_ bytes.Buffer
	_ gob.GobEncoder
	_ unsafe.Pointer
	_ list.List
	_ fmt.Stringer
	_ io.Writer
	_ iter.Seq[int]
	_ os.Signal
	_ reflect.Kind
	_ sort.Interface
	_ strconv.NumError
	_ strings.Builder
	_ sync.Locker
	_ atomic.Bool
	_, _ = maps.Keys[map[int]int], slices.Clip[[]int]
	_, _ = math.Pi, utf8.UTFMax
)

`

const stateSource = `package state

import (
	"strings"
	"sync"
)

type Vec struct{ X, Y int }

func (v Vec) Sum() int { return v.X + v.Y }

type State struct {
	N, Sum       int
	Text, Long   string
	Bytes        []byte
	Items, Other []int
	ItemsAlias   *[]int
	Fixed        [8]int
	Index        map[int]int
	Names        map[string]int
	Ints, Never  chan int
	Pointer      *int
	Boxed        any
	Lock         sync.Mutex
	Lists        [][]int
	Point        Vec
	Spare        *Vec
}

// Inputs returns states whose sizes lie on both sides of every limit that a program tests.
func Inputs() []State {
	all := make([]State, 72)
	for n := range all {
		s := &all[n]
		s.N, s.Boxed = n, n
		s.Long = strings.Repeat("ab", 40)
		s.Text, s.Bytes = s.Long[:n+1], []byte(s.Long)
		s.Items, s.ItemsAlias = make([]int, n%8, n%8+n/8), &s.Items
		s.Other, s.Lists = make([]int, n%5), make([][]int, 2)
		s.Index, s.Names = map[int]int{}, map[string]int{}
		for k := range n % 10 {
			s.Index[-k] = k
		}
		s.Ints, s.Never = make(chan int, 1), make(chan int)
	}
	return all
}
`

const mainSource = `package main

import (
	"fmt"
	"runtime"
	"sync"

	"generated/lib/state"
%s)

// A steady program has settled once it gets through all its inputs without allocating. One whose storage
// doubles for ever does so too, well within this many runs.
const steadyRuns = 100

func measure(program int, steady bool, run func(int, *state.State)) {
	inputs := state.Inputs()
	var before, after runtime.MemStats
	least := ^uint64(0)
	for n := 0; n == 0 || steady && n < steadyRuns && least > 0; n++ {
		runtime.Gosched() // for the goroutines of the last run to finish
		runtime.ReadMemStats(&before)
		for i := range inputs {
			run(program, &inputs[i])
		}
		runtime.ReadMemStats(&after)
		least = min(least, after.Mallocs-before.Mallocs)
		if after.HeapAlloc > 64<<20 {
			runtime.GC()
			if runtime.ReadMemStats(&after); after.HeapAlloc > 512<<20 {
				panic("a program keeps more and more memory")
			}
		}
	}
	fmt.Println(least)
}

// makeWaitRecords stocks the runtime with the records that a goroutine needs to block.
func makeWaitRecords() {
	var group sync.WaitGroup
	start := make(chan bool)
	for range 64 {
		group.Go(func() { <-start })
	}
	runtime.Gosched()
	close(start)
	group.Wait()
}

func main() {
	makeWaitRecords()
%s}
`
