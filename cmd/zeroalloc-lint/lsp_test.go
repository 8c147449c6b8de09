package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/zeroalloc/zeroalloc/internal/front/lsp/lsptest"
)

type object = lsptest.Object

const gameModule = "module game\n\ngo 1.26\n"

var wholeFile = lsptest.Range{End: lsptest.Position{Line: 1 << 20}}

// linter returns a command that runs the real binary.
func linter(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	if err := buildBinary(); err != nil {
		t.Fatal(err)
	}
	return exec.Command(filepath.Join(binDir, "zeroalloc-lint"), args...)
}

// folderOf returns a new folder, with an awkward name, that holds some files.
func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "mon jeu été #1")
	for name, text := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(text), 0o666))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// outline returns "file:line code" for each diagnostic, with "old" or "hint" if it is so.
func outline(v lsptest.View) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(v.Diagnostics)) {
		for _, d := range v.Diagnostics[name] {
			line := strings.TrimSpace(fmt.Sprintf("%s:%d %s", name, d.Range.Start.Line+1, d.Code))
			if strings.HasPrefix(d.Message, "(old) ") {
				line += " old"
			}
			if d.Severity == 4 {
				line += " hint"
			}
			all = append(all, line)
		}
	}
	return strings.Join(all, "; ")
}

func expect(t *testing.T, e *lsptest.Editor, want string) lsptest.View {
	t.Helper()
	return e.Settle(fmt.Sprintf("%q", want), func(v lsptest.View) bool { return outline(v) == want })
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in\n%s", part, got)
		}
	}
}

func hover(e *lsptest.Editor, name string, at lsptest.Range) string {
	var h struct{ Contents struct{ Value string } }
	e.Ask("hover", name, at, &h)
	return h.Contents.Value
}

// annotations returns the code lenses and inlay hints of a file, each after its line.
func annotations(e *lsptest.Editor, name string) (text string) {
	var lenses []struct {
		Range   lsptest.Range
		Command struct{ Title string }
	}
	var hints []struct {
		Position lsptest.Position
		Label    string
	}
	e.Ask("codeLens", name, wholeFile, &lenses)
	e.Ask("inlayHint", name, wholeFile, &hints)
	for _, l := range lenses {
		text += fmt.Sprintf("%d: %s\n", l.Range.Start.Line+1, l.Command.Title)
	}
	for _, h := range hints {
		text += fmt.Sprintf("%d: %s\n", h.Position.Line+1, h.Label)
	}
	return text
}

const (
	gameSource = `package game

import "game/world"

//hot:frame
func Update(w *world.World) { w.Burst() }

//hot:frame
func Draw(w *world.World) int { return w.Count() }
`
	worldSource = `package world

type World struct{ last *[4]int }

func (w *World) Burst() {
	p := /* é😀 */ new([4]int)
	w.last = p
}

func (w *World) Count() int { return w.last[0] }

func (w *World) Load() { w.last = new([4]int) }
`
)

func smallGame(t *testing.T) string {
	return folderOf(t, map[string]string{"go.mod": gameModule, "game.go": gameSource, "world/world.go": worldSource})
}

func TestEditorShowsFindings(t *testing.T) {
	t.Parallel()
	dir := smallGame(t)
	e := lsptest.Start(t, linter(t, "-lsp"), dir, nil)
	e.Open("game.go")
	wantText(t, annotations(e, "game.go"), "6: Update: failed; 2 functions checked, 1 finding\n9: Draw: proved; 2 functions checked\n")
	d := expect(t, e, "world/world.go:6 heap").Diagnostics["world/world.go"][0]
	if d.Range.Start.Character != 16 || d.Range.End != (lsptest.Position{Line: 5, Character: 27}) {
		t.Errorf("the range is %v", d.Range)
	}
	wantText(t, fmt.Sprint(d.RelatedInformation), "Update is marked", "Update calls World.Burst", "why: stored by w.last = p")
	printed, _ := linter(t, "-C", dir).Output()
	wantText(t, string(printed), d.Message, "chain:", "why:", "remedy:")
	wantText(t, hover(e, "world/world.go", d.Range), string(printed))
	if got := annotations(e, "world/world.go"); got != "5: hot via Update\n10: hot via Draw\n" {
		t.Errorf("the hints are\n%s", got)
	}

	e.Type("game.go", 2, "// Unsaved.\n"+gameSource)
	wantText(t, annotations(e, "game.go"), "7: Update: failed")

	e.Save("game.go", strings.Replace(gameSource, "w.Burst()", "", 1))
	expect(t, e, "")
	e.Write("more/deep/more.go", "package deep\n\n//hot:frame\nfunc F() *int { return new(int) }\n")
	expect(t, e, "more/deep/more.go:4 heap")
	must(t, os.Rename(filepath.Join(dir, "more"), filepath.Join(dir, "moved")))
	expect(t, e, "moved/deep/more.go:4 heap")
	must(t, os.RemoveAll(filepath.Join(dir, "moved")))
	expect(t, e, "")
}

