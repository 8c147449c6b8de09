package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zeroalloc/zeroalloc/internal/front/lsp/lsptest"
)

var (
	editCount = flag.Int("edits", 15, "the number of steps in TestRandomEdits")
	editSeed  = flag.Uint64("seed", 1, "its seed")
)

// editedFiles is a game and a library. Each «a|b» is a place that an edit sets to another of its choices,
// and a file that comes out blank is deleted. Most edits change a verdict in a file that they leave alone.
var editedFiles = map[string]string{
	"game/go.mod": `module game

go «1.26|1.21»

require lib v0.0.0

replace lib => «../lib|../fork»
`,
	"game/main.go": `package main

import (
	"game/world"
	"lib"
)

var w world.World

func main() {
	«|w.OnTick = func() { world.Kept = new(int) }|w.OnTick = world.Idle»
	«|lib.Hook = func() { world.Kept = new(int) }|lib.Hook = world.Idle»
	«|lib.Draw = world.Leak»
	w.Systems = append(w.Systems, world.All...)
	update()
}

«//hot:frame|//hot:frame steady|»
func update() {
	w.Step()
	lib.Run() «|//hot:allow heap -- rare»
}
`,
	"game/world/world.go": `package world

import "strconv"
«|
// Lines move.
|
//hot:trust lib.Run -- measured
»
type System interface {
	«|//hot:frame»
	Tick()
}

type World struct {
	OnTick  func()
	Systems []System
	log     []int
	name    string
}

var (
	All  []System
	Kept *int
)

func Idle() {}

«|//hot:cold -- a debug view»
func Leak() { Kept = new(int) }

«//hot:frame steady|//hot:frame|//hot:frmae»
func (w *World) Step() {
	for _, s := range w.Systems {
		s.Tick()
	}
	w.OnTick()
	var last *int
	for i := 0; i < 3; i++ { // from Go 1.22 each turn has its own i, on the heap
		last = &i
	}
	w.log = append(w.log[:0], *last)
	«|w.log = nil|w.name = strconv.Itoa(len(w.log))|Leak()»
}

var _ = strconv.Itoa
`,
	"game/world/gravity.go": `«|package world

type gravity struct{ n int }

func (g *gravity) Tick() { g.n++ }

func init() { All = append(All, new(gravity)) }
|package world

type gravity struct{ n int }

func (g gravity) Tick() { Kept = &g.n }

func init() { All = append(All, gravity{}) }
»`,
	"game/effects/effects.go": `«|package effects

import "game/world"

type Sparks struct{}

func (Sparks) Tick() { world.Leak() }

func Install(w *world.World) { w.Systems, w.OnTick = []world.System{Sparks{}}, world.Leak }
|package effects

import "lib"

//hot:frame
func Draw() { lib.Draw() }
»`,
	"game/broken.go": `«|package main

var broken int = ""»`,
	"lib/go.mod":  "module lib\n",
	"lib/lib.go":  editedLibrary,
	"fork/go.mod": "module lib\n",
	"fork/lib.go": editedLibrary,
}

const editedLibrary = `package lib

var (
	Hook, Draw = idle, idle
	kept       []byte
)

func idle() {}

//go:noinline
func Run() {
	«Hook()||kept = make([]byte, 8)|kept = append(kept[:0], 1); Draw()»
}

func Reset() { «|Hook = func() { kept = make([]byte, 16) }|kept = nil» }
`

// An editedFile alternates between fixed text and choices. Fixed text is a choice of one.
type editedFile struct {
	choices [][]string
	chosen  []int
}

func newEditedFile(template string) *editedFile {
	f := new(editedFile)
	for part := range strings.SplitSeq(strings.ReplaceAll(template, "»", "«"), "«") {
		f.choices, f.chosen = append(f.choices, strings.Split(part, "|")), append(f.chosen, 0)
	}
	return f
}

func (f *editedFile) String() (text string) {
	for i, choices := range f.choices {
		text += choices[f.chosen[i]]
	}
	return text
}

// A sight is all that an editor shows of a program.
type sight struct {
	diagnostics map[string][]lsptest.Diagnostic
	annotations string
}

