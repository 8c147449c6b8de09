package objfile_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
)

const samplePackage = "./testdata/sample"

// A compiled is a package as the go command on PATH compiles it.
type compiled struct {
	*objfile.File
	arch     string
	archive  []byte
	printed  string            // by the compiler
	archives map[string]string // of its imports, by path
	imports  map[string]*objfile.File
	builtins []string
}

func runGo(t testing.TB, env []string, args ...string) (stdout, stderr string) {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), env...)
	var messages strings.Builder
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &messages)
	}
	return strings.TrimSpace(string(out)), messages.String()
}

// compile compiles a package for a target such as "js/wasm", or for the host if that is "".
func compile(t testing.TB, target, pkg, gcflags string) *compiled {
	t.Helper()
	var env []string
	if goos, goarch, ok := strings.Cut(target, "/"); ok {
		env = []string{"GOOS=" + goos, "GOARCH=" + goarch}
	}
	settings, _ := runGo(t, env, "env", "GOARCH", "GOROOT")
	arch, goroot, _ := strings.Cut(settings, "\n")
	list, printed := runGo(t, env, "list", "-export", "-deps", "-gcflags="+strings.TrimSpace(gcflags), "-f={{.ImportPath}} {{.Export}}", pkg)
	c := &compiled{arch: arch, printed: printed, archives: map[string]string{}, imports: map[string]*objfile.File{}}
	var last string
	for line := range strings.Lines(list) {
		var path string
		path, last, _ = strings.Cut(strings.TrimSpace(line), " ")
		c.archives[path] = last
	}
	c.archive, c.File = readArchive(t, last)
	var err error
	if c.builtins, err = objfile.ReadBuiltins(goroot); err != nil {
		t.Fatal(err)
	}
	return c
}

func readArchive(t testing.TB, path string) ([]byte, *objfile.File) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	files, err := objfile.ParseArchive(data)
	if err != nil {
		t.Fatal(err)
	}
	return data, files[0]
}

func (c *compiled) nameOf(t testing.TB, ref objfile.Ref) string {
	switch ref.Kind {
	case objfile.NoRef:
		return indirect
	case objfile.Builtin:
		return c.builtins[ref.Index]
	case objfile.Imported:
		if c.imports[ref.Package] == nil {
			_, c.imports[ref.Package] = readArchive(t, c.archives[ref.Package])
		}
		return c.imports[ref.Package].Symbol(ref.Index).Name
	}
	return c.Symbol(ref.Index).Name
}

// eachFunc visits the functions that have code.
func (c *compiled) eachFunc(t testing.TB, visit func(name string, code objfile.Code)) {
	for i := range c.NumDefs() {
		if sym := c.Symbol(i); sym.IsFunc() && len(c.Data(i)) > 0 {
			code, err := c.Code(i, c.arch)
			if err != nil {
				t.Fatal(err)
			}
			visit(sym.Name, code)
		}
	}
}
