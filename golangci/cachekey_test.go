package golangci

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCacheKeyFollowsTheBuild(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, text string) {
		t.Helper()
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", "module m\n\ngo 1.26\n\nrequire lib v1.0.0\n\nreplace lib => ./.lib\n")
	write("m.go", "package m\n\nimport _ \"lib\"\n")
	write(".lib/go.mod", "module lib\n")
	write(".lib/lib.go", "package lib\n")
	t.Setenv("GOOS", "linux")
	t.Setenv("GOARCH", "amd64")
	t.Setenv("GOAMD64", "v1")

	last := cacheKeyAnalyzer().Name
	write("README", "no source")
	if name := cacheKeyAnalyzer().Name; name != last {
		t.Fatalf("the name went from %s to %s for one build, so nothing would be cached", last, name)
	}
	changed := func(what string) {
		t.Helper()
		name := cacheKeyAnalyzer().Name
		if name == last {
			t.Errorf("the name ignores %s", what)
		}
		last = name
	}
	for _, setting := range [][2]string{{"GOAMD64", "v3"}, {"GOARCH", "arm64"}, {"GOOS", "windows"}, {"GOFLAGS", "-gcflags=-N"}} {
		t.Setenv(setting[0], setting[1])
		changed(setting[0])
	}
	for _, file := range []string{"sub/a.s", "sub/a.h", "default.pgo", ".lib/a.s"} {
		write(file, "")
		changed(file)
	}
}
