package lsp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
)

// This file holds the part of the Language Server Protocol 3.17 that the server uses.

// An object is a structure that is only ever sent, and from one place.
type object = map[string]any

// A position counts lines and UTF-16 code units from 0.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Character, q.Character))
}

// A span is the protocol's Range.
type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

func (s span) holds(p position) bool { return s.Start.compare(p) <= 0 && p.compare(s.End) <= 0 }

func (s span) sharesLine(t span) bool {
	return s.Start.Line <= t.End.Line && t.Start.Line <= s.End.Line
}

type location struct {
	URI   string `json:"uri"`
	Range span   `json:"range"`
}

type diagnostic struct {
	Range    span      `json:"range"`
	Severity int       `json:"severity"`
	Code     string    `json:"code,omitempty"`
	Source   string    `json:"source"`
	Message  string    `json:"message"`
	Related  []related `json:"relatedInformation,omitempty"`
}

type related struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

// The severities of diagnostics. The first three are also the types of messages.
const (
	severityError = iota + 1
	severityWarning
	severityInformation
	severityHint
)

const codeNotInitialized = -32002

type textEdit struct {
	Range   span   `json:"range"`
	NewText string `json:"newText"`
}

// A resource is a workspace folder or a changed file.
type resource struct{ URI string }

type initializeParams struct {
	RootURI               string
	WorkspaceFolders      []resource
	InitializationOptions json.RawMessage
	Capabilities          capabilities
}

type capabilities struct {
	Window    struct{ WorkDoneProgress bool }
	Workspace struct {
		WorkspaceEdit       struct{ DocumentChanges bool }
		CodeLens, InlayHint struct{ RefreshSupport bool }
	}
}

// documentParams holds the parameters of all the methods that are about one document.
type documentParams struct {
	TextDocument struct {
		URI, Text string
		Version   int
	}
	ContentChanges []struct {
		Range *span
		Text  string
	}
	Position position
	Range    span
	Context  struct{ Only []string }
}

// pathOf returns the file that a URI names. Editors differ in what they escape, and in the case of a drive.
func pathOf(uri string) (string, error) {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || u.Path == "" {
		return "", fmt.Errorf("%q is not the URI of a file", uri)
	}
	path := u.Path
	if drive := filepath.VolumeName(path[1:]); strings.HasSuffix(drive, ":") {
		path = strings.ToUpper(drive) + path[1+len(drive):]
	} else if u.Host != "" && u.Host != "localhost" {
		path = "//" + u.Host + path
	}
	return filepath.Clean(path), nil
}

func uriOf(path string) string {
	u := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if share, ok := strings.CutPrefix(u.Path, "//"); ok {
		u.Host, u.Path, _ = strings.Cut(share, "/")
	}
	if !strings.HasPrefix(u.Path, "/") {
		u.Path = "/" + u.Path
	}
	return u.String()
}
