package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/front/watch"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
	"github.com/zeroalloc/zeroalloc/internal/load/modules"
)

// A workspace is the state of the goroutine that checks.
type workspace struct {
	*server
	conn      *jsonrpc2.Conn
	selfCheck checker.SelfCheck

	units          map[string]*unit // by directory
	found          bool             // the units are those of the folders and module files as they are now
	published      map[string][]diagnostic
	shown          map[string]bool // the failures that stand, and have had their message
	isProfileUnfit bool            // and the editor has been told
	checks         int
}

// A unit is what one run of the checker looks at: a module, or the modules of a go.work.
type unit struct {
	folder  string
	config  buildgraph.Config
	inputs  watch.Inputs
	checker checker.Checker
	report  *report

	broken      error // why the modules of its folder cannot be found
	stale       bool  // an input has changed since the report
	unexplained bool  // the report does not say yet why values escape
}

func newWorkspace(s *server, conn *jsonrpc2.Conn) *workspace {
	w := &workspace{server: s, conn: conn}
	w.selfCheck.Note = func(note string) { w.show(severityInformation, note) }
	return w
}

// check brings the reports up to date. What it leaves undone when ctx is cancelled, the next call does.
func (w *workspace) check(ctx context.Context, changed []string) {
	w.found = w.found && !slices.ContainsFunc(changed, w.mayChangeUnits)
	for _, u := range w.units {
		u.stale = u.stale || slices.ContainsFunc(changed, u.inputs.Holds)
	}
	if w.found && !slices.ContainsFunc(w.inOrder(nil), func(u *unit) bool { return u.stale || u.unexplained }) {
		w.publish(ctx)
		return
	}
	progress := w.beginProgress()
	defer progress.end()
	if !w.found {
		w.findUnits(ctx)
	}
	for _, u := range w.inOrder(changed) {
		if u.stale && ctx.Err() == nil {
			progress.report("checking " + filepath.Base(u.config.Dir))
			w.checkUnit(ctx, u)
			w.publish(ctx)
		}
	}
	for _, u := range w.inOrder(changed) {
		if u.unexplained && ctx.Err() == nil {
			progress.report("asking the compiler why values escape")
			w.explain(ctx, u)
		}
	}
	w.publish(ctx)
}

// mayChangeUnits reports whether a path is anything but a source file of a package that was checked.
func (w *workspace) mayChangeUnits(path string) bool {
	if _, err := os.Stat(path); err == nil && watch.IsSource(path) {
		for _, u := range w.units {
			if u.broken == nil && u.report.paths.Own[filepath.Dir(path)] {
				return false
			}
		}
	}
	return true
}

// inOrder returns the units, first those that are nearest above a changed file.
func (w *workspace) inOrder(changed []string) (units []*unit) {
	for _, dir := range slices.Sorted(maps.Keys(w.units)) {
		if slices.ContainsFunc(changed, func(path string) bool { return watch.Within(dir, path) }) {
			units = slices.Insert(units, 0, w.units[dir])
		} else {
			units = append(units, w.units[dir])
		}
	}
	return units
}

func (w *workspace) findUnits(ctx context.Context) {
	w.mu.Lock()
	folders := slices.Compact(slices.Sorted(slices.Values(w.folders)))
	w.mu.Unlock()
	units := map[string]*unit{}
	for _, folder := range folders {
		w.watch(watch.Inputs{Trees: []string{folder}})
		configs, err := w.configs(ctx, folder)
		if err != nil { // the folder's units stay, so that their findings do
			for _, u := range w.units {
				if u.folder == folder {
					configs = append(configs, u.config)
				}
			}
			if len(configs) == 0 {
				configs = []buildgraph.Config{{Dir: folder}}
			}
		}
		for _, config := range configs {
			inputs := watch.InputsOf(ctx, config)
			if ctx.Err() != nil {
				return
			}
			inputs.AddFiles(folder, w.settings.Baseline, w.settings.Profile)
			w.watch(inputs)
			u := w.units[config.Dir]
			if u == nil {
				u = &unit{report: new(report), stale: true}
			}
			u.stale = u.stale || u.broken != nil || err != nil || u.folder != folder ||
				!slices.Equal(u.config.Patterns, config.Patterns) || !slices.Equal(u.inputs.Files, inputs.Files)
			u.folder, u.config, u.inputs, u.broken = folder, config, inputs, err
			units[config.Dir] = u
		}
	}
	if ctx.Err() == nil {
		w.units, w.found = units, true
	}
}

func (w *workspace) watch(in watch.Inputs) {
	if err := w.watcher.Add(in); err != nil {
		w.show(severityWarning, fmt.Sprintf("%v; changes there are seen only when the editor saves them", err))
	}
}

// configs returns the builds of a folder: the patterns if there are any, and otherwise all its packages.
func (w *workspace) configs(ctx context.Context, folder string) ([]buildgraph.Config, error) {
	config := w.settings.Config
	config.Dir = folder
	if module := watch.ModuleOf(folder); len(config.Patterns) == 0 && module != "" && module != folder {
		config.Patterns = []string{"./..."}
	}
	if len(config.Patterns) > 0 {
		return []buildgraph.Config{config}, nil
	}
	return modules.Under(ctx, config)
}

func (w *workspace) checkUnit(ctx context.Context, u *unit) {
	r, err := w.run(ctx, u)
	switch {
	case ctx.Err() != nil:
		return
	case err != nil:
		u.report, u.unexplained = u.report.outdated(u.config.Dir, err), false
	default:
		isFirst := u.report.texts == nil
		u.report, u.unexplained = r, true
		if isFirst { // beside a first check, the wait for the compiler's log is short
			w.explain(ctx, u)
		}
	}
	u.stale = false
}

func (w *workspace) run(ctx context.Context, u *unit) (r *report, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v; this is a bug in zeroalloc-lint %s: please report it", cause, w.settings.Version)
		}
	}()
	if u.broken != nil {
		return nil, u.broken
	}
	o := checker.Options{Roots: true, Hot: true, Graph: w.settings.Baseline != ""}
	if w.settings.Profile != "" {
		if o.Profile, err = heapprofile.Read(watch.Resolve(u.folder, w.settings.Profile), w.settings.Frames); err != nil {
			return nil, fmt.Errorf("the profile: %w", err)
		}
	}
	for {
		var result *checker.Result
		err = w.selfCheck.Guard(ctx, u.config, func(config buildgraph.Config) (err error) {
			o.Config = config
			result, err = u.checker.Check(ctx, o)
			return err
		})
		if err != nil {
			return nil, err
		}
		if r, err := newReport(result, u.folder, w.settings); !errors.Is(err, buildgraph.ErrChanged) {
			return r, err
		}
	}
}

// explain adds why values escape. The findings stand without it, so a failure is only logged.
func (w *workspace) explain(ctx context.Context, u *unit) {
	r, err := u.report.explained(ctx, u.config)
	if ctx.Err() != nil {
		return
	}
	if u.unexplained = false; err != nil {
		w.notify("window/logMessage", object{"type": severityWarning, "message": "cannot say why values escape: " + err.Error()})
	} else {
		u.report = r
	}
}
