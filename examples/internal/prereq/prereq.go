// Package prereq finds the programs that tests need.
package prereq

import (
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of the first of names that is installed.
// With none it skips the test, or fails it if the environment variable CI is set.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not on PATH, and CI is set", names[0])
	}
	t.Skipf("%s is not on PATH", names[0])
	return ""
}
