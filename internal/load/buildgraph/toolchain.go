package buildgraph

import (
	"context"
	"encoding/json"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// The releases whose object files and runtime the linter knows.
const (
	oldestRelease = "go1.26"
	newestRelease = "go1.27"
)

// A Toolchain is the go command's configuration for one directory.
type Toolchain struct {
	Version     string `json:"GOVERSION"`
	Root        string `json:"GOROOT"`
	OS          string `json:"GOOS"`
	Arch        string `json:"GOARCH"`
	Flags       string `json:"GOFLAGS"`
	ModuleCache string `json:"GOMODCACHE"`
}

// FindToolchain asks the go command for its configuration, and refuses one that cannot be checked.
func FindToolchain(ctx context.Context, c Config) (Toolchain, error) {
	var t Toolchain
	out, err := c.Go(ctx, "env", "-json", "GOVERSION", "GOROOT", "GOOS", "GOARCH", "GOFLAGS", "GOMODCACHE")
	if err != nil {
		return t, err
	}
	if err := json.Unmarshal(out, &t); err != nil {
		return t, fmt.Errorf("reading the output of go env: %w", err)
	}
	return t, t.check(runtime.Version(), c)
}

func (t Toolchain) check(builtWith string, c Config) error {
	release := releaseOf(t.Version)
	switch {
	case version.Compare(release, oldestRelease) < 0:
		return fmt.Errorf("%s is not supported: use %s or %s", t.Version, oldestRelease, newestRelease)
	case version.Compare(release, releaseOf(builtWith)) > 0:
		return fmt.Errorf("%s is newer than this zeroalloc-lint, which was built with %s: %s",
			t.Version, builtWith, howToInstall(t.Version))
	case !slices.Contains([]string{"amd64", "arm64", "386", "wasm"}, t.Arch):
		return fmt.Errorf("target %s/%s is not supported: GOARCH must be amd64, arm64, 386 or wasm", t.OS, t.Arch)
	}
	if file := lastFlag(t.Flags, c.Flags, "overlay"); file != "" {
		return fmt.Errorf("-overlay=%s is not supported: the compiled code would differ from the files on disk", file)
	}
	if version.Compare(release, newestRelease) > 0 && !c.AllowUntested {
		return &UntestedError{t}
	}
	return nil
}

// howToInstall says how to build the linter with a release. pre-commit builds a hook outside the user's
// module, and so with the Go on PATH, however often it is asked to.
func howToInstall(goVersion string) string {
	if os.Getenv("PRE_COMMIT") == "" {
		return "install it again with " + goVersion
	}
	name, _, _ := strings.Cut(goVersion, " ")
	return fmt.Sprintf("run: pre-commit clean && GOTOOLCHAIN=%s pre-commit install-hooks", name)
}

// An UntestedError refuses a release that is newer than those we have tested, and has no other fault.
type UntestedError struct{ Toolchain Toolchain }

func (e *UntestedError) Error() string {
	return fmt.Sprintf("%s is newer than this zeroalloc-lint, which is tested with %s and %s",
		e.Toolchain.Version, oldestRelease, newestRelease)
}

// lastFlag returns the value that a build flag ends up with, or "".
func lastFlag(goflags string, flags []string, name string) (value string) {
	for _, flag := range slices.Concat(strings.Fields(goflags), flags) {
		if v, ok := strings.CutPrefix(strings.TrimLeft(flag, `'"-`), name+"="); ok {
			value = strings.TrimRight(v, `'"`)
		}
	}
	return value
}

func (t Toolchain) inModuleCache(dir string) bool {
	return t.ModuleCache != "" && strings.HasPrefix(dir, t.ModuleCache+string(filepath.Separator))
}

// releaseOf returns "go1.26" for "go1.26.8", "go1.26.8 X:arenas" and "devel go1.26-abcdef".
func releaseOf(goVersion string) string {
	v, _, _ := strings.Cut(strings.TrimPrefix(goVersion, "devel "), " ")
	return version.Lang(v)
}
