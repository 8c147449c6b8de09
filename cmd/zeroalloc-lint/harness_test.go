package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the golden files in the scripts")

// binDir holds the real binary while the tests run.
var binDir string

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "zeroalloc-lint"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

var buildBinary = sync.OnceValue(func() error {
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", binDir, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
})

// goEnv is the part of the go command's configuration that scripts share, so that they build nothing twice.
var goEnv = sync.OnceValues(func() (env map[string]string, err error) {
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY", "GOSUMDB",
		"GONOSUMDB", "GOTOOLCHAIN", "CGO_ENABLED").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	return env, json.Unmarshal(out, &env)
})

// runScripts runs the testscript files in dir with zeroalloc-lint on PATH. A script also has:
//
//	$REPO                    the root of this repository
//	$LINT                    the path of the binary
//	status N program args    exec, asserting the exit status
//	expand file...           replace $VARIABLES in files, as in a go.mod that names $REPO
//	windows file...          save files again with CRLF and a byte order mark
//	need program...          skip without them, or fail when CI=true; "cgo" asks for a C compiler,
//	                         and a name such as go1.27.3 for that toolchain
func runScripts(t *testing.T, dir string) {
	t.Helper()
	shared, err := goEnv()
	repo, absErr := filepath.Abs("../..")
	if err := errors.Join(err, absErr, buildBinary()); err != nil {
		t.Fatal(err)
	}
	binary, err := exec.LookPath(filepath.Join(binDir, "zeroalloc-lint"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           dir,
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			for name, value := range shared {
				env.Setenv(name, value)
			}
			env.Setenv("PATH", binDir+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("REPO", repo)
			env.Setenv("ZEROALLOC_GO", os.Getenv("ZEROALLOC_GO"))
			env.Setenv("LINT", binary)
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":  cmdStatus,
			"expand":  cmdExpand,
			"need":    cmdNeed,
			"windows": cmdWindows,
		},
	})
}

func cmdStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N program [args...]")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
	if strings.Contains(ts.ReadFile("stderr"), "\ngoroutine ") {
		ts.Fatalf("printed a stack trace")
	}
}

func cmdExpand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o666))
	}
}

func cmdWindows(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte("\uFEFF"+strings.ReplaceAll(ts.ReadFile(file), "\n", "\r\n")), 0o666))
	}
}

func cmdNeed(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		if available(ts, program) {
			continue
		}
		if os.Getenv("CI") == "true" {
			ts.Fatalf("%s is missing, and CI must have it", program)
		}
		ts.Value(testKey{}).(testscript.T).Skip(program + " is missing")
	}
}

// testKey finds a script's test among its values.
type testKey struct{}

func available(ts *testscript.TestScript, program string) bool {
	switch {
	case program == "cgo":
		return ts.Getenv("CGO_ENABLED") == "1"
	case strings.HasPrefix(program, "go1."):
		cmd := exec.Command("go", "version")
		cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN="+program)
		return cmd.Run() == nil
	}
	_, err := exec.LookPath(program)
	return err == nil
}
