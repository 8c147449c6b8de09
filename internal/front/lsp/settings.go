package lsp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// Settings says what to check. Relative paths start at each workspace folder.
type Settings struct {
	// Dir is the folder for an editor that names none. Without Patterns, each module under a folder is checked.
	buildgraph.Config

	Baseline string
	Profile  string
	Frames   int
	Version  string // of the linter
}

// options are the editor's initialization options. Each overrides its flag.
type options struct {
	Tags     *list
	Packages list
	Test     *bool
	Target   string
	Env      map[string]string
	Baseline string
	Profile  string
	Frames   uint32
}

// A list is an array of strings, or one string with commas.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) != nil {
		return json.Unmarshal(data, (*[]string)(l))
	}
	*l = strings.FieldsFunc(joined, func(r rune) bool { return r == ',' })
	return nil
}

func (s *Settings) override(data json.RawMessage) error {
	if len(data) == 0 || string(data) == "[]" { // which is how Lua encodes an empty table
		return nil
	}
	var o options
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields() // a misspelt option would give verdicts on another build
	if err := decoder.Decode(&o); err != nil {
		return fmt.Errorf("initialization options: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	for _, name := range slices.Sorted(maps.Keys(o.Env)) {
		s.Env = append(s.Env, name+"="+o.Env[name])
	}
	if o.Target != "" {
		system, arch, ok := strings.Cut(o.Target, "/")
		if !ok {
			return errors.New("initialization options: target is GOOS/GOARCH, such as js/wasm")
		}
		s.Env = append(s.Env, "GOOS="+system, "GOARCH="+arch)
	}
	if o.Tags != nil {
		s.Flags = append(s.Flags, "-tags="+strings.Join(*o.Tags, ","))
	}
	if len(o.Packages) > 0 {
		s.Patterns = o.Packages
	}
	if o.Test != nil {
		s.Tests = *o.Test
	}
	s.Baseline, s.Profile, s.Frames = cmp.Or(o.Baseline, s.Baseline), cmp.Or(o.Profile, s.Profile), cmp.Or(int(o.Frames), s.Frames)
	s.Env, s.Flags = slices.Clip(s.Env), slices.Clip(s.Flags)
	return nil
}
