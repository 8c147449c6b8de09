package baseline

import (
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// A tree is a directory with a few Go files, and a baseline at its top.
type tree struct {
	*testing.T
	dir string
}

var files = []string{"game.go", "world/spawn.go", "world/step.go", "world/step_windows.go"}

func newTree(t *testing.T) tree {
	tr := tree{t, t.TempDir()}
	tr.must(os.Mkdir(tr.path("world"), 0o777))
	for _, file := range files {
		tr.must(os.WriteFile(tr.path(file), nil, 0o666))
	}
	return tr
}

func (t tree) path(file string) string { return filepath.Join(t.dir, file) }

func (t tree) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// finding returns an allocation under a root in game.go, or a call if there are sites under it.
func (t tree) finding(file string, line int, expr string, under ...string) finding.Finding {
	f := finding.Finding{
		Pos:  token.Position{Filename: t.path(file), Line: line, Column: 2},
		Func: "game/world.Step", Expr: expr, Message: expr, Root: "Update",
		Chain: []finding.Step{{Pos: token.Position{Filename: t.path("game.go"), Line: 1}}},
	}
	for _, site := range under {
		f.Sites = append(f.Sites, finding.Site{Func: "lib.Grow", Expr: site})
	}
	if under == nil {
		f.Sites = []finding.Site{{Pos: f.Pos, Func: f.Func, Expr: expr}}
	}
	return f
}

func (t tree) scope(files ...string) Scope {
	scope := Scope{}
	for _, file := range files {
		scope.Add(t.path(file))
	}
	return scope
}

// update returns the new text of the baseline.
func (t tree) update(scope Scope, findings ...finding.Finding) string {
	b, err := Read(t.path("baseline"), true)
	t.must(err)
	_, err = b.Update(finding.Report{Findings: findings}, scope)
	t.must(err)
	text, err := os.ReadFile(b.Name)
	t.must(err)
	return string(text)
}

func (t tree) expect(scope Scope, findings []finding.Finding, wantGone int, wantFresh ...string) {
	t.Helper()
	b, err := Read(t.path("baseline"), false)
	t.must(err)
	fresh, _, gone := b.Filter(finding.Report{Findings: findings}, scope)
	var messages []string
	for _, f := range fresh {
		messages = append(messages, f.Message)
	}
	if !slices.Equal(messages, wantFresh) || len(gone) != wantGone {
		t.Errorf("new %q and %d gone, want %q and %d", messages, len(gone), wantFresh, wantGone)
	}
}

func list(findings ...finding.Finding) []finding.Finding { return findings }

func TestFormatIsStable(t *testing.T) {
	tr := newTree(t)
	text := tr.update(nil, tr.finding("world/step.go", 9, "new(T)"), tr.finding("game.go", 3, "lib.Grow()", "make([]int, n)"))
	const want = "game/world.Step\theap\talways\tlib.Grow()\tgame.go\t-\tlibrary\n" +
		"game/world.Step\theap\talways\tnew(T)\tworld/step.go\tgame.go\tsite\n"
	if !strings.HasSuffix(text, want) {
		t.Errorf("wrote\n%s", text)
	}
}

func TestWhatIsNew(t *testing.T) {
	tr := newTree(t)
	all := tr.scope(files...)
	alloc, call := tr.finding("world/step.go", 5, "new(T)"), tr.finding("world/step.go", 6, "f()", "a", "b")
	alloc.Class = finding.Once
	tr.update(all, alloc, call)

	moved := tr.finding("world/spawn.go", 50, "new(T)")
	moved.Class = finding.OnError
	tr.expect(all, list(moved, tr.finding("world/step.go", 60, "f()", "b")), 0)
	tr.expect(all, list(alloc, alloc, call), 0, "new(T); the baseline covers only 1 like it in this function")
	tr.expect(all, list(tr.finding("world/step.go", 5, "new(T)"), call), 0, "new(T); its class was once in the baseline, and is now always")
	elsewhere := alloc
	elsewhere.Func = "game/world.Other"
	tr.expect(all, list(elsewhere), 2, "new(T)")
}

func TestAnotherWitnessChangesNothing(t *testing.T) {
	tr := newTree(t)
	before, after := tr.finding("game.go", 1, "f()", "a"), tr.finding("game.go", 1, "f()", "b")
	before.Class, after.Class, after.Kind = finding.Amortized, finding.Amortized, finding.Growth
	text := tr.update(tr.scope(files...), before)
	tr.expect(tr.scope(files...), list(after), 0)
	if again := tr.update(tr.scope(files...), after); again != text {
		t.Errorf("the file became\n%s", again)
	}
	after.Class = finding.Always
	tr.expect(nil, list(after), 0, "f(); its class was amortized in the baseline, and is now always")
}

func TestAnotherKindOfSiteIsNew(t *testing.T) {
	tr := newTree(t)
	heap, box := tr.finding("game.go", 1, "x"), tr.finding("game.go", 1, "x")
	box.Kind = finding.Box
	tr.update(nil, heap)
	tr.expect(tr.scope(files...), list(box), 1, "x")
}

func TestMildFindingLeavesTheWorseEntry(t *testing.T) {
	tr := newTree(t)
	small, large := tr.finding("game.go", 1, "f()", "a"), tr.finding("game.go", 2, "f()", "a")
	small.Class = finding.Once
	tr.update(nil, large, small)
	tr.expect(nil, list(small, large), 0)
	tr.expect(nil, list(large, small), 0)
}

func TestDirectivesAreNeverHidden(t *testing.T) {
	tr := newTree(t)
	typo := tr.finding("game.go", 1, "// hot:frame")
	typo.Kind = finding.Directive
	tr.update(nil, typo)
	tr.expect(nil, list(typo), 0, "// hot:frame")
}

func TestEntriesOutsideTheRunAreKept(t *testing.T) {
	tr := newTree(t)
	full := tr.update(nil, tr.finding("world/step_windows.go", 5, "f()", "a", "b"))
	for _, scope := range []Scope{
		tr.scope("game.go"),               // another package
		tr.scope(files[:3]...),            // another target
		tr.scope("world/step_windows.go"), // not its root
	} {
		tr.expect(scope, nil, 0)
		for _, findings := range [][]finding.Finding{nil, list(tr.finding("world/step_windows.go", 5, "f()", "a"))} {
			if text := tr.update(scope, findings...); text != full {
				t.Errorf("a partial run wrote\n%s", text)
			}
		}
	}
	tr.expect(tr.scope(files...), nil, 1)
	if text := tr.update(tr.scope(files...)); strings.Contains(text, "f()") {
		t.Errorf("a whole run kept\n%s", text)
	}
}

func TestDeletedFiles(t *testing.T) {
	tr := newTree(t)
	tr.update(nil, tr.finding("world/spawn.go", 5, "new(T)"))
	tr.must(os.Remove(tr.path("world/spawn.go")))
	tr.expect(tr.scope("game.go"), nil, 0) // it may have been renamed
	tr.expect(tr.scope("game.go", "world/step.go"), nil, 1)
	tr.must(os.RemoveAll(tr.path("world")))
	tr.expect(tr.scope("game.go"), nil, 1)
}
