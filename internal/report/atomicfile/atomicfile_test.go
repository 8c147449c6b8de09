package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestWriteReplacesAndKeepsMode(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "file")
	must(t, Write(name, []byte("old")))
	must(t, os.Chmod(name, 0o750))
	before, err := os.Stat(name)
	must(t, err)
	must(t, os.Link(name, filepath.Join(dir, "reader")))

	must(t, Write(name, []byte("new")))
	after, err := os.Stat(name)
	must(t, err)
	if after.Mode() != before.Mode() {
		t.Errorf("mode %v became %v", before.Mode(), after.Mode())
	}
	holds(t, name, "new")
	holds(t, filepath.Join(dir, "reader"), "old") // the old file was never written to
	if files, _ := os.ReadDir(dir); len(files) != 2 {
		t.Errorf("left %v", files)
	}
}

func TestWriteFollowsLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("symbolic links need a privilege")
	}
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	must(t, Write(target, []byte("old")))
	must(t, os.Symlink(target, link))
	must(t, Write(link, []byte("new")))
	holds(t, target, "new")
}

func TestWriteRefuses(t *testing.T) {
	dir := t.TempDir()
	locked := filepath.Join(dir, "locked")
	must(t, os.WriteFile(locked, []byte("old"), 0o444))
	for name, cause := range map[string]string{locked: "read-only", dir: "not a regular file", filepath.Join(dir, "no", "file"): ""} {
		if err := Write(name, nil); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+name+": ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("Write(%s) = %v, want %q", name, err, cause)
		}
	}
	holds(t, locked, "old")
}

func holds(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLeftoversAreRemoved(t *testing.T) {
	dir := t.TempDir()
	stays := map[string]bool{tempPrefix + strings.Repeat("A", 26): false, tempPrefix + strings.Repeat("B", 26): true, tempPrefix + "baseline": true}
	for name := range stays {
		made := time.Now().Add(-time.Hour)
		if strings.HasSuffix(name, "B") { // another run is writing it
			made = time.Now()
		}
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, nil, 0o666), os.Chtimes(path, made, made)); err != nil {
			t.Fatal(err)
		}
	}
	if err := Write(filepath.Join(dir, "new"), nil); err != nil {
		t.Fatal(err)
	}
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s: got %v, want it kept: %t", name, err, want)
		}
	}
}
