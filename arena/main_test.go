package arena_test

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/zeroalloc/zeroalloc/arena"
)

// The property tests are repeatable; -rapid.seed=0 explores new cases.
func TestMain(m *testing.M) {
	defaults := map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"}
	if arena.Guarded {
		defaults["rapid.checks"] = "10"
	}
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func wantPanic(t *testing.T, f func(), parts ...string) {
	t.Helper()
	defer func() {
		t.Helper()
		value := recover()
		if value == nil {
			t.Fatalf("no panic, want one with %q", parts)
		}
		wantText(t, fmt.Sprint(value), parts...)
	}()
	f()
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

// here returns the file:line of its call.
func here() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file, line)
}

func skipIfGuarded(t *testing.T) {
	t.Helper()
	if arena.Guarded {
		t.Skip("looks at released or reused memory, which the guards forbid")
	}
}

const canStartProcesses = runtime.GOARCH != "wasm"

// isCollected reports whether the collector frees what p pointed to.
func isCollected[T any](p weak.Pointer[T]) bool {
	runtime.GC()
	return p.Value() == nil
}
