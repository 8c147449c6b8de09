package checker

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// Each root has state of its own. Those whose names start with "clean" must pass, and the others fail.
var independentRoots = []string{
	"var b1 []byte\n//hot:frame steady\nfunc cleanAppend(n int64) { b1 = strconv.AppendInt(b1[:0], n, 10) }",
	"var b2 []byte\n//hot:frame steady\nfunc dropsBuffer(n int64) { b2 = nil; b2 = strconv.AppendInt(b2, n, 10) }",
	"//hot:frame\nfunc cleanSort(s []int) { slices.SortFunc(s, func(a, b int) int { return a - b }) }",
	"var p1 *int\n//hot:frame\nfunc sortAllocates(s []int) { slices.SortFunc(s, func(a, b int) int { p1 = new(int); return a - b }) }",
	"//hot:frame\nfunc cleanPick() { pick(0) }",
	"//hot:frame\nfunc pickAllocates() { pick(-1) }",
	"type null struct{}\nfunc (null) Write(p []byte) (int, error) { return len(p), nil }\nvar b3 []byte\n//hot:frame\nfunc cleanWrite() { write(null{}, b3) }",
	"var s1 string\n//hot:frame\nfunc formats(n int) { s1 = strconv.Itoa(n) }",
	"var f1 = func() {}\n//hot:frame\nfunc cleanHook() { f1() }",
}

const sharedCode = "package game\nimport (\"io\"; \"slices\"; \"strconv\")\n" + `
var picked *int
//go:noinline
func pick(n int) { if n < 0 { picked = new(int) } }
//go:noinline
func write(w io.Writer, p []byte) { w.Write(p) }
`

// noise is a root that gives a function which the others use too a great many contexts.
func noise() string {
	text := "//hot:frame\nfunc cleanNoise() {\n"
	for i := range 200 {
		text += fmt.Sprintf("pick(%d)\n", i+1)
	}
	return text + "}"
}

func TestVerdictsDoNotDependOnOtherRoots(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", "module m\n\ngo 1.26\n")
	var c Checker
	for seed := range uint64(6) {
		roots := slices.Clone(independentRoots)
		if seed%2 == 1 {
			roots = append(roots, noise())
		}
		if seed == 3 {
			write("web/web.go", "package web\nimport (\"net/http\"; _ \"m/game\")\nfunc Get() { http.Get(\"\") }\n")
		}
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(roots), func(i, j int) { roots[i], roots[j] = roots[j], roots[i] })
		write("game/game.go", sharedCode+strings.Join(roots, "\n")+"\n")
		result, err := c.Check(t.Context(), Options{Config: buildgraph.Config{Dir: dir, Patterns: []string{"./..."}}, Roots: true})
		if err != nil || len(result.Roots) != len(roots) {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, root := range result.Roots {
			if strings.HasPrefix(root.Name, "clean") != (root.Findings == 0) {
				t.Errorf("seed %d: %s has %d findings", seed, root.Name, root.Findings)
			}
		}
	}
}
