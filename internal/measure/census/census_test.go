package census

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/cover"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
)

var packages = flag.String("packages", "container/list,encoding/hex,path,text/tabwriter",
	"the packages to count, with commas; one outside the standard library is path@version")

type counts struct {
	functions  int
	proved     int
	provedRun  int // that the tests ran
	leftOut    int // proved, and seen to allocate: without a note, only as the promise allows
	allocating int // not proved, and seen to allocate
}

func (c counts) String() string {
	return fmt.Sprintf("%d functions; %d proved, of which the tests ran %d and %d allocated; %d of the others allocated",
		c.functions, c.proved, c.provedRun, c.leftOut, c.allocating)
}

func TestProvedFunctionsDoNotAllocate(t *testing.T) {
	var total counts
	for query := range strings.SplitSeq(*packages, ",") {
		t.Run(query, func(t *testing.T) {
			s := newSubject(t, query)
			roots, notes := s.check(t, sites.Options{})
			for _, note := range notes {
				t.Errorf("%s: %s", note.Pos, note.Text)
			}
			c := count(t, roots, s.coverage(t))
			if t.Log(c); c.provedRun == 0 {
				t.Error("the tests ran no proved function, so they show nothing")
			}
			total = counts{total.functions + c.functions, total.proved + c.proved, total.provedRun + c.provedRun, total.leftOut + c.leftOut, total.allocating + c.allocating}
		})
	}
	if t.Log("in all:", total); total.allocating == 0 {
		t.Error("no function was seen to allocate, so the profiles show nothing")
	}
}

func TestCensusCatchesAWrongProof(t *testing.T) {
	_, notes := newSubject(t, "encoding/hex").check(t, sites.Options{Assume: sites.Dead})
	if !slices.ContainsFunc(notes, func(note finding.Step) bool { return strings.Contains(note.Text, "is proved, yet") }) {
		t.Errorf("with every branch taken to be dead, the notes are only %v", notes)
	}
}

// A subject is a module that marks all of one package.
type subject struct{ dir, pkg string }

func newSubject(t *testing.T, query string) subject {
	pkg, _, hasVersion := strings.Cut(query, "@")
	s := subject{t.TempDir(), pkg}
	for name, text := range map[string]string{
		"go.mod":    "module census\n\ngo 1.26\n",
		"census.go": fmt.Sprintf("package census\n\nimport _ %q\n\n//hot:frame %s.*\n", pkg, pkg),
	} {
		if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if hasVersion {
		s.run(t, "get", "-t", query)
	}
	return s
}

// run fails unless the go command succeeds: a test binary that times out leaves a profile that looks clean.
func (s subject) run(t *testing.T, args ...string) {
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = s.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
}

func (s subject) check(t *testing.T, o sites.Options) (roots []finding.Root, notes []finding.Step) {
	file := filepath.Join(s.dir, "allocs.pprof")
	s.run(t, "test", "-short", "-vet=off", "-memprofilerate=1", "-memprofile="+file, s.pkg)
	profile, err := heapprofile.Read(file, 0)
	if err != nil {
		t.Fatal(err)
	}
	result, err := checker.Check(t.Context(), checker.Options{
		Config: buildgraph.Config{Dir: s.dir, Patterns: []string{"."}}, Roots: true, Profile: profile, Options: o,
	})
	if err != nil {
		t.Fatal(err)
	}
	summary, err := result.Coverage.Summary()
	if err != nil {
		t.Fatal(err)
	}
	return result.Roots, summary.Notes
}

// coverage returns the blocks of each file. It takes a run of its own, since counters change what is inlined.
func (s subject) coverage(t *testing.T) map[string][]cover.ProfileBlock {
	file := filepath.Join(s.dir, "cover.out")
	s.run(t, "test", "-short", "-vet=off", "-coverprofile="+file, s.pkg)
	profiles, err := cover.ParseProfiles(file)
	if err != nil {
		t.Fatal(err)
	}
	blocks := map[string][]cover.ProfileBlock{}
	for _, p := range profiles {
		blocks[path.Base(p.FileName)] = p.Blocks
	}
	return blocks
}

func count(t *testing.T, roots []finding.Root, coverage map[string][]cover.ProfileBlock) (c counts) {
	for _, root := range roots {
		if root.Unchecked {
			continue
		}
		if c.functions++; root.Findings > 0 {
			c.allocating += int(min(root.Measured.Objects, 1))
			continue
		}
		if c.proved++; root.Measured.Objects > 0 {
			c.leftOut++
			t.Logf("%s is proved, and allocated %v at %s", root.Name, root.Measured.Cost, root.Measured.Sites[0].Pos)
		}
		blocks := coverage[filepath.Base(root.Pos.Filename)]
		if i := slices.IndexFunc(blocks, func(b cover.ProfileBlock) bool { return b.StartLine >= root.Pos.Line }); i >= 0 && blocks[i].Count > 0 {
			c.provedRun++
		}
	}
	return c
}
