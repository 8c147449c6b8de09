package differential

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// programsPerPackage weighs the fixed cost of a package against compiling packages in parallel.
const programsPerPackage = 100

// WriteModule writes the programs to dir as one module. Its main package runs each program on a range of
// inputs, and prints a line with the number of objects that it allocated.
func WriteModule(dir string, programs []Program) error {
	files := map[string]string{
		"go.mod":         "module generated\n\ngo 1.26.0\n",
		"state/state.go": stateSource,
	}
	var imports, runs strings.Builder
	for batch := range slices.Chunk(programs, programsPerPackage) {
		name := fmt.Sprintf("from%d", batch[0].Seed)
		high := fmt.Sprintf("package %s\n\nimport . \"generated/%[1]s/low\"\n%s", name, preamble)
		low := "package low\n\nimport \"generated/state\"\n" + preamble + "type (\n\tState = state.State\n\tVec = state.Vec\n)\n\n"
		high += "func MeasureAll(measure func(run func([]State))) {\n"
		for _, p := range batch {
			high += fmt.Sprintf("\tmeasure(func(all []State) { for i := range all { %s((*%s)(&all[i])) } })\n", p.Root(), p.stateType())
		}
		high += "}\n\n"
		for _, p := range batch {
			high += p.High
			low += p.Low
		}
		files[name+"/high.go"], files[name+"/low/low.go"] = high, low
		fmt.Fprintf(&imports, "\t\"generated/%s\"\n", name)
		fmt.Fprintf(&runs, "\t%s.MeasureAll(measure)\n", name)
	}
	files["main.go"] = fmt.Sprintf(mainSource, &imports, &runs)

	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// preamble imports, and uses, every package that a form may name.
const preamble = `import (
	"container/list"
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
)

var (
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
		s.Other = make([]int, n%5)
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

	"generated/state"
%s)

func measure(run func([]state.State)) {
	inputs := state.Inputs()
	runtime.GC() // It also lets the goroutines of the last program finish.
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run(inputs)
	runtime.ReadMemStats(&after)
	fmt.Println(after.Mallocs - before.Mallocs)
}

func main() {
%s}
`
