// Package toolchain builds the examples' programs with the go command.
package toolchain

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const module = "github.com/zeroalloc/zeroalloc/examples"

// Build compiles the main package in dir, a folder of the examples module, to the file out.
// The working directory must be within the module.
func Build(ctx context.Context, dir, out string, env ...string) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", out, module+"/"+dir)
	cmd.Env = append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s, which needs the examples folder as working directory: %w\n%s", dir, err, output)
	}
	return nil
}

// BuildWasm is like Build for WebAssembly. It writes main.wasm to the folder out,
// and beside it wasm_exec.js, the loader that matches this release of Go.
func BuildWasm(ctx context.Context, dir, out string) error {
	if err := Build(ctx, dir, filepath.Join(out, "main.wasm"), "GOOS=js", "GOARCH=wasm"); err != nil {
		return err
	}
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("go env GOROOT: %w", err)
	}
	loader, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, "wasm_exec.js"), loader, 0o644)
}
