// Package lsp is a language server that shows the checker's report in an editor. It checks the files as they
// are saved, and follows unsaved text only to place what it shows and to refuse edits.
//
// One goroutine answers the editor, from the last reports. Another checks, and alone publishes diagnostics.
package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/zeroalloc/zeroalloc/internal/front/watch"
)

const serverName = "zeroalloc"

type server struct {
	watcher *watch.Watcher
	ready   chan struct{} // closed when checks may start

	// These are set by the initialize request, and only read after it.
	settings Settings
	client   capabilities

	mu        sync.Mutex
	stage     stage
	folders   []string
	documents map[string]*document // the open ones, by path
	awaited   map[string]bool      // opened or saved, and owed diagnostics even if those have not changed
	reports   []*report
	deferred  []*jsonrpc2.Request // to answer once no file is awaited
}

// A stage is a part of the server's life.
type stage int

const (
	started stage = iota
	initialized
	running
	shutDown
)

// A document is a file as the editor has it.
type document struct {
	*text
	uri     string // as the editor spells it
	version int
}

// Serve answers an editor until it says exit, its input ends or ctx is done. It reports whether the editor
// had asked it to shut down.
func Serve(ctx context.Context, in io.Reader, out io.Writer, settings Settings) (orderly bool, err error) {
	s := &server{settings: settings, ready: make(chan struct{}), documents: map[string]*document{}, awaited: map[string]bool{}}
	if s.watcher, err = watch.New(); err != nil {
		return false, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conn := jsonrpc2.NewConn(ctx, newStream(in, out), s)
	go func() {
		<-conn.DisconnectNotify()
		cancel()
	}()
	select {
	case <-s.ready:
	case <-ctx.Done():
	}
	w := newWorkspace(s, conn)
	s.watcher.Run(ctx, w.check, func(err error) { w.show(severityWarning, err.Error()) })
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stage == shutDown, nil
}

// Handle answers a message. A request for lenses or hints waits for the check of a file just opened or saved,
// since not every editor can be told to ask again.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) {
	s.mu.Lock()
	wait := s.stage == running && len(s.awaited) > 0 && (req.Method == "textDocument/codeLens" || req.Method == "textDocument/inlayHint")
	if wait {
		s.deferred = append(s.deferred, req)
	}
	s.mu.Unlock()
	if !wait {
		s.reply(ctx, conn, req)
	}
}

func (s *server) reply(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) {
	jsonrpc2.HandlerWithError(s.answer).SuppressErrClosed().Handle(ctx, conn, req)
}

func (s *server) answer(_ context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) (result any, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			err = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: fmt.Sprint("internal error: ", cause)}
		}
	}()
	switch {
	case req.Method == "exit":
		return nil, conn.Close()
	case s.stage == started && req.Method == "initialize":
		return withParams(req, s.initialize)
	case s.stage == started:
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "initialize must come first"}
	case s.stage == shutDown || req.Method == "initialize":
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: req.Method + " comes too late"}
	case s.stage == initialized: // the editor has our answer, so we may now speak first
		s.stage = running
		close(s.ready)
	}
	switch req.Method {
	case "shutdown":
		s.stage = shutDown
		return nil, nil
	case "workspace/didChangeWorkspaceFolders":
		return withParams(req, s.changeFolders)
	case "workspace/didChangeWatchedFiles":
		return withParams(req, s.changeFiles)
	}
	method := documentMethods[req.Method]
	if method == nil && req.Notif {
		return nil, nil
	} else if method == nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "no method " + req.Method}
	}
	return withParams(req, func(p documentParams) (any, error) {
		path, err := pathOf(p.TextDocument.URI)
		if p.TextDocument.URI == "" {
			return nil, err
		} else if err != nil { // such as a buffer that was never saved
			return nil, nil
		}
		return method(s, path, p), nil
	})
}

