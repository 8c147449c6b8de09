package analyzers_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestGuardsAgree runs the lifetime fixtures under the guards of package arena. A function whose name starts
// with "bad" is a case that the linter flags, and must trip a guard. One with "good" is a case that it passes,
// and must trip none. Each runs in a process of its own, as the argument of its fixture's function frames.
func TestGuardsAgree(t *testing.T) {
	for _, name := range []string{"escape", "dangling", "usage"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, err := filepath.Abs("../testdata/src/" + name)
			if err != nil {
				t.Fatal(err)
			}
			pkg, cases := readCases(t, dir)
			if len(cases) == 0 {
				t.Fatal("no cases")
			}
			runners := map[string]string{}
			for _, tag := range []string{"arenaguard", "arenastrict", "arenafault"} {
				runners[tag] = buildRunner(t, dir, pkg, tag, cases)
			}
			for _, c := range cases {
				trip := func(tag string) string {
					out := runCase(runners[tag], c)
					if out != "" && !strings.Contains(out, "arena: ") {
						t.Errorf("%s fails under %s, but not by a guard:\n%s", c, tag, out)
					}
					return out
				}
				// arenastrict also stops correct code, in which a field or a variable is about to be overwritten.
				switch tripped := trip("arenaguard") + trip("arenafault"); {
				case strings.Contains(c, "good") && tripped != "":
					t.Errorf("the linter passes %s, but it trips a guard:\n%s", c, tripped)
				case strings.Contains(c, "bad") && tripped == "" && trip("arenastrict") == "":
					t.Errorf("the linter flags %s, but it trips no guard", c)
				}
			}
		})
	}
}

// TestViewsAreSpoiled runs the cases of sync.Pool, which has no guards. The fixture overwrites what it puts back,
// and panics if it reads that.
func TestViewsAreSpoiled(t *testing.T) {
	t.Parallel()
	dir, err := filepath.Abs("../testdata/src/views")
	if err != nil {
		t.Fatal(err)
	}
	pkg, cases := readCases(t, dir)
	runner := buildRunner(t, dir, pkg, "", cases)
	for _, c := range cases {
		out := runCase(runner, c)
		if isBad := strings.HasPrefix(c, "bad"); isBad && !strings.Contains(out, "released memory is read") || !isBad && out != "" {
			t.Errorf("%s does not do what its name says:\n%s", c, out)
		}
	}
}

// runCase returns the output of a case that fails, and otherwise "".
func runCase(runner, name string) string {
	run := exec.Command(runner)
	run.Env = append(os.Environ(), "CASE="+name)
	if out, err := run.CombinedOutput(); err != nil {
		return fmt.Sprintf("%s%v", out, err)
	}
	return ""
}

// readCases returns the name of a fixture's package, and an expression for each of its cases.
func readCases(t *testing.T, dir string) (pkg string, cases []string) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		pkg = file.Name.Name
		for _, decl := range file.Decls {
			switch fn, ok := decl.(*ast.FuncDecl); {
			case !ok || !strings.HasPrefix(fn.Name.Name, "bad") && !strings.HasPrefix(fn.Name.Name, "good"):
			case fn.Recv != nil:
				cases = append(cases, "(*game)."+fn.Name.Name)
			default:
				cases = append(cases, fn.Name.Name)
			}
		}
	}
	return pkg, cases
}

const runnerSource = `package %s

import (
	"log"
	"os"
	"testing"

	"github.com/zeroalloc/zeroalloc/arena"
)

var kept any

func TestMain(*testing.M) {
	err := arena.Check(func() {
		switch os.Getenv("CASE") {%s
		}
	})
	if err != nil {
		log.Fatal(err)
	}
}
`

// buildRunner builds a program that runs the case named by $CASE, without writing to the fixture.
func buildRunner(t *testing.T, dir, pkg, tag string, cases []string) string {
	t.Helper()
	var clauses strings.Builder
	for _, c := range cases {
		fmt.Fprintf(&clauses, "\ncase %q: kept = frames(%s)", c, c)
	}
	work := t.TempDir()
	source, overlay, program := filepath.Join(work, "run.go"), filepath.Join(work, "overlay.json"), filepath.Join(work, "run.exe")
	mapping, err := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(dir, "run_test.go"): source}})
	if err != nil {
		t.Fatal(err)
	}
	for path, text := range map[string][]byte{source: fmt.Appendf(nil, runnerSource, pkg, &clauses), overlay: mapping} {
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	build := exec.Command("go", "test", "-c", "-vet=off", "-tags", tag, "-overlay", overlay, "-o", program)
	build.Dir = dir
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}
