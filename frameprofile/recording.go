package frameprofile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"time"
)

// A recording is the runtime's profile before the frames. That counts from the start of the process, and cannot be
// cleared, so it is subtracted afterwards.
type recording struct {
	path   string
	before []byte
}

func newRecording(path string) (*recording, error) {
	path, err := filepath.Abs(path) // the game may change its directory
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("that is not a regular file")
	}
	probe, err := createBeside(path) // so that nobody plays the frames for nothing
	if err != nil {
		return nil, err
	}
	if err := errors.Join(probe.Close(), os.Remove(probe.Name())); err != nil {
		return nil, err
	}
	before, err := snapshot()
	return &recording{path, before}, err
}

func createBeside(path string) (*os.File, error) {
	return os.Create(fmt.Sprintf("%s.%d.tmp", path, os.Getpid()))
}

// snapshot returns the runtime's profile, without compression. While the rate is 0, its counts are not scaled.
func snapshot() ([]byte, error) {
	runtime.GC() // the profile shows only what a finished collection has seen
	var compressed bytes.Buffer
	if err := pprof.Lookup("allocs").WriteTo(&compressed, 0); err != nil {
		return nil, err
	}
	r, err := gzip.NewReader(&compressed)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func (r *recording) write(frames int) error {
	after, err := snapshot()
	if err != nil {
		return err
	}
	// pprof keeps one of equal comments when it merges profiles, so the time makes this one unique.
	comment := fmt.Sprintf("zeroalloc frames=%d time=%d", frames, time.Now().UnixNano())
	if info, ok := debug.ReadBuildInfo(); ok {
		comment += " module=" + info.Main.Path
	}
	profile, err := subtract(after, r.before, comment)
	if err != nil {
		return err
	}
	file, err := createBeside(r.path)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	w := gzip.NewWriter(file)
	_, err = w.Write(profile)
	if err := errors.Join(err, w.Close(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), r.path)
}
