package buildgraph

import (
	"strings"
	"testing"
)

func TestToolchainCheck(t *testing.T) {
	for _, c := range []struct{ version, builtWith, arch, goflags, flag, want string }{
		{"go1.26.0", "go1.26.8", "amd64", "", "", ""},
		{"go1.26.9", "go1.26.8", "arm64", "", "", ""},
		{"go1.26.8", "go1.27.3", "386", "", "-tags=overlay", ""},
		{"go1.27rc1", "go1.27.3 X:arenas", "wasm", "-overlay=", "", ""},
		{"go1.26.8-X:nodwarf5", "go1.26.8", "amd64", "", "", ""},
		{"devel go1.27-abcdef Mon Jan 2", "go1.27.3", "amd64", "", "", ""},
		{"go1.27-devel_abcdef Mon Jan 2", "go1.27.3", "amd64", "", "", ""},
		{"go1.25.5", "go1.26.8", "amd64", "", "", "go1.25.5 is not supported"},
		{"unknown", "go1.26.8", "amd64", "", "", "unknown is not supported"},
		{"go1.28rc1", "go1.28rc1", "amd64", "", "", "which is tested with"},
		{"go1.28rc1", "go1.27.3", "amd64", "", "", "install it again with go1.28rc1"},
		{"go1.27.3", "go1.26.8", "amd64", "", "", "install it again with go1.27.3"},
		{"go1.26.8", "go1.26.8", "riscv64", "", "", "linux/riscv64 is not supported"},
		{"go1.26.8", "go1.26.8", "amd64", "-mod=mod -overlay=o.json", "", "-overlay=o.json is not supported"},
		{"go1.26.8", "go1.26.8", "amd64", "", "--overlay=o.json", "-overlay=o.json is not supported"},
	} {
		err := Toolchain{Version: c.version, OS: "linux", Arch: c.arch, Flags: c.goflags}.check(c.builtWith, Config{Flags: []string{c.flag}})
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
