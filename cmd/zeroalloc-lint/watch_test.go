package main

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWatch(t *testing.T) {
	t.Parallel()
	dir := smallGame(t)
	lint := linter(t, "-watch", "-C", dir)
	out, err := lint.StdoutPipe()
	must(t, err)
	lint.Stderr = lint.Stdout
	must(t, lint.Start())
	defer lint.Wait()
	defer lint.Process.Kill()
	lines := bufio.NewScanner(out)
	// await returns the output of the first check that says something.
	await := func(want string) string {
		t.Helper()
		for said := ""; lines.Scan(); {
			if said += lines.Text() + "\n"; strings.HasSuffix(said, "watching for changes\n") {
				if strings.Contains(said, want) {
					return said
				}
				said = ""
			}
		}
		t.Fatalf("it ended before it said %q", want)
		return ""
	}
	once, _ := linter(t, "-C", dir).CombinedOutput()
	wantText(t, await("1 finding"), string(once))

	world := filepath.Join(dir, "world", "world.go")
	must(t, os.WriteFile(world, []byte(worldSource+"broken"), 0o666))
	wantText(t, await("syntax error"), "world/world.go changed")

	must(t, os.WriteFile(world+"~", []byte(strings.Replace(worldSource, "w.last = p", "_ = p", 1)), 0o666))
	must(t, os.Rename(world+"~", world))
	await("0 findings")
}
