package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/zeroalloc/zeroalloc/examples/cmd/pacing/internal/trial"
	"github.com/zeroalloc/zeroalloc/examples/internal/toolchain"
)

//go:embed host.mjs
var hostScript []byte

// A platform is one way to run the player.
type platform struct {
	name    string
	command []string
	plan    trial.Plan
}

// A comparison is the two versions on one platform.
type comparison struct {
	platform   string
	heap, zero trial.Result
}

func compareAll(ctx context.Context, opts options, progress io.Writer) ([]comparison, error) {
	dir, err := os.MkdirTemp("", "pacing")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	platforms, err := buildPlatforms(ctx, dir, opts.wasm)
	if err != nil {
		return nil, err
	}
	var comparisons []comparison
	for _, p := range platforms {
		fmt.Fprintln(progress, "timing", p.name)
		c := comparison{platform: p.name}
		if c.heap, err = p.play(ctx, opts, false); err != nil {
			return nil, err
		}
		if c.zero, err = p.play(ctx, opts, true); err != nil {
			return nil, err
		}
		if c.heap.Checksum != c.zero.Checksum {
			return nil, fmt.Errorf("%s: the two versions played different games", p.name)
		}
		comparisons = append(comparisons, c)
	}
	return comparisons, nil
}

func buildPlatforms(ctx context.Context, dir string, wasm bool) ([]platform, error) {
	const player = "cmd/pacing/internal/player"
	program := filepath.Join(dir, "player.exe") // Windows needs the suffix, and no other system minds
	if err := toolchain.Build(ctx, player, program); err != nil {
		return nil, err
	}
	platforms := []platform{
		{"native, one thread", []string{program}, trial.Plan{}},
		{"native, spare cores", []string{program}, trial.Plan{SpareCores: true}},
	}
	if !wasm {
		return platforms, nil
	}
	if err := toolchain.BuildWasm(ctx, player, dir); err != nil {
		return nil, err
	}
	host := filepath.Join(dir, "host.mjs")
	if err := os.WriteFile(host, hostScript, 0o644); err != nil {
		return nil, err
	}
	return append(platforms,
		platform{"wasm, js.FuncOf", []string{"node", host}, trial.Plan{FuncOf: true}},
		platform{"wasm, go:wasmexport", []string{"node", host}, trial.Plan{}},
	), nil
}

func (p platform) play(ctx context.Context, opts options, zeroAlloc bool) (result trial.Result, err error) {
	p.plan.Frames, p.plan.LevelMiB, p.plan.ZeroAlloc = opts.frames, opts.levelMiB, zeroAlloc
	plan, err := json.Marshal(p.plan)
	if err != nil {
		return result, err
	}
	cmd := exec.CommandContext(ctx, p.command[0], p.command[1:]...)
	cmd.Args = append(cmd.Args, string(plan))
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &result)
	}
	if err != nil {
		return result, fmt.Errorf("%s: %w\n%s", p.name, err, &stderr)
	}
	return result, nil
}
