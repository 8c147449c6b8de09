package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

const (
	maxMessage = 64 << 20
	maxHeader  = 64 << 10
)

// contentLength may match within a line, which finds the next message after a body that had no valid header.
var contentLength = regexp.MustCompile(`(?i)content-length:\s*(\d{1,18})\s*$`)

// A stream frames messages. Unlike the library's own, it answers one that is malformed and reads on.
type stream struct {
	in *bufio.Reader

	mu  sync.Mutex
	out io.Writer
}

func newStream(in io.Reader, out io.Writer) *stream {
	return &stream{in: bufio.NewReaderSize(in, maxHeader), out: out}
}

func (s *stream) ReadObject(message any) error {
	for {
		length, err := s.readHeader()
		if err != nil {
			return err
		}
		var id json.RawMessage
		fault := &jsonrpc2.Error{Code: jsonrpc2.CodeParseError, Message: "the header has no valid Content-Length"}
		if length > maxMessage {
			fault.Message = fmt.Sprintf("the message is over the limit of %d MiB", maxMessage>>20)
		} else if length >= 0 {
			var body bytes.Buffer
			if _, err := io.CopyN(&body, s.in, length); err != nil {
				return err
			}
			if id, fault = decode(body.Bytes(), message); fault == nil {
				return nil
			}
		}
		if err := s.WriteObject(object{"jsonrpc": "2.0", "id": id, "error": fault}); err != nil {
			return err
		}
	}
}

// readHeader returns the length of the body, or -1 if the header does not give it.
func (s *stream) readHeader() (length int64, err error) {
	length = -1
	for started := false; ; {
		line, err := s.in.ReadSlice('\n')
		if err == bufio.ErrBufferFull {
			continue
		} else if err != nil {
			return 0, err
		}
		if len(bytes.TrimSpace(line)) > 0 {
			started = true
		} else if started {
			return length, nil
		}
		if match := contentLength.FindSubmatch(line); match != nil {
			length, _ = strconv.ParseInt(string(match[1]), 10, 64)
		}
	}
}

// decode fills message, or says what is wrong with the body and returns its ID if it has one.
func decode(body []byte, message any) (json.RawMessage, *jsonrpc2.Error) {
	if !json.Valid(body) {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeParseError, Message: "the message is not JSON"}
	}
	err := json.Unmarshal(body, message)
	if err == nil {
		return nil, nil
	}
	var request struct{ ID json.RawMessage }
	_ = json.Unmarshal(body, &request)
	return request.ID, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: err.Error()}
}

func (s *stream) WriteObject(message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err = fmt.Fprintf(s.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	return err
}

// Close leaves the files to their owner.
func (s *stream) Close() error { return nil }
