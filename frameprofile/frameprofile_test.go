package frameprofile

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

var kept *[64]byte

// allocate does so further down than the 32 calls that runtime.MemProfile shows.
//
//go:noinline
func allocate(depth int) {
	if depth == 0 {
		kept = new([64]byte)
	} else {
		allocate(depth - 1)
	}
}

// check fails unless a profile knows its frames, and has some objects from allocate under the test.
func check(t *testing.T, path, frames string, objects int64) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p, err := profile.ParseData(data)
	if err != nil {
		t.Fatal(err)
	}
	var count, size int64
	for _, s := range p.Sample {
		if strings.HasSuffix(s.Location[0].Line[0].Function.Name, ".allocate") && len(s.Location) > 50 {
			count, size = count+s.Value[0], size+s.Value[1]
		}
	}
	if count != objects || size != 64*objects || p.Period != 1 || !strings.HasPrefix(p.Comments[0], "zeroalloc frames="+frames+" ") {
		t.Errorf("%d objects, %d B, period %d, comments %q; want %d objects in %s frames", count, size, p.Period, p.Comments, objects, frames)
	}
}

func TestRecordHasOnlyItsOwnFrames(t *testing.T) {
	path, rate := filepath.Join(t.TempDir(), "frames.pprof"), runtime.MemProfileRate
	for warmUp := range 3 { // the same stacks, again and again
		calls := 0
		if err := Record(path, warmUp, 20, func() { calls++; allocate(50) }); err != nil {
			t.Fatal(err)
		}
		if check(t, path, "20", 20); calls != warmUp+20 || runtime.MemProfileRate != rate {
			t.Errorf("%d calls after a warm-up of %d, and the rate is %d", calls, warmUp, runtime.MemProfileRate)
		}
	}
}

func TestGameGoesOnAfterTheRecording(t *testing.T) {
	path := filepath.Join(t.TempDir(), "frames.pprof")
	r := Start(path, 5, 10)
	for frame := range 30 {
		if r.Frame(); r.Done() != (frame >= 15) || r.Err() != nil {
			t.Fatalf("in frame %d, Done is %v and Err %v", frame, r.Done(), r.Err())
		}
		allocate(50)
	}
	check(t, path, "10", 10)
}

func TestOff(t *testing.T) {
	r := Start("", 1, 1)
	if allocs := testing.AllocsPerRun(10, r.Frame); allocs > 0 || r.Done() || r.Err() != nil {
		t.Errorf("%v allocations, Done %v, Err %v", allocs, r.Done(), r.Err())
	}
}

func TestFailuresComeBeforeTheFrames(t *testing.T) {
	dir, frame := t.TempDir(), func() { t.Fatal("a frame ran") }
	for _, err := range []error{
		Record(filepath.Join(dir, "missing", "frames.pprof"), 0, 1, frame),
		Record(filepath.Join(dir, "frames.pprof"), 0, 0, frame),
		Record(filepath.Join(dir, "frames.pprof"), -1, 1, frame),
		Record("", 0, 1, frame),
		Record(dir, 0, 1, frame),
	} {
		if err == nil {
			t.Error("no error")
		}
	}
}

func TestPanicKeepsTheOldProfile(t *testing.T) {
	path, rate := filepath.Join(t.TempDir(), "frames.pprof"), runtime.MemProfileRate
	if err := Record(path, 0, 3, func() { allocate(50) }); err != nil {
		t.Fatal(err)
	}
	defer func() {
		files, _ := os.ReadDir(filepath.Dir(path))
		if check(t, path, "3", 3); recover() == nil || len(files) != 1 || runtime.MemProfileRate != rate {
			t.Errorf("it left %v, and the rate at %d", files, runtime.MemProfileRate)
		}
	}()
	Record(path, 0, 1, func() { panic("in the last frame") })
}

func FuzzSubtract(f *testing.F) {
	values := field{tag: sampleValue, bytes: []byte{2, 64, 1, 32}}
	f.Add(message{
		{tag: profileSample, bytes: message{{tag: sampleLocation, number: 1}, values}.encode()},
		{tag: profileLocation, bytes: message{{tag: locationID, number: 1}, {tag: locationAddress, number: 4096}}.encode()},
		{tag: profileString, bytes: []byte{}},
	}.encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		difference, err := subtract(data, data, "the comment")
		if err != nil {
			return
		}
		if _, samples, err := parseProfile(difference); err != nil || len(samples) > 0 || !bytes.HasSuffix(difference, []byte("the comment")) {
			t.Errorf("a profile less itself has %d samples, and the error %v", len(samples), err)
		}
	})
}
