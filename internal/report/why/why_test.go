package why

import (
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

const program = `package game

type P struct{ x int }

type W struct {
	all  []*P
	last *P
	do   func()
}

func newP() *P { return &P{x: 1} }

//go:noinline
func (w *W) keep(p *P) { w.last = p }

func (w *W) Step(c chan *P) {
	p := new(P)
	q := p
	w.last = q
	w.all = append(w.all, newP())
	var v P
	w.keep(&v)
	count := 0
	w.do = func() { count++ }
	var big [1 << 24]byte
	big[v.x]++
	c <- &P{}
	w.do = w.stop
}

func (w *W) stop() {}
`

// at returns the finding for the first occurrence of text, or of the part of it after a "|".
func at(file, text string) finding.Finding {
	before, expr, ok := strings.Cut(text, "|")
	if !ok {
		before, expr = "", text
	}
	offset := strings.Index(program, before+expr) + len(before)
	pos := token.Position{Filename: file, Line: 1 + strings.Count(program[:offset], "\n"), Column: offset - strings.LastIndex(program[:offset], "\n")}
	end := pos
	end.Column += len(expr)
	return finding.Finding{Pos: pos, End: end, Expr: expr, Sites: []finding.Site{{Pos: pos}}}
}

func TestExplain(t *testing.T) {
	config := buildgraph.Config{Dir: t.TempDir(), Patterns: []string{"."}}
	file := filepath.Join(config.Dir, "game.go")
	for name, text := range map[string]string{file: program, filepath.Join(config.Dir, "go.mod"): "module game\ngo 1.26\n"} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	inlined := at(file, "&P{x: 1}")
	inlined.Chain = []finding.Step{{Pos: at(file, "all, |newP()").Pos}, {Pos: inlined.Pos}}
	method := at(file, "w.|stop")
	method.Kind = finding.Closure
	tests := []struct {
		finding finding.Finding
		want    []string
	}{
		{at(file, "new(P)"), []string{"18 passed on by q := p", "19 stored by w.last = q"}},
		{inlined, []string{"11 returned by return &P{…}", "20 stored by append(w.all, …)"}},
		{at(file, "var |v"), []string{"22 passed to (*W).keep(w, &v), which the compiler assumes may keep it"}},
		{at(file, "count"), []string{"24 count is captured by a func literal that escapes"}},
		{at(file, "func() { count++ }"), []string{"24 stored by w.do = func literal"}},
		{at(file, "big"), []string{"25 big is too large for the stack"}},
		{at(file, "&P{}"), []string{"27 sent by c <- (&P{})"}},
		{method, []string{"28 stored by w.do = w.stop"}},
		{at(file, "q := |p"), nil},
	}
	for _, run := range []string{"compiled", "replayed from the cache"} {
		var findings []finding.Finding
		for _, test := range tests {
			findings = append(findings, test.finding)
		}
		if err := Explain(t.Context(), config, []*buildgraph.Package{{Path: "game", Files: []string{file}}}, findings); err != nil {
			t.Fatal(err)
		}
		for i, f := range findings {
			var got []string
			for _, step := range f.Why {
				got = append(got, fmt.Sprint(step.Pos.Line, " ", step.Text))
				if step.Pos.Filename != file {
					t.Errorf("%s: a step in %s", f.Expr, step.Pos.Filename)
				}
			}
			if !slices.Equal(got, tests[i].want) {
				t.Errorf("%s, %s: got %q, want %q", f.Expr, run, got, tests[i].want)
			}
		}
	}
}

func TestNothingIsCompiledInVain(t *testing.T) {
	t.Setenv("PATH", "") // any use of the go command fails
	library, growth, plain := at("game.go", "w.keep(&v)"), at("game.go", "append(w.all"), at("game.go", "new(P)")
	library.Sites[0].Pos.Filename = "lib.go"
	growth.Kind = finding.Growth
	packages := []*buildgraph.Package{{Path: "game", Files: []string{"game.go"}}}
	if err := Explain(t.Context(), buildgraph.Config{}, packages, []finding.Finding{library, growth}); err != nil {
		t.Errorf("ran the compiler for nothing: %v", err)
	}
	if err := Explain(t.Context(), buildgraph.Config{}, packages, []finding.Finding{plain}); err == nil {
		t.Error("no error without a go command")
	}
}

const windowsLog = "# game [game.test]\r\n" +
	"C:\\my game\\a.go:8:30: &P{...} escapes to heap in newP:\r\n" +
	"C:\\my game\\a.go:8:30:   flow: ~r0 ← &{storage for &P{...}}:\r\n" +
	"C:\\my game\\a.go:8:30:     from f(x) (call parameter) at C:\\lib\\a.go:1:2\r\n" +
	"C:\\my game\\a.go:8:30:     from return &P{...} (return) at C:\\my game\\a.go:8:23\r\n" +
	"C:\\my game\\a.go:9:7: parameter p leaks to {heap} for keep with derefs=0:\r\n" +
	"C:\\my game\\a.go:9:7:     from sink = p (assign) at C:\\my game\\a.go:9:24\r\n"

func TestParseLog(t *testing.T) {
	const want = "map[game:[{{a.go 8 30} &P{...} [{{a.go 8 23} return &P{...} return}]}]]"
	if got := fmt.Sprint(parseLog(windowsLog)); got != want {
		t.Errorf("got %s", got)
	}
}

// No log may put a step outside the package's directory, or break a line of the output.
func FuzzParseLog(f *testing.F) {
	f.Add(windowsLog)
	f.Fuzz(func(t *testing.T, log string) {
		for _, escapes := range parseLog(log) {
			for _, e := range escapes {
				for _, step := range e.steps("dir") {
					if filepath.Dir(step.Pos.Filename) != "dir" || strings.Contains(step.Text, "\n") {
						t.Fatalf("step %+v", step)
					}
				}
			}
		}
	})
}