func TestEditorIsNeverSilentlyClean(t *testing.T) {
	t.Parallel()
	e := lsptest.Start(t, linter(t, "-lsp"), smallGame(t), nil)
	expect(t, e, "world/world.go:6 heap")

	e.Save("world/world.go", strings.Replace(worldSource, "\n", "\nvar broken int = \"\"\n", 1))
	v := expect(t, e, "world/world.go:2; world/world.go:7 heap old")
	wantText(t, v.Diagnostics["world/world.go"][0].Message, "not checked", "cannot use")
	wantText(t, annotations(e, "game.go"), "(old) Draw: proved")
	if offered := actions(e, "world/world.go", wholeFile); len(offered) > 0 || len(v.Messages) > 0 {
		t.Errorf("actions %v and messages %v", offered, v.Messages)
	}
	e.Save("world/world.go", worldSource)
	expect(t, e, "world/world.go:6 heap")

	must(t, os.Remove(filepath.Join(e.Dir, "go.mod")))
	before := expect(t, e, "world/world.go:6 heap old").Ended
	e.Save("game.go", gameSource)
	if v = e.Settle("another check", func(v lsptest.View) bool { return v.Ended > before }); len(v.Messages) != 1 {
		t.Errorf("messages: %q", v.Messages)
	}
	e.Write("go.mod", gameModule)
	expect(t, e, "world/world.go:6 heap")
}

type edit struct {
	Range   lsptest.Range
	NewText string
}

type action struct {
	Title string
	Edit  struct {
		DocumentChanges []struct {
			TextDocument struct{ Version int }
			Edits        []edit
		}
	}
}

func actions(e *lsptest.Editor, name string, at lsptest.Range) (all []action) {
	e.Ask("codeAction", name, at, &all)
	return all
}

func (a action) appliedTo(text string) string {
	lines := strings.SplitAfter(text, "\n")
	offset := func(p lsptest.Position) int {
		return len(strings.Join(lines[:p.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[p.Line]))[:p.Character])))
	}
	lastFirst := func(a, b edit) int { return offset(b.Range.Start) - offset(a.Range.Start) }
	for _, e := range slices.SortedFunc(slices.Values(a.Edit.DocumentChanges[0].Edits), lastFirst) {
		text = text[:offset(e.Range.Start)] + e.NewText + text[offset(e.Range.End):]
	}
	return text
}

const fixableSource = `package game

import "sort"

var kept *int

//hot:frame
func Order(é []int) {
	/* 😀 */ sort.Slice(é, func(i, j int) bool { return é[i] < é[j] })
}

//hot:frame
func Keep() {
	kept = new(int)
	kept = new(int) // a remark
}
`

func TestEditorFixesAndWaives(t *testing.T) {
	t.Parallel()
	windows := strings.NewReplacer("\n", "\r\n").Replace
	dir := folderOf(t, map[string]string{"go.mod": gameModule, "game.go": "\uFEFF" + windows(fixableSource)})
	e := lsptest.Start(t, linter(t, "-lsp"), dir, nil)
	text := e.Open("game.go")
	line := func(n int) lsptest.Range {
		return lsptest.Range{Start: lsptest.Position{Line: n - 1}, End: lsptest.Position{Line: n - 1}}
	}
	e.Settle("findings", func(v lsptest.View) bool { return len(v.Diagnostics) > 0 })

	e.Type("game.go", 2, strings.Replace(text, "😀", "", 1))
	if offered := actions(e, "game.go", wholeFile); len(offered) > 0 {
		t.Errorf("for text that has changed: %v", offered)
	}
	e.Type("game.go", 3, text)
	fix := actions(e, "game.go", line(9))[0]
	if version := fix.Edit.DocumentChanges[0].TextDocument.Version; version != 3 {
		t.Errorf("the edit is for version %d", version)
	}
	text = fix.appliedTo(text)
	linter(t, "-C", dir, "-fix").Run() // status 1, for the other findings
	if fixed, _ := os.ReadFile(filepath.Join(dir, "game.go")); string(fixed) != "\uFEFF"+text {
		t.Fatalf("the action gives\n%q\nand -fix\n%q", text, fixed)
	}
	e.Type("game.go", 4, text)
	first := strings.Count(text[:strings.Index(text, "kept = ")], "\n") + 1
	expect(t, e, fmt.Sprintf("game.go:%d heap; game.go:%d heap", first, first+1))

	text = actions(e, "game.go", line(first))[0].appliedTo(actions(e, "game.go", line(first+1))[0].appliedTo(text))
	wantText(t, text, windows("\tkept = new(int) //hot:allow heap -- \n\t//hot:allow heap -- \n\tkept = new(int) // a remark\n"))
	e.Save("game.go", text)
	e.Settle("a finding for each missing reason", func(v lsptest.View) bool { return strings.Count(outline(v), "directive") == 2 })
	e.Save("game.go", strings.ReplaceAll(text, "-- ", "-- once"))
	expect(t, e, "")
}

