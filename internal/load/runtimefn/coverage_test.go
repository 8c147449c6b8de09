package runtimefn_test

import (
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
)

func load(t *testing.T, c buildgraph.Config) *machine.Program {
	t.Helper()
	builds, err := buildgraph.Load(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	p, err := machine.Load(builds[0], nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := p.Err(); err != nil {
			t.Error(err)
		}
	})
	return p
}

func onlyInCI(t *testing.T) {
	if os.Getenv("CI") != "true" {
		t.Skip("compiles the standard library again; set CI=true")
	}
}

// checkListed fails for each function that is missing from the table, though the walk would stop at it.
func checkListed(t *testing.T, c buildgraph.Config) {
	p := load(t, c)
	missing, leaves := map[string]string{}, 0
	for _, pkg := range p.Build.Packages {
		for _, f := range p.FuncsIn(pkg) {
			if !isWalked(f) {
				continue
			}
			f.Body().EachCall(func(call machine.Call) {
				if effect, isLeaf := call.Leaf(); isLeaf && effect == runtimefn.Unlisted {
					missing[call.Name] = f.Name
				} else if isLeaf {
					leaves++
				}
			})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		t.Errorf("%s is not in the table, and %s calls it", name, missing[name])
	}
	if leaves < 100 {
		t.Errorf("found only %d calls into the runtime", leaves)
	}
}

func isWalked(f *machine.Func) bool {
	switch {
	case f.InRuntime() || runtimefn.IsRuntimePackage(f.CompiledIn().Path):
	case strings.HasPrefix(f.Name, "go:(**") && strings.Contains(f.Name, ").runtime."): // a wrapper of the runtime's own
	case f.IsAssembly() && strings.HasSuffix(f.Name, "_trampoline"): // only C code calls it
	default:
		return true
	}
	return false
}

func TestStandardLibraryOnHost(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the standard library")
	}
	checkListed(t, buildgraph.Config{Patterns: []string{"std", "./testdata/user"}})
}

func TestStandardLibraryOnOtherTargets(t *testing.T) {
	onlyInCI(t)
	for _, target := range []string{"linux/amd64", "linux/386", "darwin/arm64", "windows/amd64", "js/wasm"} {
		t.Run(target, func(t *testing.T) {
			goos, goarch, _ := strings.Cut(target, "/")
			checkListed(t, buildgraph.Config{Patterns: []string{"std", "./testdata/user"}, Env: []string{"GOOS=" + goos, "GOARCH=" + goarch}})
		})
	}
}

func needsCgo(t *testing.T) {
	if out, err := (buildgraph.Config{}).Go(t.Context(), "env", "CGO_ENABLED"); err != nil || strings.TrimSpace(string(out)) != "1" {
		t.Skip("needs cgo")
	}
}

func TestCgoStubs(t *testing.T) {
	needsCgo(t)
	checkListed(t, buildgraph.Config{Patterns: []string{"./testdata/cgo"}})
}

func TestCompilerFlags(t *testing.T) {
	for _, flags := range []string{"-N -l", "-d=checkptr", "-d=softfloat", "-d=libfuzzer"} {
		t.Run(flags, func(t *testing.T) {
			checkListed(t, buildgraph.Config{Patterns: []string{"./testdata/user"}, Flags: []string{"-gcflags=" + flags}})
		})
	}
}

func TestBuildModes(t *testing.T) {
	onlyInCI(t)
	for name, c := range map[string]buildgraph.Config{
		"race":        {Flags: []string{"-race"}},
		"unoptimized": {Flags: []string{"-gcflags=all=-N -l"}},
		"soft float":  {Env: []string{"GOOS=linux", "GOARCH=386", "GO386=softfloat"}},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "race" {
				needsCgo(t)
			}
			c.Patterns = []string{"./testdata/user", "fmt", "hash/maphash", "math/rand/v2", "unique"}
			checkListed(t, c)
		})
	}
}

// An inlined call does not show whether the function itself is listed, as it must be for a func value.
func TestExportedAPI(t *testing.T) {
	p := load(t, buildgraph.Config{Patterns: []string{"runtime"}})
	checked := 0
	for _, f := range p.FuncsIn(p.Build.Package("runtime")) {
		parts := strings.Split(f.LocalName(), ".")
		if !strings.HasPrefix(f.Name, "runtime.") || f.IsWrapper() || slices.ContainsFunc(parts, func(s string) bool { return !token.IsExported(s) }) {
			continue
		}
		checked++
		if effect, _ := f.Leaf(); effect == runtimefn.Unlisted {
			t.Errorf("%s is not in the table", f.Name)
		}
	}
	if checked < 40 {
		t.Errorf("found only %d exported functions", checked)
	}
}

// A call of Error on any error may run the methods of the runtime's own errors.
func TestMethodsBehindInterfaces(t *testing.T) {
	p := load(t, buildgraph.Config{Patterns: []string{"./testdata/user"}})
	reach, checked := p.Reach(p.Build.Packages, nil), 0
	for _, name := range []string{"Error", "String"} {
		for _, impl := range reach.Implementations(machine.Query{Method: machine.Method{Name: name}}, false) {
			effect, isLeaf := impl.Entry.Leaf()
			if isLeaf && effect == runtimefn.Unlisted {
				t.Errorf("%s is not in the table", impl.Entry.Name)
			} else if isLeaf {
				checked++
			}
		}
	}
	if checked < 4 {
		t.Errorf("found only %d of the runtime's errors", checked)
	}
}

// A listed name hides the body of whatever has it. Outside the runtime, that takes a row among the exceptions.
func TestOnlyExceptionsHideGoCode(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the standard library")
	}
	p := load(t, buildgraph.Config{Patterns: []string{"std"}})
	var hidden []string
	for _, pkg := range p.Build.Packages {
		if pkg.Path == "internal/race" { // empty, unless the runtime defines it
			continue
		}
		for _, f := range p.FuncsIn(pkg) {
			if _, isLeaf := f.Leaf(); isLeaf && !f.InRuntime() && !f.IsAssembly() && !f.IsWrapper() {
				hidden = append(hidden, f.Name)
			}
		}
	}
	slices.Sort(hidden)
	if want := runtimefn.Exceptions(); !slices.Equal(hidden, want) {
		t.Errorf("the table hides %q, and the exceptions are %q", hidden, want)
	}
}
