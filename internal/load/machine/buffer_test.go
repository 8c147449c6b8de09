package machine_test

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
)

var (
	stayingPattern = regexp.MustCompile(`buffers\.go:(\d+):\d+: (?:string\(|\(\[\]\w+\)\(|make\(|.* \+ ).* does not escape`)
	sizePattern    = regexp.MustCompile(`// (\d+)$`)
)

func TestStackBuffersAgreeWithTheCompiler(t *testing.T) {
	for _, c := range []struct {
		env, gcflags, flag string
	}{
		{},
		{gcflags: "-N"},
		{gcflags: "-l"},
		{flag: "-race"},
		{env: "GOOS=linux GOARCH=amd64 GOAMD64=v3"},
		{env: "GOOS=linux GOARCH=386"},
		{env: "GOOS=linux GOARCH=386", gcflags: "-N -l"},
		{env: "GOOS=linux GOARCH=arm64"},
		{env: "GOOS=linux GOARCH=arm64", gcflags: "-N -l"},
		{env: "GOOS=js GOARCH=wasm"},
		{env: "GOOS=js GOARCH=wasm", gcflags: "-N -l"},
	} {
		t.Run(strings.TrimSpace(c.env+" "+c.gcflags+c.flag), func(t *testing.T) {
			if c.env+c.flag != "" && os.Getenv("CI") != "true" {
				t.Skip("compiles the runtime again; set CI=true")
			}
			checkBuffers(t, buildgraph.Config{
				Patterns: []string{testdata + "buffers"},
				Flags:    append(strings.Fields(c.flag), strings.TrimSpace("-gcflags=-m "+c.gcflags)),
				Env:      strings.Fields(c.env),
			}, !strings.Contains(c.gcflags, "-N"))
		})
	}
}

func checkBuffers(t *testing.T, c buildgraph.Config, isOptimized bool) {
	build := exec.Command("go", append(append([]string{"build"}, c.Flags...), c.Patterns...)...)
	build.Env = append(os.Environ(), c.Env...)
	log, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	stays := map[int]bool{}
	for _, m := range stayingPattern.FindAllSubmatch(log, -1) {
		line, _ := strconv.Atoi(string(m[1]))
		stays[line] = true
	}
	text, err := os.ReadFile("testdata/buffers/buffers.go")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(text), "\n")
	p, err := machine.Load(loadBuild(t, c), nil)
	if err != nil {
		t.Fatal(err)
	}
	// The test in front of a make cannot be read if a part of it is worked out before another call.
	mayMiss := c.Flags[0] == "-race" || p.Build.Toolchain.Arch == "386" || p.Build.Toolchain.Arch == "wasm"
	checked, missed := map[int]bool{}, map[int]bool{}
	for _, f := range p.FuncsIn(p.Build.Package(c.Patterns[0])) {
		f.Body().EachCall(func(call machine.Call) {
			var want int64
			switch effect, _ := call.Leaf(); effect {
			case runtimefn.Concat, runtimefn.ConvertString:
				if stays[call.Line] {
					want = runtimefn.StringBuffer
				}
			case runtimefn.MakeSlice:
				if m := sizePattern.FindStringSubmatch(strings.TrimSpace(lines[call.Line-1])); m != nil && stays[call.Line] && isOptimized {
					want, _ = strconv.ParseInt(m[1], 10, 64)
				}
			default:
				return
			}
			checked[call.Line] = true
			got := call.StackBuffer()
			if got == 0 && want > 0 && call.Name == "runtime.makeslice" && mayMiss {
				missed[call.Line] = true
				return
			}
			if got != want {
				t.Errorf("%s: %s has a buffer of %d, want %d", f.LocalName(), strings.TrimSpace(lines[call.Line-1]), got, want)
			}
		})
	}
	if len(checked) != 49 || len(missed) > 5 {
		t.Errorf("checked %d lines, want 49; missed the buffers of %d makes, want at most 5", len(checked), len(missed))
	}
}
