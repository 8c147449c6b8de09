// Package lsptest plays an editor, for the tests and benchmarks of the language server. It shares no code
// with the server, so that the two cannot agree on a mistake.
package lsptest

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

// patience bounds a wait, which may include compiling the standard library.
const patience = 5 * time.Minute

// An Object is any JSON object.
type Object = map[string]any

// A Position counts lines and UTF-16 code units from 0.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// A Range ends just before End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// A Diagnostic is as the protocol has it.
type Diagnostic struct {
	Range              Range
	Severity           int
	Code, Message      string
	RelatedInformation []struct {
		Location struct{ Range Range }
		Message  string
	}
}

// A View is what the server has told the editor so far.
type View struct {
	Diagnostics  map[string][]Diagnostic // by the file's name from Dir, with slashes; none is empty
	Messages     []string
	Begun, Ended int // checks
}

// An Editor runs one server. Files are named from Dir, with slashes.
type Editor struct {
	Dir    string
	Server *exec.Cmd
	Conn   *jsonrpc2.Conn

	tb      testing.TB
	mu      sync.Mutex
	view    View
	updated chan struct{}
}

// Start starts a server in dir and initializes it, with params added to the usual ones.
func Start(tb testing.TB, server *exec.Cmd, dir string, params Object) *Editor {
	tb.Helper()
	e := &Editor{Dir: dir, Server: server, tb: tb, view: View{Diagnostics: map[string][]Diagnostic{}}, updated: make(chan struct{}, 1)}
	server.Stderr = os.Stderr
	in, err := server.StdinPipe()
	e.must(err)
	out, err := server.StdoutPipe()
	e.must(err)
	e.must(server.Start())
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{out, in}
	stream := jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{})
	e.Conn = jsonrpc2.NewConn(context.Background(), stream, jsonrpc2.HandlerWithError(e.handle).SuppressErrClosed())
	tb.Cleanup(e.Quit)
	all := Object{"rootUri": e.URI("."), "capabilities": Object{
		"window":    Object{"workDoneProgress": true},
		"workspace": Object{"workspaceEdit": Object{"documentChanges": true}},
	}}
	maps.Copy(all, params)
	e.Call("initialize", all, nil)
	e.Notify("initialized", Object{})
	return e
}

// Quit ends the server, which must exit with status 0.
func (e *Editor) Quit() {
	if e.Server.ProcessState == nil {
		e.Call("shutdown", nil, nil)
		e.Notify("exit", nil)
		<-e.Conn.DisconnectNotify()
		e.must(e.Server.Wait())
	}
}

func (e *Editor) must(err error) {
	e.tb.Helper()
	if err != nil {
		e.tb.Fatal(err)
	}
}

func (e *Editor) handle(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
	var p struct {
		URI, Message string
		Diagnostics  []Diagnostic
		Value        struct{ Kind string }
	}
	if err := json.Unmarshal(*req.Params, &p); err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case req.Method == "textDocument/publishDiagnostics":
		u, err := url.Parse(p.URI)
		if err != nil {
			return nil, err
		}
		name := strings.TrimPrefix(u.Path, e.uriPath(".")+"/")
		if e.view.Diagnostics[name] = p.Diagnostics; len(p.Diagnostics) == 0 {
			delete(e.view.Diagnostics, name)
		}
	case req.Method == "window/showMessage":
		e.view.Messages = append(e.view.Messages, p.Message)
	case p.Value.Kind == "begin":
		e.view.Begun++
	case p.Value.Kind == "end":
		e.view.Ended++
	}
	select {
	case e.updated <- struct{}{}:
	default:
	}
	return nil, nil
}

func (e *Editor) uriPath(name string) string {
	return "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(e.Dir, name)), "/")
}

// URI returns that of a file.
func (e *Editor) URI(name string) string {
	return (&url.URL{Scheme: "file", Path: e.uriPath(name)}).String()
}

// Call sends a request, which must succeed.
func (e *Editor) Call(method string, params, result any) {
	e.tb.Helper()
	e.must(e.Conn.Call(context.Background(), method, params, result))
}

// Ask sends a request about a range of a file, or about its start.
func (e *Editor) Ask(method, name string, at Range, result any) {
	e.tb.Helper()
	e.Call("textDocument/"+method, Object{"textDocument": Object{"uri": e.URI(name)}, "position": at.Start, "range": at}, result)
}

// Notify sends a notification.
func (e *Editor) Notify(method string, params any) {
	e.tb.Helper()
	e.must(e.Conn.Notify(context.Background(), method, params))
}

// Open opens a file as version 1, and returns its text. As editors do, it drops a byte order mark.
func (e *Editor) Open(name string) string {
	raw, err := os.ReadFile(filepath.Join(e.Dir, name))
	e.must(err)
	text := strings.TrimPrefix(string(raw), "\uFEFF")
	e.Notify("textDocument/didOpen", Object{"textDocument": Object{"uri": e.URI(name), "languageId": "go", "version": 1, "text": text}})
	return text
}

// Type replaces the text of an open file, and does not save it.
func (e *Editor) Type(name string, version int, text string) {
	e.Notify("textDocument/didChange", Object{"textDocument": Object{"uri": e.URI(name), "version": version}, "contentChanges": []Object{{"text": text}}})
}

// Write writes a file without telling the server, as another program would.
func (e *Editor) Write(name, text string) {
	path := filepath.Join(e.Dir, name)
	e.must(os.MkdirAll(filepath.Dir(path), 0o777))
	e.must(os.WriteFile(path, []byte(text), 0o666))
}

// Save writes a file and tells the server.
func (e *Editor) Save(name, text string) {
	e.Write(name, text)
	e.Notify("textDocument/didSave", Object{"textDocument": Object{"uri": e.URI(name)}})
}

// View returns a copy of the present view.
func (e *Editor) View() View {
	e.mu.Lock()
	defer e.mu.Unlock()
	v := e.view
	v.Diagnostics, v.Messages = maps.Clone(v.Diagnostics), slices.Clone(v.Messages)
	return v
}

// Await returns the first view that is as wanted.
func (e *Editor) Await(what string, wanted func(View) bool) View {
	e.tb.Helper()
	timeout := time.After(patience)
	for {
		if v := e.View(); wanted(v) {
			return v
		}
		select {
		case <-e.updated:
		case <-e.Conn.DisconnectNotify():
			e.tb.Fatalf("the server ended before %s", what)
		case <-timeout:
			e.tb.Fatalf("waited in vain for %s; the editor has %+v", what, e.View())
		}
	}
}

// Settle is Await for a view in which a check has run, and none is running.
func (e *Editor) Settle(what string, wanted func(View) bool) View {
	e.tb.Helper()
	return e.Await(what, func(v View) bool { return v.Ended > 0 && v.Ended == v.Begun && wanted(v) })
}
