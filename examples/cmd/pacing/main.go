// Pacing plays one game on the heap and with no allocation, natively and as wasm under Node.
// It prints a table of frame times, and draws them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
)

type options struct {
	frames, levelMiB int
	wasm             bool
	graph            string
}

func main() {
	var opts options
	flag.IntVar(&opts.frames, "frames", 3600, "how many frames to time")
	flag.IntVar(&opts.levelMiB, "live", 16, "`MiB` of level data to keep on the heap")
	flag.BoolVar(&opts.wasm, "wasm", true, "run as wasm too, which needs Node")
	flag.StringVar(&opts.graph, "o", "pacing.png", "the graph's `file`: .png, .svg or .pdf")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := opts.check(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "pacing:", err)
		os.Exit(2)
	}
	if err := run(ctx, opts, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "pacing:", err)
		os.Exit(1)
	}
}

// check finds bad options now, and not after minutes of measuring.
func (o options) check(args []string) error {
	const mostFrames, mostMiB = 1_000_000, 1024 // wasm has 4 GiB in all
	switch {
	case len(args) > 0:
		return fmt.Errorf("unexpected argument %q", args[0])
	case o.frames < 1 || o.frames > mostFrames:
		return fmt.Errorf("-frames must be from 1 to %d", mostFrames)
	case o.levelMiB < 0 || o.levelMiB > mostMiB:
		return fmt.Errorf("-live must be from 0 to %d", mostMiB)
	case !slices.Contains([]string{".png", ".svg", ".pdf"}, filepath.Ext(o.graph)):
		return errors.New("-o must end in .png, .svg or .pdf")
	}
	if info, err := os.Stat(filepath.Dir(o.graph)); err != nil || !info.IsDir() {
		return fmt.Errorf("-o: there is no folder %s", filepath.Dir(o.graph))
	}
	if _, err := exec.LookPath("node"); o.wasm && err != nil {
		return errors.New("node is not on PATH: install Node.js 20 or later, or pass -wasm=false")
	}
	return nil
}

func run(ctx context.Context, opts options, out, progress io.Writer) error {
	comparisons, err := compareAll(ctx, opts, progress)
	if err != nil {
		return err
	}
	if err := writeTable(out, comparisons); err != nil {
		return err
	}
	if err := writeGraph(opts.graph, comparisons); err != nil {
		return err
	}
	fmt.Fprintln(progress, "wrote", opts.graph)
	return nil
}