func sightOf(e *lsptest.Editor, v lsptest.View) sight {
	s := sight{diagnostics: v.Diagnostics}
	for _, name := range slices.Sorted(maps.Keys(editedFiles)) {
		if name, ok := strings.CutPrefix(name, "game/"); ok {
			s.annotations += name + "\n" + annotations(e, name)
		}
	}
	return s
}

// TestRandomEdits compares a server that has seen every edit with one that has just started, and with the command.
func TestRandomEdits(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*editSeed, 0))
	type place struct {
		name string
		part int
	}
	var places []place
	files, texts := map[string]*editedFile{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(editedFiles)) {
		files[name] = newEditedFile(editedFiles[name])
		for part := 1; part < len(files[name].choices); part += 2 {
			places = append(places, place{name, part})
		}
		if text := files[name].String(); text != "" {
			texts[name] = text
		}
	}
	dir := filepath.Join(folderOf(t, texts), "game")
	e := lsptest.Start(t, linter(t, "-lsp"), dir, nil)
	e.Settle("the first check", func(lsptest.View) bool { return true })

	// set makes an edit, in the editor or behind its back. It returns how many checks had begun before it.
	set := func(at place, choice int) (begun int) {
		files[at.name].chosen[at.part], begun = choice, e.View().Begun
		t.Logf("%s: %q", at.name, files[at.name].choices[at.part][choice])
		switch text, name := files[at.name].String(), "../"+at.name; {
		case text == "":
			must(t, os.Remove(filepath.Join(dir, name)))
		case random.IntN(2) == 0:
			e.Write(name, text)
		default:
			e.Save(name, text)
		}
		if module, _, _ := strings.Cut(at.name, "/"); !strings.Contains(files["game/go.mod"].String(), module+"\n") {
			e.Save("main.go", files["game/main.go"].String()) // an edit of the library that is not in use starts no check
		}
		return begun
	}
	edits := 0
	edit := func() int {
		if edits%len(places) == 0 {
			random.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
		}
		at := places[edits%len(places)]
		edits++
		n := len(files[at.name].choices[at.part])
		return set(at, (files[at.name].chosen[at.part]+1+random.IntN(n-1))%n)
	}
	outlines := map[string]bool{}
	for step := range *editCount {
		begun := edit()
		for random.IntN(3) == 0 { // overtake the check, at any stage of it
			time.Sleep(time.Duration(random.IntN(300)) * time.Millisecond)
			begun = edit()
		}
		if files["game/broken.go"].String() != "" {
			e.Settle("the failure", func(v lsptest.View) bool { return len(v.Diagnostics["broken.go"]) == 1 })
			begun = set(place{"game/broken.go", 1}, 0)
		}

		fresh := lsptest.Start(t, linter(t, "-lsp"), dir, nil)
		view := fresh.Settle("a fresh check", func(lsptest.View) bool { return true })
		want := sightOf(fresh, view)
		fresh.Quit()
		t.Logf("step %d: %s", step, outline(view))
		outlines[outline(view)] = true
		e.Settle(fmt.Sprintf("%+v", want), func(v lsptest.View) bool { return v.Begun > begun && reflect.DeepEqual(sightOf(e, v), want) })
		if step%5 == 0 {
			wantPrinted(t, dir, view)
		}
	}
	if len(outlines) < *editCount/4 {
		t.Errorf("the edits gave only %d different reports", len(outlines))
	}
}

// wantPrinted checks that the command prints the findings of a view, and no others.
func wantPrinted(t *testing.T, dir string, v lsptest.View) {
	t.Helper()
	var shown, printed []string
	for _, name := range slices.Sorted(maps.Keys(v.Diagnostics)) {
		for _, d := range v.Diagnostics[name] {
			shown = append(shown, fmt.Sprintf("%s:%d:%d: %s: %s\n", name, d.Range.Start.Line+1, d.Range.Start.Character+1, d.Code, d.Message))
		}
	}
	out, _ := linter(t, "-C", dir).Output()
	for line := range strings.Lines(string(out)) {
		if !strings.HasPrefix(line, " ") {
			printed = append(printed, line)
		}
	}
	if !slices.Equal(shown, printed) {
		t.Errorf("the editor shows\n%sand the command prints\n%s", strings.Join(shown, ""), out)
	}
}
