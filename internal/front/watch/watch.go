// Package watch runs a check again whenever its input files change, and cancels one that a change has overtaken.
package watch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quietTime is how long files must rest before a check starts. One save is several events, and a checkout many.
const quietTime = 30 * time.Millisecond

// idleTime is how long after a check its garbage is given back to the system, for the process lives all day.
const idleTime = 5 * time.Second

// A Watcher knows which files have changed since a check last started. It is safe for concurrent use.
type Watcher struct {
	events *fsnotify.Watcher
	wake   chan struct{}

	mu       sync.Mutex
	files    map[string]bool // that count whatever their names are
	dirs     map[string]bool // of the trees
	versions map[string]version
	changed  map[string]bool
	cancel   context.CancelFunc // of the check that is running, or nil
}

// A version tells one save of a file from another. The time alone may be coarse, and the text alone
// would miss that a check has seen the file half written.
type version struct {
	modified int64
	digest   [sha256.Size]byte
}

// New returns a Watcher that watches nothing yet. Run must be called, and closes it.
func New() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	return &Watcher{
		events: events, wake: make(chan struct{}, 1),
		files: map[string]bool{}, dirs: map[string]bool{}, versions: map[string]version{}, changed: map[string]bool{},
	}, nil
}

// Add watches more inputs. Those that do not exist are no error.
func (w *Watcher) Add(in Inputs) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, file := range in.Files {
		w.files[file] = true
		err = errors.Join(err, w.addDir(filepath.Dir(file))) // a save often replaces the file
	}
	for _, tree := range in.Trees {
		_, failure := w.addTree(tree)
		err = errors.Join(err, failure)
	}
	return err
}

func (w *Watcher) addDir(dir string) error {
	if err := w.events.Add(dir); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("cannot watch %s, perhaps for the system's limit on watches or open files: %w", dir, err)
	}
	return nil
}

// addTree watches the directories at and under root that are not watched yet, and returns the inputs in them.
func (w *Watcher) addTree(root string) (found []string, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(root, name); {
		case err != nil: // it is gone, or the go command cannot read it either
		case !entry.IsDir():
			if w.isInput(path) {
				found = append(found, path)
			}
		case w.dirs[path] || name != "." && isSkipped(entry.Name()):
			return fs.SkipDir
		default:
			w.dirs[path] = true
			return w.addDir(path)
		}
		return nil
	})
	return found, err
}

func (w *Watcher) isInput(path string) bool {
	return w.files[path] || w.dirs[filepath.Dir(path)] && (IsSource(path) || isModuleFile(path))
}

// Changed says that files may have changed. If one has, it cancels the running check and starts another.
// So a save that is told by an editor and by the file system is checked once.
func (w *Watcher) Changed(paths ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range paths {
		var now version
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			text, _ := os.ReadFile(path) // if it cannot be read, the check will say so
			now = version{info.ModTime().UnixNano(), sha256.Sum256(text)}
		}
		if now == (version{}) || w.versions[path] != now {
			w.versions[path] = now
			w.restart(path)
		}
	}
}

// Request starts a check as if a file had changed. If one is running, the next follows it with no change.
func (w *Watcher) Request(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.cancel == nil {
		w.changed[path] = true
	}
	w.signal()
}

func (w *Watcher) restart(path string) {
	w.changed[path] = true
	if w.cancel != nil {
		w.cancel()
	}
	w.signal()
}

func (w *Watcher) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Run calls check at once and after each change, until ctx is done. Calls do not overlap. Each gets the
// files and directories that have changed since the last began. A failure to watch is passed to warn.
func (w *Watcher) Run(ctx context.Context, check func(ctx context.Context, changed []string), warn func(error)) {
	var listening sync.WaitGroup
	listening.Go(func() { w.listen(warn) })
	defer listening.Wait()
	defer w.events.Close()
	for ctx.Err() == nil {
		checkCtx, changed := w.begin(ctx)
		check(checkCtx, changed)
		w.end()
		release := time.AfterFunc(idleTime, debug.FreeOSMemory)
		select {
		case <-w.wake:
		case <-ctx.Done():
		}
		release.Stop()
	}
}

func (w *Watcher) begin(ctx context.Context) (context.Context, []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	select {
	case <-w.wake:
	default:
	}
	changed := slices.Sorted(maps.Keys(w.changed))
	clear(w.changed)
	ctx, w.cancel = context.WithCancel(ctx)
	return ctx, changed
}

func (w *Watcher) end() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.cancel()
	w.cancel = nil
}

func (w *Watcher) listen(warn func(error)) {
	touched := map[string]bool{}
	var quiet <-chan time.Time
	for {
		var paths []string
		var err error
		select {
		case event, ok := <-w.events.Events:
			if !ok {
				return
			}
			paths, err = w.affected(event)
		case err = <-w.events.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				paths, err = w.rescan()
			}
		case <-quiet:
			w.Changed(slices.Collect(maps.Keys(touched))...)
			clear(touched)
		}
		if err != nil {
			warn(err)
		}
		for _, path := range paths {
			touched[path], quiet = true, time.After(quietTime)
		}
	}
}

// affected returns the inputs that an event bears on, and follows directories as they come and go.
func (w *Watcher) affected(event fsnotify.Event) ([]string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	path := event.Name
	if event.Has(fsnotify.Remove|fsnotify.Rename) && w.dirs[path] {
		for dir := range w.dirs {
			if Within(path, dir) {
				delete(w.dirs, dir)
				_ = w.events.Remove(dir) // the watch of a deleted directory is gone already
			}
		}
		maps.DeleteFunc(w.versions, func(file string, _ version) bool { return Within(path, file) })
		return []string{path}, nil
	}
	if event.Has(fsnotify.Create) && w.dirs[filepath.Dir(path)] && !isSkipped(filepath.Base(path)) {
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			return w.addTree(path)
		}
	}
	if w.isInput(path) {
		return []string{path}, nil
	}
	return nil, nil
}

// rescan finds the directories again after events were lost, and returns them all.
func (w *Watcher) rescan() (dirs []string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	dirs = slices.Sorted(maps.Keys(w.dirs))
	clear(w.dirs)
	for _, dir := range dirs {
		_, failure := w.addTree(dir)
		err = errors.Join(err, failure)
	}
	return dirs, err
}