func allocatingRoot(constraint, name string) string {
	return fmt.Sprintf("//go:build %s\n\npackage game\n\n//hot:frame\nfunc %s() *int { return new(int) }\n", constraint, name)
}

func TestEditorSettings(t *testing.T) {
	t.Parallel()
	dir := folderOf(t, map[string]string{
		"go.mod": gameModule, "all.go": allocatingRoot("gc", "All"), "debug.go": allocatingRoot("debug", "Debug"),
		"extra.go": allocatingRoot("extra", "Extra"), "web.go": allocatingRoot("wasm", "Web"),
	})
	must(t, linter(t, "-C", dir, "-baseline=known", "-update-baseline").Run())
	e := lsptest.Start(t, linter(t, "-lsp", "-tags=debug", "-baseline=known"), dir, nil)
	expect(t, e, "all.go:6 heap hint; debug.go:6 heap")
	must(t, linter(t, "-C", dir, "-tags=debug", "-baseline=known", "-update-baseline").Run())
	expect(t, e, "all.go:6 heap hint; debug.go:6 heap hint")

	options := object{"tags": []string{"extra"}, "target": "js/wasm", "baseline": "known"}
	e = lsptest.Start(t, linter(t, "-lsp", "-tags=debug"), dir, object{"initializationOptions": options})
	expect(t, e, "all.go:6 heap hint; extra.go:6 heap; web.go:6 heap")
}

func TestEditorProfile(t *testing.T) {
	t.Parallel()
	const source = "package game\n\nvar kept *[64]byte\n\n//hot:frame\n//go:noinline\nfunc Update() { kept = new([64]byte) }\n"
	dir := folderOf(t, map[string]string{
		"go.mod": gameModule, "game.go": source,
		"game_test.go": "package game\n\nimport \"testing\"\n\nfunc Test(*testing.T) {\n\tfor range 100 {\n\t\tUpdate()\n\t}\n}\n",
	})
	record := exec.Command("go", "test", "-memprofile=frames.pprof", "-memprofilerate=1")
	record.Dir = dir
	must(t, record.Run())
	e := lsptest.Start(t, linter(t, "-lsp", "-profile=frames.pprof"), dir, object{"initializationOptions": object{"frames": 50}})
	wantText(t, expect(t, e, "game.go:7 heap").Diagnostics["game.go"][0].Message, "measured: 2 objects and 128 B a frame")
	e.Save("game.go", "\n"+source)
	expect(t, e, "game.go:8 heap")
	e.Save("game.go", "\n\n"+source)
	if said := expect(t, e, "game.go:9 heap").Messages; len(said) != 1 || !strings.Contains(said[0], "stale") {
		t.Errorf("messages: %q", said)
	}
}

func TestEditorFoldersAndModules(t *testing.T) {
	t.Parallel()
	const clean, allocates = "package lib\n\nvar P *int\n\nfunc F() {}\n", "package lib\n\nvar P *int\n\nfunc F() { P = new(int) }\n"
	dir := folderOf(t, map[string]string{
		"one/a/go.mod": gameModule, "one/a/a.go": allocatingRoot("gc", "A"),
		"one/b/go.mod": gameModule + "require lib v0.0.0\nreplace lib => ../../lib\n",
		"one/b/b.go":   "package game\n\nimport \"lib\"\n\n//hot:frame\nfunc B() { lib.F() }\n",
		"lib/go.mod":   "module lib\n", "lib/lib.go": clean,
		"two/go.mod": gameModule, "two/sub/c.go": allocatingRoot("gc", "C"),
	})
	e := lsptest.Start(t, linter(t, "-lsp", "-C", dir), dir, object{"rootUri": nil})
	change := func(verb, folder string) {
		e.Notify("workspace/didChangeWorkspaceFolders", object{"event": object{verb: []object{{"uri": e.URI(folder)}}}})
	}
	change("added", "one")
	expect(t, e, "one/a/a.go:6 heap")
	e.Write("lib/lib.go", allocates)
	expect(t, e, "one/a/a.go:6 heap; one/b/b.go:6 heap")
	e.Write("one/a/a.go", "package game\n\nfunc\n")
	e.Write("lib/lib.go", clean)
	expect(t, e, "one/a/a.go:4; one/a/a.go:6 heap old")
	change("added", "two/sub")
	change("removed", "one")
	expect(t, e, "two/sub/c.go:6 heap")
}
