package analyzers_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const fixtureModule = "github.com/zeroalloc/zeroalloc"

// meterSource is the program that runs one root and prints what it allocated.
const meterSource = `package main

import (
	"encoding/json"
	"os"
	"runtime"
	"strings"
)

var (
	roots   = map[string]func(){}
	padding *byte
)

func call(root func()) {
	defer func() { recover() }()
	root()
}

func main() {
	root := roots[os.Args[1]]
	var result struct {
		Objects int64
		Stacks  [][]runtime.Frame
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	runtime.MemProfileRate = 1
	for turn := range 200 {
		// The profile omits a tiny object that fits the current block, so vary how full that is.
		for range turn * turn / 3 % 17 {
			padding = new(byte)
			result.Objects--
		}
		call(root)
	}
	runtime.MemProfileRate = 0
	runtime.ReadMemStats(&after)
	result.Objects += int64(after.Mallocs - before.Mallocs)

	runtime.GC() // The profile lags by two cycles.
	runtime.GC()
	n, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, n)
	runtime.MemProfile(records, true)
records:
	for _, record := range records {
		var stack []runtime.Frame
		for frames, more := runtime.CallersFrames(record.Stack()), true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			switch strings.TrimPrefix(frame.Function, "runtime.") {
			case "buildTypeAssertCache", "buildInterfaceSwitchCache", "acquireSudog":
				// The runtime's bookkeeping is outside the promise.
				result.Objects -= record.AllocObjects
				continue records
			}
			stack = append(stack, runtime.Frame{File: frame.File, Line: frame.Line})
		}
		result.Stacks = append(result.Stacks, stack)
	}
	json.NewEncoder(os.Stdout).Encode(result)
}
`

// A target is a machine to measure on.
type target struct {
	arch     string
	emulator []string // none for this machine
}

// An allocationMeter is the command that runs the program of meterSource, linked with the fixtures.
type allocationMeter []string

func buildMeter(t *testing.T, fixtures []*fixture, on target) allocationMeter {
	t.Helper()
	files := map[string][]byte{
		"go.mod":  []byte("module " + fixtureModule + "\n\ngo 1.26.0\n"),
		"main.go": []byte(meterSource),
	}
	for _, f := range fixtures {
		maps.Copy(files, f.files)
		calls := fmt.Appendf(nil, "package %s\n\nfunc AddRoots(all map[string]func()) {\n", f.name)
		for _, root := range f.roots {
			calls = fmt.Appendf(calls, "\tall[%q] = func() { %s }\n", root.at, root.call)
		}
		files[f.dir()+"/add_roots.go"] = append(calls, "}\n"...)
		files["link_"+f.name+".go"] = fmt.Appendf(nil, "package main\n\nimport fixture %q\n\nfunc init() { fixture.AddRoots(roots) }\n",
			fixtureModule+"/"+f.dir())
	}
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "arena"), os.DirFS("../arena")); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	build := exec.Command("go", "build", "-o", "meter.exe", ".")
	build.Dir = dir
	build.Env = append(build.Environ(), "GOARCH="+on.arch)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return slices.Concat(on.emulator, []string{filepath.Join(dir, "meter.exe")})
}

type measurement struct {
	objects int64
	stacks  [][]sourceLine // for each place that allocated, the lines of the fixture that led there
}

// measure runs a root. The count covers the whole process, so background work can add to it:
// one that no line of the fixture accounts for is taken again.
func (m allocationMeter) measure(t *testing.T, f *fixture, root fixtureRoot) (got measurement) {
	t.Helper()
	for range 3 {
		if got = m.measureOnce(t, f, root); got.objects == 0 || len(got.stacks) > 0 {
			break
		}
	}
	return got
}

func (m allocationMeter) measureOnce(t *testing.T, f *fixture, root fixtureRoot) measurement {
	t.Helper()
	cmd := exec.Command(m[0], slices.Concat(m[1:], []string{root.at.String()})...)
	cmd.Env = append(cmd.Environ(), "GODEBUG=memprofilerate=0", "GOGC=off", "GOMAXPROCS=1")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %s: %v\n%s", root.at, root.name, err, &stderr)
	}
	var result struct {
		Objects int64
		Stacks  [][]sourceLine
	}
	if err := json.Unmarshal(out, &result); err != nil {
		t.Fatal(err)
	}
	got := measurement{objects: result.Objects}
	for _, stack := range result.Stacks {
		var own []sourceLine
		for _, frame := range stack {
			if _, file, ok := strings.Cut(frame.File, f.dir()+"/"); ok {
				own = append(own, sourceLine{f.dir() + "/" + file, frame.Line})
			}
		}
		if own != nil {
			got.stacks = append(got.stacks, own)
		}
	}
	// The count has corrections, which can cancel a lone object. Each stack shows at least one.
	got.objects = max(got.objects, int64(len(got.stacks)))
	return got
}
