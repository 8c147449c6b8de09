package lsp

import (
	"context"
	"fmt"
	"go/token"
	"maps"
	"reflect"
	"slices"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/report/output"
)

// publish hands the reports to the goroutine that answers, and sends the editor what has changed in them.
func (w *workspace) publish(ctx context.Context) {
	w.mu.Lock()
	if ctx.Err() != nil { // under the lock, which a save holds while it cancels
		w.mu.Unlock()
		return
	}
	var reports []*report
	complete := true
	for _, u := range w.inOrder(nil) {
		reports, complete = append(reports, u.report), complete && !u.stale
	}
	isNew := !slices.Equal(reports, w.reports)
	w.reports = reports
	updates := w.updates(complete)
	var deferred []*jsonrpc2.Request
	if complete {
		deferred, w.deferred = w.deferred, nil
	}
	w.mu.Unlock()

	for _, params := range updates {
		w.notify("textDocument/publishDiagnostics", params)
	}
	for _, req := range deferred {
		w.reply(ctx, w.conn, req)
	}
	w.showFailures(reports)
	if complete {
		w.showUnfitProfile(reports)
	}
	if isNew && w.client.Workspace.CodeLens.RefreshSupport {
		w.ask("workspace/codeLens/refresh", nil)
	}
	if isNew && w.client.Workspace.InlayHint.RefreshSupport {
		w.ask("workspace/inlayHint/refresh", nil)
	}
}

// updates returns the diagnostics of each file for which they have changed. If every unit has been
// checked, it adds those that the editor awaits.
func (w *workspace) updates(complete bool) (updates []object) {
	now := w.diagnostics()
	send := map[string]bool{}
	for _, files := range []map[string][]diagnostic{now, w.published} {
		for path := range files {
			send[path] = !reflect.DeepEqual(now[path], w.published[path])
		}
	}
	if complete {
		for path := range w.awaited {
			send[path] = send[path] || len(now[path]) > 0 || w.isChecked(path)
		}
		clear(w.awaited)
	}
	for _, path := range slices.Sorted(maps.Keys(send)) {
		if send[path] {
			updates = append(updates, object{"uri": w.uri(path), "diagnostics": append([]diagnostic{}, now[path]...)})
		}
	}
	w.published = now
	return updates
}

// isChecked reports whether the lack of diagnostics in a file is not owed to a failure.
func (w *workspace) isChecked(path string) bool {
	return !slices.ContainsFunc(w.inOrder(nil), func(u *unit) bool { return u.report.failure != nil && u.inputs.Holds(path) })
}

// diagnostics returns those of all reports, by file. Units that share a package may agree on some.
func (s *server) diagnostics() map[string][]diagnostic {
	type identity struct {
		path, message string
		at            span
	}
	all, seen := map[string][]diagnostic{}, map[identity]bool{}
	add := func(path string, d diagnostic) {
		if id := (identity{path, d.Message, d.Range}); !seen[id] {
			seen[id], all[path] = true, append(all[path], d)
		}
	}
	for _, r := range s.reports {
		if at := r.failedAt; at.IsValid() {
			add(at.Filename, diagnostic{
				Range: readText(at.Filename).span(at, token.Position{}), Severity: severityError, Source: serverName, Message: r.describeFailure(),
			})
		}
		shifts := map[string]shift{}
		for i := range r.findings {
			path, d := s.diagnostic(r, i)
			if r.failure != nil {
				if _, ok := shifts[path]; !ok {
					shifts[path] = shiftBetween(r.texts[path], readText(path))
				}
				d.Range, _ = shifts[path].apply(d.Range)
			}
			add(path, d)
		}
	}
	return all
}

func (s *server) diagnostic(r *report, i int) (path string, d diagnostic) {
	f := r.findings[i]
	d = diagnostic{Severity: severityWarning, Code: f.Kind.String(), Source: serverName, Message: r.mark() + f.Message}
	if path, d.Range = r.place(f); i >= r.numFresh {
		d.Severity = severityHint
	}
	if f.Measured != nil {
		d.Message += "; measured: " + output.Figures(f.Measured)
	}
	relate := func(label string, steps []finding.Step) {
		for _, step := range steps {
			at := location{s.uri(path), d.Range}
			if r.isFile(step.Pos) {
				at = location{s.uri(step.Pos.Filename), r.span(step.Pos, token.Position{})}
			}
			d.Related = append(d.Related, related{at, label + step.Text})
		}
	}
	relate("", f.Chain)
	relate("why: ", f.Why)
	return path, d
}

func (r *report) describeFailure() string {
	if len(r.findings) == 0 {
		return fmt.Sprintf("not checked: %v", r.failure)
	}
	return fmt.Sprintf("not checked, so the findings are old: %v", r.failure)
}

// showFailures gives one message for each new failure that has no place for a diagnostic.
func (w *workspace) showFailures(reports []*report) {
	standing := map[string]bool{}
	for _, r := range reports {
		if r.failure == nil || r.failedAt.IsValid() {
			continue
		}
		cause := r.failure.Error()
		if !w.shown[cause] && !standing[cause] {
			w.show(severityError, r.describeFailure())
		}
		standing[cause] = true
	}
	w.shown = standing
}

// showUnfitProfile gives one message when the profile comes to fit no module. Most edits outdate it, and the
// findings that need no profile are still worth showing.
func (w *workspace) showUnfitProfile(reports []*report) {
	isUnfit := len(reports) > 0 && !slices.ContainsFunc(reports, func(r *report) bool { return r.unfitProfile == nil })
	if isUnfit && !w.isProfileUnfit {
		w.show(severityWarning, fmt.Sprintf("figures, and findings that rest on them, may be missing: %v", reports[0].unfitProfile))
	}
	w.isProfileUnfit = isUnfit
}

func (w *workspace) show(severity int, message string) {
	w.notify("window/showMessage", object{"type": severity, "message": serverName + ": " + message})
}

// notify ignores a failure to write: the editor has gone, and the end of our input follows.
func (w *workspace) notify(method string, params object) {
	_ = w.conn.Notify(context.Background(), method, params)
}

// ask sends a request whose answer does not matter.
func (w *workspace) ask(method string, params any) {
	_, _ = w.conn.DispatchCall(context.Background(), method, params)
}

// A progress shows the editor that a check is running. The nil progress shows nothing.
type progress struct {
	w     *workspace
	token string
}

// beginProgress does not hold up the check for the editor's answer, since that reads its messages in order.
func (w *workspace) beginProgress() *progress {
	if !w.client.Window.WorkDoneProgress {
		return nil
	}
	w.checks++
	p := &progress{w, fmt.Sprint(serverName, "-", w.checks)}
	w.ask("window/workDoneProgress/create", object{"token": p.token})
	p.send(object{"kind": "begin", "title": serverName})
	return p
}

func (p *progress) report(message string) { p.send(object{"kind": "report", "message": message}) }

func (p *progress) end() { p.send(object{"kind": "end"}) }

func (p *progress) send(value object) {
	if p != nil {
		p.w.notify("$/progress", object{"token": p.token, "value": value})
	}
}
