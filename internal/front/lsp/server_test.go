package lsp

import (
	"bytes"
	"fmt"
	"go/token"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

func framed(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func TestMalformedMessagesGetErrors(t *testing.T) {
	exchanges := [][2]string{
		{framed(`{"id":1,"method":"textDocument/hover"}`), "1 -32002"},
		{framed(`{"id":2,"method":"initialize","params":{"initializationOptions":{"tag":"x"}}}`), "2 -32602"},
		{framed(`{"id":3,"method":"initialize","params":{"initializationOptions":{"target":"wasm"}}}`), "3 -32602"},
		{framed(`{"id":4,"method":"initialize","params":{"initializationOptions":[]}}`), "4 0"},
		{framed(`{"id":5,"method":`), "<nil> -32700"},
		{framed(``), "<nil> -32700"},
		{framed(`null`), "<nil> -32600"},
		{framed(`[{"id":6,"method":"shutdown"}]`), "<nil> -32600"},
		{framed(`{"id":7,"method":8}`), "7 -32600"},
		{"Content-Length: many\r\n\r\n{}", "<nil> -32700"},
		{"Content-Length: 999999999999\r\n\r\n{}", "<nil> -32700"},
		{framed(`{"id":"a","method":"textDocument/hover","params":{"position":"here"}}`), "a -32602"},
		{framed(`{"id":9,"method":"textDocument/hover"}`), "9 -32602"},
		{framed(`{"id":10,"method":"textDocument/hover","params":{"textDocument":{"uri":"untitled:1"}}}`), "10 0"},
		{framed(`{"method":"$/unknown"}`) + framed(`{"id":11,"method":"unknown"}`), "11 -32601"},
		{framed(`{"id":12,"method":"shutdown"}`), "12 0"},
		{framed(`{"id":13,"method":"shutdown"}`) + framed(`{"method":"exit"}`), "13 -32600"},
	}
	var in, out bytes.Buffer
	for _, e := range exchanges {
		in.WriteString(e[0])
	}
	if orderly, err := Serve(t.Context(), &in, &out, Settings{Config: buildgraph.Config{Dir: t.TempDir()}}); !orderly || err != nil {
		t.Errorf("Serve returns %v, %v", orderly, err)
	}
	replies := newStream(&out, io.Discard)
	for _, e := range exchanges {
		var reply struct {
			ID    any
			Error struct{ Code int }
		}
		if err := replies.ReadObject(&reply); err != nil || fmt.Sprintf("%v %d", reply.ID, reply.Error.Code) != e[1] {
			t.Errorf("%q gets %v (%v), want %s", e[0], reply, err, e[1])
		}
	}
}

// FuzzStream checks that no input but an unfinished body keeps the stream from a later message.
func FuzzStream(f *testing.F) {
	f.Add(framed(`{"id":1}`) + "Content-Type: x\r\n\r\n")
	f.Add("content-length:2\n\n[]{")
	f.Fuzz(func(t *testing.T, noise string) {
		s := newStream(strings.NewReader(noise+strings.Repeat("\r\n", 500)+framed(`"last"`)), io.Discard)
		var last any
		for s.ReadObject(&last) == nil {
		}
		for line := range strings.Lines(noise) {
			if match := contentLength.FindStringSubmatch(line); match != nil && len(match[1]) > 2 {
				return
			}
		}
		if last != "last" {
			t.Errorf("the last message is %v", last)
		}
	})
}

func TestPositions(t *testing.T) {
	text := newText("\uFEFFé😀x\r\n\t/*\r*/y  \nz")
	for _, c := range []struct {
		line, column int
		want         span
	}{
		{1, 10, span{position{0, 3}, position{0, 4}}},
		{2, 0, span{position{1, 1}, position{1, 3}}},
		{2, 7, span{position{2, 2}, position{2, 5}}},
		{3, 99, span{position{3, 1}, position{3, 1}}},
		{9, 1, span{position{8, 0}, position{8, 0}}},
	} {
		if got := text.span(token.Position{Line: c.line, Column: c.column}, token.Position{}); got != c.want {
			t.Errorf("%d:%d is %v, want %v", c.line, c.column, got, c.want)
		}
	}
	if got := text.offsetOf(position{0, 3}); text.raw[got] != 'x' {
		t.Errorf("0:3 is at offset %d", got)
	}
}

func TestURIs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "été 100% #1?", "a.go")
	for _, uri := range []string{uriOf(path), strings.Replace(uriOf(path), "%C3%A9", "é", 1), strings.Replace(uriOf(path), "%C3", "%c3", 1)} {
		if got, err := pathOf(uri); got != path {
			t.Errorf("%s is %q (%v)", uri, got, err)
		}
	}
}
