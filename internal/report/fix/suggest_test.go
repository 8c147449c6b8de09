package fix

import (
	"bytes"
	"flag"
	"go/ast"
	"go/format"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Each archive is a program. A file x.go must become x.go.golden, or stay as it is if there is none,
// and the program must print the same before and after.
func TestSuggest(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			must(t, err)
			got := fixAll(t, archive, func(text []byte) []byte { return text })
			for _, file := range got.Files {
				if formatted, _ := format.Source(file.Data); strings.HasSuffix(file.Name, ".golden") && !bytes.Equal(formatted, file.Data) {
					t.Errorf("%s is not as gofmt would write it:\n%s", file.Name, file.Data)
				}
			}
			if *update {
				must(t, os.WriteFile(name, txtar.Format(got), 0o666))
			} else if !bytes.Equal(txtar.Format(got), txtar.Format(archive)) {
				t.Errorf("got:\n%s", txtar.Format(got))
			}
		})
	}
}

func TestSuggestKeepsWindowsText(t *testing.T) {
	t.Parallel()
	windows := func(text []byte) []byte {
		return append([]byte("\uFEFF"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
	}
	archive, err := txtar.ParseFile("testdata/sort.txtar")
	must(t, err)
	got := fixAll(t, archive, windows)
	for i, file := range archive.Files {
		if strings.HasSuffix(file.Name, ".golden") && !bytes.Equal(got.Files[i].Data, windows(file.Data)) {
			t.Errorf("%s is %q", file.Name, got.Files[i].Data)
		}
	}
}

// fixAll applies every fix to the program in an archive, and returns the archive with new golden files.
func fixAll(t *testing.T, archive *txtar.Archive, save func([]byte) []byte) *txtar.Archive {
	config := buildgraph.Config{Dir: t.TempDir(), Patterns: []string{"."}}
	inputs := slices.DeleteFunc(slices.Clone(archive.Files), func(f txtar.File) bool { return strings.HasSuffix(f.Name, ".golden") })
	for _, file := range inputs {
		name, text := filepath.Join(config.Dir, file.Name), file.Data
		if strings.HasSuffix(name, ".go") {
			text = save(text)
		}
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		must(t, os.WriteFile(name, text, 0o666))
	}
	before, err := config.Go(t.Context(), "run", ".")
	must(t, err)

	changes, _, err := Plan(suggestForEveryCall(t, config))
	must(t, err)
	got := &txtar.Archive{Comment: archive.Comment}
	for _, file := range inputs {
		got.Files = append(got.Files, file)
		for _, change := range changes {
			if change.File == filepath.Join(config.Dir, file.Name) {
				must(t, change.Write())
				got.Files = append(got.Files, txtar.File{Name: file.Name + ".golden", Data: change.New})
			}
		}
	}
	after, err := config.Go(t.Context(), "run", ".")
	must(t, err)
	if !bytes.Equal(before, after) {
		t.Errorf("the program printed\n%s\nand now prints\n%s", before, after)
	}
	return got
}

func suggestForEveryCall(t *testing.T, config buildgraph.Config) []finding.Finding {
	builds, err := buildgraph.Load(t.Context(), config)
	must(t, err)
	prog := source.NewProgram(builds[0], nil)
	var findings []finding.Finding
	for _, file := range prog.Packages[len(prog.Packages)-1].Syntax() {
		for n := range ast.Preorder(file) {
			if call, ok := n.(*ast.CallExpr); ok && !strings.HasSuffix(prog.Position(call.Pos()).Filename, "nofinding.go") {
				findings = append(findings, finding.Finding{Pos: prog.Position(call.Pos()), Kind: finding.Heap})
			}
		}
	}
	Suggest(prog, findings)
	must(t, prog.Err())
	return findings
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