var documentMethods = map[string]func(s *server, path string, p documentParams) any{
	"textDocument/didOpen":    (*server).open,
	"textDocument/didChange":  (*server).change,
	"textDocument/didSave":    (*server).save,
	"textDocument/didClose":   (*server).close,
	"textDocument/hover":      (*server).hover,
	"textDocument/codeLens":   (*server).codeLenses,
	"textDocument/inlayHint":  (*server).inlayHints,
	"textDocument/codeAction": (*server).codeActions,
}

// withParams calls a method, any error of which is one of its parameters.
func withParams[P any](req *jsonrpc2.Request, method func(P) (any, error)) (result any, err error) {
	var params P
	if req.Params != nil {
		err = json.Unmarshal(*req.Params, &params)
	}
	if err == nil {
		result, err = method(params)
	}
	if err != nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
	}
	return result, nil
}

func (s *server) initialize(p initializeParams) (any, error) {
	settings := s.settings
	if err := settings.override(p.InitializationOptions); err != nil {
		return nil, err
	}
	if len(p.WorkspaceFolders) == 0 {
		p.WorkspaceFolders = []resource{{p.RootURI}}
	}
	if s.folders = pathsOf(p.WorkspaceFolders); len(s.folders) == 0 && watch.ModuleOf(settings.Dir) != "" {
		s.folders = []string{settings.Dir}
	}
	s.settings, s.client, s.stage = settings, p.Capabilities, initialized
	const fullText = 1
	return object{
		"serverInfo": object{"name": serverName, "version": settings.Version},
		"capabilities": object{
			"textDocumentSync":   object{"openClose": true, "change": fullText, "save": object{}},
			"hoverProvider":      true,
			"codeLensProvider":   object{},
			"inlayHintProvider":  true,
			"codeActionProvider": object{"codeActionKinds": []string{quickFix}},
			"workspace":          object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
		},
	}, nil
}

func pathsOf(all []resource) (paths []string) {
	for _, f := range all {
		if path, err := pathOf(f.URI); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func (s *server) changeFolders(p struct {
	Event struct{ Added, Removed []resource }
}) (any, error) {
	added, removed := pathsOf(p.Event.Added), pathsOf(p.Event.Removed)
	s.folders = append(slices.DeleteFunc(s.folders, func(dir string) bool { return slices.Contains(removed, dir) }), added...)
	s.watcher.Changed(slices.Concat(added, removed)...)
	return nil, nil
}

func (s *server) changeFiles(p struct{ Changes []resource }) (any, error) {
	s.watcher.Changed(pathsOf(p.Changes)...)
	return nil, nil
}

func (s *server) open(path string, p documentParams) any {
	s.documents[path] = &document{newText(p.TextDocument.Text), p.TextDocument.URI, p.TextDocument.Version}
	s.awaited[path] = true
	if module := watch.ModuleOf(filepath.Dir(path)); len(s.folders) == 0 && module != "" {
		s.folders = []string{module}
		s.watcher.Changed(module)
	}
	s.watcher.Request(path)
	return nil
}

func (s *server) change(path string, p documentParams) any {
	if d := s.documents[path]; d != nil {
		d.version = p.TextDocument.Version
		for _, c := range p.ContentChanges {
			if c.Range != nil {
				c.Text = d.raw[:d.offsetOf(c.Range.Start)] + c.Text + d.raw[d.offsetOf(c.Range.End):]
			}
			d.text = newText(c.Text)
		}
	}
	return nil
}

func (s *server) save(path string, _ documentParams) any {
	s.awaited[path] = true
	s.watcher.Changed(path)
	s.watcher.Request(path)
	return nil
}

func (s *server) close(path string, _ documentParams) any {
	delete(s.documents, path)
	return nil
}

// current returns a file as the editor has it, or would if it opened it.
func (s *server) current(path string) *text {
	if d := s.documents[path]; d != nil {
		return d.text
	}
	return readText(path)
}

func (s *server) uri(path string) string {
	if d := s.documents[path]; d != nil {
		return d.uri
	}
	return uriOf(path)
}
