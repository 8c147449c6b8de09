package attribution_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
)

const goMod = `module game

go 1.26.0

require (
	engine v0.0.0
	github.com/zeroalloc/zeroalloc v0.0.0
)

replace (
	engine => ../engine
	github.com/zeroalloc/zeroalloc => ../zeroalloc
)
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newGame returns the directory of a copy of the game in testdata, with its libraries beside it.
func newGame(t *testing.T) string {
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.CopyFS(top, os.DirFS("testdata")))
	must(t, os.CopyFS(filepath.Join(top, "zeroalloc/frameprofile"), os.DirFS("../../../frameprofile")))
	for dir, text := range map[string]string{
		"game": goMod, "engine": "module engine\n\ngo 1.26.0\n", "zeroalloc": "module github.com/zeroalloc/zeroalloc\n\ngo 1.26.0\n",
	} {
		must(t, os.WriteFile(filepath.Join(top, dir, "go.mod"), []byte(text), 0o666))
	}
	return filepath.Join(top, "game")
}

func goCommand(t *testing.T, dir string, args ...string) {
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
}

func TestEachAllocationHasItsOwner(t *testing.T) {
	for _, flag := range []string{"-trimpath=false", "-trimpath"} {
		t.Run(flag, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "frames.pprof")
			goCommand(t, newGame(t), "run", flag, ".", file)
			profile, err := heapprofile.Read(file, 0)
			must(t, err)

			dir := newGame(t) // as on another machine
			result, err := checker.Check(t.Context(), checker.Options{
				Config: buildgraph.Config{Dir: dir, Patterns: []string{"./..."}}, Roots: true, Profile: profile,
			})
			must(t, err)
			summary, err := result.Coverage.Summary()
			must(t, err)
			text, err := os.ReadFile(filepath.Join(dir, "main.go"))
			must(t, err)
			lines := strings.Split(string(text), "\n")

			checkFindings(t, lines, result.Findings)
			checkWaivers(t, lines, result.Roots)
			if proved := result.Roots[0]; proved.Findings+len(proved.Waivers) > 0 || proved.Measured.Objects > 0 {
				t.Errorf("the root that calls the recorder is not proved outright: %+v", proved)
			}
			var outside int64
			for _, site := range summary.Outside.Sites {
				if site.Pos.Filename == filepath.Join(dir, "main.go") && strings.Contains(lines[site.Pos.Line-1], "new(") {
					outside += site.Objects
				}
			}
			if outside != 200 || len(summary.Notes) > 0 {
				t.Errorf("%d objects outside the roots, want 200; notes %v, want none", outside, summary.Notes)
			}
		})
	}
}

func checkFindings(t *testing.T, lines []string, findings []finding.Finding) {
	got := map[int][]string{}
	for _, f := range findings {
		if f.Measured == nil {
			t.Fatalf("%s: %s", f.Pos, f.Message)
		}
		got[f.Pos.Line] = append(got[f.Pos.Line], f.Kind.String(), fmt.Sprint(f.Measured.PerFrame(f.Measured.Objects)))
		if strings.HasPrefix(f.Expr, "engine.Text") {
			if site := f.Measured.Sites[0]; site.Func != "slices.Grow" || site.Via.Text != "engine.Text" || !filepath.IsAbs(site.Via.Pos.Filename) {
				t.Errorf("%s: the site is %+v", f.Pos, site)
			}
		}
	}
	for i, line := range lines {
		if _, want, _ := strings.Cut(line, "// want "); !slices.Equal(got[i+1], strings.Fields(want)) {
			t.Errorf("line %d has %v: %s", i+1, got[i+1], line)
		}
	}
}

func checkWaivers(t *testing.T, lines []string, roots []finding.Root) {
	checked := map[int]bool{}
	for _, root := range roots {
		for _, w := range root.Waivers {
			for _, above := range lines[w.Pos.Line-3 : w.Pos.Line-1] {
				_, want, ok := strings.Cut(above, "// lets through ")
				if got := fmt.Sprint(w.Measured.PerFrame(w.Measured.Objects)); ok && got != want {
					t.Errorf("%s on line %d lets through %s, want %s", w.Directive, w.Pos.Line, got, want)
				}
				checked[w.Pos.Line] = checked[w.Pos.Line] || ok
			}
		}
	}
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "// lets through ") && !checked[i+2] && !checked[i+3] {
			t.Errorf("no root lists the waiver below line %d", i+1)
		}
	}
}
