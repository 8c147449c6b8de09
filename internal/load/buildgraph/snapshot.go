package buildgraph

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ErrChanged says that the source on disk is not, or may not be, what was compiled.
var ErrChanged = errors.New("changed while it was being checked")

// attempts bounds how often work starts again because a file was saved.
const attempts = 3

// WithBuilds loads the builds and returns what check makes of them. If a file is saved meanwhile it does
// both again, and after a few times returns ErrChanged.
func WithBuilds[T any](ctx context.Context, c Config, check func([]*Build) (T, error)) (T, error) {
	var none T
	for attempt := 1; ; attempt++ {
		builds, err := Load(ctx, c)
		if err != nil {
			return none, err
		}
		var result T
		var changed error
		func() {
			defer func() {
				if changed = builds[0].Snapshot.Verify(); changed != nil {
					_ = recover() // an analysis need not survive source that disagrees with the machine code
				}
			}()
			result, err = check(builds)
		}()
		if changed == nil {
			return result, err
		} else if attempt == attempts {
			return none, changed
		}
	}
}

// A Snapshot is the state of the source that was compiled, for all packages outside GOROOT and the module cache.
type Snapshot struct {
	dirs   []string
	listed []string // files that must be there; a go.mod sets the language version
	tests  bool
	since  time.Time // the start of the listing
	files  map[string]fileState
}

type fileState struct {
	changed int64             // in nanoseconds; 0 for a file that is missing
	recent  bool              // by its time alone, it may have changed since the listing started
	content [sha256.Size]byte // only if recent: a second write in one tick of the clock leaves the time as it is
}

func takeSnapshot(all []*listed, toolchain Toolchain, tests bool, since time.Time) *Snapshot {
	s := &Snapshot{tests: tests, since: since}
	for _, p := range all {
		if p.Standard && p.DepOnly || toolchain.inModuleCache(p.Dir) {
			continue
		}
		s.dirs = append(s.dirs, p.Dir)
		if !isTestMain(p) {
			s.listed = append(s.listed, p.inDir(p.GoFiles, p.CgoFiles, p.SFiles)...)
		}
		if p.Module != nil && p.Module.Main {
			s.listed = append(s.listed, p.Module.GoMod)
		}
	}
	slices.Sort(s.dirs)
	s.dirs = slices.Compact(s.dirs)
	s.files = s.read()
	return s
}

// Verify returns ErrChanged, with a file's name, if a source file was written, added or removed after
// the go command read it. It costs a stat for each file.
func (s *Snapshot) Verify() error {
	now := s.read()
	for _, files := range []map[string]fileState{s.files, now} {
		for path := range files {
			if now[path] != s.files[path] {
				return changedError(path)
			}
		}
	}
	return nil
}

// Covers reports whether the snapshot holds the files of a package's directory. Other files never change.
func (s *Snapshot) Covers(dir string) bool {
	_, ok := slices.BinarySearch(s.dirs, dir)
	return ok
}

// verifyListing returns ErrChanged if a file may have changed while the go command ran. One that is as it was
// in an earlier snapshot, which may be nil, has not, even if the clock of its file system is coarse or fast.
func (s *Snapshot) verifyListing(earlier *Snapshot) error {
	for path, now := range s.files {
		if now.recent && (earlier == nil || earlier.files[path] != now) {
			return changedError(path)
		}
	}
	return nil
}

func changedError(path string) error {
	return fmt.Errorf("%s %w", path, ErrChanged)
}

func (s *Snapshot) read() map[string]fileState {
	files := map[string]fileState{}
	for _, dir := range s.dirs {
		entries, _ := os.ReadDir(dir) // if it is gone, so are its listed files
		for _, entry := range entries {
			if name := entry.Name(); IsOtherSource(name) || isGoSource(name) && (s.tests || !strings.HasSuffix(name, "_test.go")) {
				path := filepath.Join(dir, name)
				files[path] = s.stateOf(path)
			}
		}
	}
	for _, path := range s.listed {
		if _, ok := files[path]; !ok {
			files[path] = s.stateOf(path)
		}
	}
	return files
}

func (s *Snapshot) stateOf(path string) fileState {
	changed, err := changeTime(path)
	if err != nil {
		return fileState{recent: true}
	}
	// A fine clock lags by a few milliseconds, which the go command takes to start. A coarse one lags by seconds.
	latest := changed
	if changed.Nanosecond() == 0 {
		latest = changed.Add(2 * time.Second)
	}
	state := fileState{changed: changed.UnixNano(), recent: !latest.Before(s.since)}
	if state.recent {
		data, _ := os.ReadFile(path) // the go command reports a file that it needs and cannot read
		state.content = sha256.Sum256(data)
	}
	return state
}

func isGoSource(name string) bool { return filepath.Ext(name) == ".go" && !isHidden(name) }

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

// IsOtherSource reports whether a file with this name is not Go, yet goes into compiled code.
func IsOtherSource(name string) bool {
	switch filepath.Ext(name) {
	case ".s", ".S", ".sx", ".h", ".hh", ".hpp", ".hxx", ".c", ".cc", ".cpp", ".cxx", ".m", ".syso", ".pgo":
		return !isHidden(name)
	}
	return false
}
