package buildgraph

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// An event is one message of go build -json. Its ImportPath names a variant as go list does.
type event struct{ ImportPath, Action, Output string }

// A transcript is what one run of the go command said.
type transcript struct {
	events []event
	err    error // it failed, as it does whenever it reaches a main package
}

// compileArgs are those of a go build, or a go test -c, that links nothing: given -V the linker only prints its
// version. The go command then fails for want of a binary, after it has compiled and cached all that it can.
func (c Config) compileArgs(tests bool, flags, patterns []string) []string {
	verb := []string{"build"}
	if tests {
		verb = []string{"test", "-c", "-vet=off"}
	}
	return slices.Concat(verb, []string{"-o", os.DevNull}, c.buildFlags(), []string{"-ldflags=-V"}, flags, patterns)
}

// compileOnly runs the go command with compileArgs.
func (c Config) compileOnly(ctx context.Context, tests bool, flags, patterns []string) (transcript, error) {
	args := c.compileArgs(tests, append([]string{"-json"}, flags...), patterns)
	out, _, failure := c.run(ctx, args)
	if ctx.Err() != nil {
		return transcript{}, failure
	}
	t := transcript{err: failure}
	for line := range bytes.Lines(out) {
		if !bytes.HasPrefix(line, []byte("{")) {
			continue // go test says in plain text that a package has no tests
		}
		var e event
		if err := json.Unmarshal(line, &e); err != nil {
			return t, fmt.Errorf("reading the output of go %s: %w", args[0], err)
		}
		t.events = append(t.events, e)
	}
	return t, nil
}

// CompilerLog compiles the packages with more flags for the compiler, and returns what it says, under a
// heading "# import/path" for each package. The go command caches the log with the code.
func (c Config) CompilerLog(ctx context.Context, gcflags string) (string, error) {
	// With no pattern of its own, -gcflags applies to the packages on the command line only.
	// The log can be tens of megabytes, which take three times as long to get in JSON.
	_, log, err := c.run(ctx, c.compileArgs(c.Tests, []string{"-json=false", "-gcflags=" + gcflags}, c.Patterns))
	if err == nil || strings.Contains(log, "link version ") {
		return log, nil
	} else if log == "" {
		return "", err
	}
	t, err := c.compileOnly(ctx, c.Tests, nil, c.Patterns) // that says which package failed, and leaves out the log
	return "", cmp.Or(err, t.failure(func(string) bool { return true }), errors.New(log[strings.LastIndex(log, "\n")+1:]))
}

// failure returns the error of the first package that failed, among those that count.
func (t transcript) failure(counts func(id string) bool) error {
	for _, e := range t.events {
		if e.Action != "build-fail" || !counts(e.ImportPath) {
			continue
		}
		var cause string
		for _, said := range t.events {
			// The commands of -x come before the heading.
			if said.ImportPath == e.ImportPath && strings.HasPrefix(said.Output, "# ") {
				cause = said.Output
			} else if said.ImportPath == e.ImportPath {
				cause += said.Output
			}
		}
		return packageError(e.ImportPath, "", cause)
	}
	return nil
}

// linkerInputs returns, for each main package that reached the linker in a transcript made with -x,
// the archive in the build cache of each import path in that program.
func (t transcript) linkerInputs() map[string]map[string]string {
	cached := map[string]string{} // a new archive is linked from the work directory, which is gone by now
	programs := map[string]map[string]string{}
	var work string
	for _, e := range t.events {
		if dir, ok := strings.CutPrefix(e.Output, "WORK="); ok && work == "" {
			work = strings.TrimSuffix(dir, "\n")
		}
		if from, to, ok := cacheCopy(e.Output); ok {
			cached[from] = to
		}
		heading, config, _ := strings.Cut(e.Output, "\n")
		if !strings.HasPrefix(heading, "cat >") || !strings.Contains(heading, "importcfg.link") {
			continue
		}
		archives := map[string]string{}
		for line := range strings.Lines(config) {
			if entry, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "packagefile "); ok {
				path, file, _ := strings.Cut(entry, "=")
				if name, ok := strings.CutPrefix(file, work); ok {
					file = cached["$WORK"+name]
				}
				archives[path] = file
			}
		}
		programs[e.ImportPath] = archives
	}
	return programs
}

// cacheCopy parses the line by which -x says that a file went into the build cache.
func cacheCopy(line string) (from, to string, ok bool) {
	rest, isCopy := strings.CutPrefix(line, "cp ")
	rest, isInternal := strings.CutSuffix(rest, " # internal\n")
	if !isCopy || !isInternal {
		return "", "", false
	}
	from, rest = cutWord(rest)
	to, rest = cutWord(rest)
	return from, to, from != "" && to != "" && rest == ""
}

// cutWord cuts the first word, which may be quoted as in Go, from a command that -x printed.
func cutWord(command string) (word, rest string) {
	if quoted, err := strconv.QuotedPrefix(command); err == nil {
		word, _ = strconv.Unquote(quoted)
		return word, strings.TrimPrefix(command[len(quoted):], " ")
	}
	word, rest, _ = strings.Cut(command, " ")
	return word, rest
}
