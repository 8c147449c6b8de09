// Package frameprofile records every allocation of some frames of a running game, for zeroalloc-lint -profile.
//
// It takes two lines:
//
//	var recorder = frameprofile.Start(os.Getenv("FRAME_PROFILE"), 300, 600)
//
//	//hot:frame
//	func (g *Game) Update() error {
//		recorder.Frame()
//		...
//
// With FRAME_PROFILE=frames.pprof the game warms up for 300 frames, records the next 600, and writes a heap profile
// that knows their number. Without it the recorder is off. Either way a marked function that calls Frame is proved.
//
// A recording sets [runtime.MemProfileRate], and puts it back at the end. So make only one at a time, and take no
// other heap profile in that run.
package frameprofile

import (
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
)

// A Recorder counts frames. The nil Recorder is off. Its methods may be called from any goroutine.
type Recorder struct {
	warmUp, frames int64
	started        atomic.Int64 // frames
	stop, done     chan struct{}
	err            error
}

// Start returns a Recorder that lets warmUp frames pass, records the next frames, and writes their profile to path.
// It says on standard error when that is done, or why it cannot be. If path is "", it returns nil.
func Start(path string, warmUp, frames int) *Recorder {
	if path == "" {
		return nil
	}
	return start(path, warmUp, frames, func(err error) {
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
		} else {
			fmt.Fprintf(os.Stderr, "frameprofile: wrote %d frames to %s\n", frames, path)
		}
	})
}

// Record calls frame warmUp times and then frames times more, and writes the profile of those last calls to path.
func Record(path string, warmUp, frames int, frame func()) error {
	r := start(path, warmUp, frames, func(error) {})
	defer r.finish() // if a frame panics
	for r.Frame(); !r.Done(); r.Frame() {
		frame()
	}
	return r.err
}

// start leaves the writing to a goroutine, so that nothing under Frame allocates.
func start(path string, warmUp, frames int, report func(error)) *Recorder {
	r := &Recorder{warmUp: int64(warmUp), frames: int64(frames), stop: make(chan struct{}), done: make(chan struct{})}
	rate := runtime.MemProfileRate
	end := func(err error) {
		runtime.MemProfileRate = rate
		if err != nil {
			r.err = fmt.Errorf("frameprofile: no profile in %s: %w", path, err)
		}
		report(r.err)
		close(r.done)
	}
	if warmUp < 0 || frames < 1 {
		end(fmt.Errorf("cannot record %d frames after %d", frames, warmUp))
		return r
	}
	runtime.MemProfileRate = 0
	recording, err := newRecording(path)
	if err != nil {
		end(err)
		return r
	}
	go func() {
		<-r.stop
		if r.started.Load() <= r.warmUp+r.frames {
			end(fmt.Errorf("frame %d did not return", r.started.Load()))
		} else {
			end(recording.write(frames))
		}
	}()
	return r
}

// Frame marks the start of a frame. The call after the last recorded frame waits until the profile is written.
func (r *Recorder) Frame() {
	if r == nil || r.Done() {
		return
	}
	switch r.started.Add(1) - 1 {
	case r.warmUp:
		runtime.MemProfileRate = 1
	case r.warmUp + r.frames:
		r.finish()
	}
}

func (r *Recorder) finish() {
	if !r.Done() {
		runtime.MemProfileRate = 0
		close(r.stop)
		<-r.done
	}
}

// Done reports whether the recording has ended, well or badly. A game that runs unattended may then quit.
// It is false for the nil Recorder.
func (r *Recorder) Done() bool {
	if r == nil {
		return false
	}
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// Err returns why a recording that is Done has no profile, or nil.
func (r *Recorder) Err() error {
	if !r.Done() {
		return nil
	}
	return r.err
}
