package buildgraph

import (
	"context"
	"encoding/json"
	"fmt"
	"go/version"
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
	return t, t.check(runtime.Version(), c.Flags)
}

func (t Toolchain) check(builtWith string, flags []string) error {
	release := releaseOf(t.Version)
	switch {
	case version.Compare(release, newestRelease) > 0:
		return fmt.Errorf("%s is newer than this zeroalloc-lint, which knows %s and %s: upgrade zeroalloc-lint",
			t.Version, oldestRelease, newestRelease)
	case version.Compare(release, oldestRelease) < 0:
		return fmt.Errorf("%s is not supported: use %s or %s", t.Version, oldestRelease, newestRelease)
	case version.Compare(release, releaseOf(builtWith)) > 0:
		return fmt.Errorf("%s is newer than this zeroalloc-lint, which was built with %s: install it again with %[1]s",
			t.Version, builtWith)
	case !slices.Contains([]string{"amd64", "arm64", "386", "wasm"}, t.Arch):
		return fmt.Errorf("target %s/%s is not supported: GOARCH must be amd64, arm64, 386 or wasm", t.OS, t.Arch)
	}
	for _, flag := range slices.Concat(strings.Fields(t.Flags), flags) {
		if name, file, _ := strings.Cut(strings.TrimLeft(flag, `'"-`), "="); name == "overlay" && file != "" {
			return fmt.Errorf("%s is not supported: the compiled code would differ from the files on disk", flag)
		}
	}
	return nil
}

// releaseOf returns "go1.26" for "go1.26.8", "go1.26.8 X:arenas" and "devel go1.26-abcdef".
func releaseOf(goVersion string) string {
	v, _, _ := strings.Cut(strings.TrimPrefix(goVersion, "devel "), " ")
	return version.Lang(v)
}
