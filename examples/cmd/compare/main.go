// Compare plays the scenes of each example in both versions, and prints what they cost.
//
//	go run ./cmd/compare [particles] [pathfinding] [flock]
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"text/tabwriter"

	"github.com/zeroalloc/zeroalloc/examples/flock"
	"github.com/zeroalloc/zeroalloc/examples/internal/measure"
	"github.com/zeroalloc/zeroalloc/examples/particles"
	"github.com/zeroalloc/zeroalloc/examples/pathfinding"
)

const minute = 3600 // frames

func main() {
	if err := compare(os.Stdout, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

func compare(w io.Writer, names []string) error {
	examples := map[string]func(io.Writer) error{
		"particles":   compareParticles,
		"pathfinding": comparePathfinding,
		"flock":       compareFlock,
	}
	if len(names) == 0 {
		names = []string{"particles", "pathfinding", "flock"}
	}
	for _, name := range names {
		if examples[name] == nil {
			return fmt.Errorf("no example %q: choose from particles, pathfinding and flock", name)
		}
	}
	// With one thread, the collector's work cannot hide on an idle core or be padded by spinning there.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, name := range names {
		if err := examples[name](w); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintln(w)
	}
	return nil
}

func compareParticles(w io.Writer) error {
	type display interface {
		Update()
		Live() []*particles.Particle
		Created() (objects, slices int)
	}
	t := newTable(w, "particles", "objects\tslices\tsurvivors\t")
	play := func(scene, version string, frames int, d display) {
		cost := measure.Frames(frames, d.Update)
		objects, slices := d.Created()
		t.add(scene, version, frames, cost, particles.Checksum(d.Live()), objects, slices, len(d.Live()))
	}
	heavy, light := particles.Heavy(), particles.Light()
	play("heavy", "heap", minute, particles.NewHeap(heavy))
	play("heavy", "pooled", minute, particles.NewPooled(heavy, heavy.MostAlive()))
	play("light", "heap", 600, particles.NewHeap(light))
	play("light", "pooled", 600, particles.NewPooled(light, light.MostAlive()))
	return t.finish()
}

func comparePathfinding(w io.Writer) error {
	t := newTable(w, "pathfinding", "")
	heap, zero := pathfinding.NewHeap(42), pathfinding.NewArena(42)
	cost := measure.Frames(minute, heap.Update)
	t.add("crowd", "heap", minute, cost, heap.Checksum())
	cost = measure.Frames(minute, zero.Update)
	t.add("crowd", "arena", minute, cost, zero.Checksum())
	if err := t.finish(); err != nil {
		return err
	}
	fmt.Fprintln(w)
	return zero.WriteSizing(w)
}

func compareFlock(w io.Writer) error {
	t := newTable(w, "flock", "birds\tperches\tlandings\tsaturated\t")
	play := func(scene flock.Scene, version string, f flock.Flock) {
		show := flock.NewShow(scene, f)
		cost := measure.Frames(minute, show.Update)
		t.add(scene.Name, version, minute, cost, show.Checksum(),
			scene.Birds, scene.Perches, show.Events[flock.Landed], f.Saturated())
	}
	for _, scene := range flock.Scenes() {
		play(scene, "heap", flock.NewHeap(scene))
		play(scene, "fixed", flock.NewFixed(scene))
		parallel := flock.NewParallel(scene, 4)
		play(scene, "4 workers", parallel)
		parallel.Close()
	}
	return t.finish()
}

// A table has a row for each version of each scene, and checks that the versions agree.
type table struct {
	out       *tabwriter.Writer
	checksums map[string]uint64 // by scene
	err       error
}

func newTable(w io.Writer, example, ownColumns string) *table {
	t := &table{out: tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), checksums: map[string]uint64{}}
	fmt.Fprintf(t.out, "%s\tversion\tframes\t%sallocations\tB/frame\t%s µs/frame\tchecksum\n", example, ownColumns, measure.Clock)
	return t
}

func (t *table) add(scene, version string, frames int, cost measure.Cost, checksum uint64, own ...int) {
	fmt.Fprintf(t.out, "%s\t%s\t%d\t", scene, version, frames)
	for _, n := range own {
		fmt.Fprintf(t.out, "%d\t", n)
	}
	n := float64(frames)
	fmt.Fprintf(t.out, "%d\t%.0f\t%.2f\t%016x\n", cost.Allocations, float64(cost.Bytes)/n, cost.Time.Seconds()*1e6/n, checksum)

	if other, ok := t.checksums[scene]; ok && other != checksum {
		t.err = fmt.Errorf("the versions of %q have different checksums", scene)
	}
	t.checksums[scene] = checksum
}

func (t *table) finish() error { return errors.Join(t.out.Flush(), t.err) }
