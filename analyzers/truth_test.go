package analyzers_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// TestFixturesAreTrue runs the fixtures, so that none of their expectations is a guess:
//
//   - a root allocates if and only if it has a finding;
//   - every allocation passes through a line with an expectation;
//   - an allocation passes through every such line, unless it expects only unknown or directive.
//
// Each marked function of a fixture's top package runs in a process of its own. Its receiver and arguments
// are the package variables that have the names of its own. A line of its comment can declare an exception:
//
//	// Excused: why       it allocates, which is checked, where the linter is to say nothing
//	// Unmeasured: why    it is not run, and the expectations in its body are taken on trust
//
// The second may name one architecture, as in "Unmeasured on arm64: why".
func TestFixturesAreTrue(t *testing.T) { measureFixtures(t, target{arch: runtime.GOARCH}) }

func TestFixturesAreTrueOnArm64(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH == "arm64" {
		t.Skip("qemu-user needs Linux, and an arm64 machine needs no emulator")
	}
	emulator, err := exec.LookPath("qemu-aarch64")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal("qemu-aarch64 is missing, and CI must have it")
	} else if err != nil {
		t.Skip("qemu-aarch64 is missing")
	}
	measureFixtures(t, target{arch: "arm64", emulator: []string{emulator}})
}

func measureFixtures(t *testing.T, on target) {
	repo, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	var fixtures []*fixture
	for _, name := range allocationFixtures {
		fixtures = append(fixtures, readFixture(t, repo, name, on.arch))
	}
	meter := buildMeter(t, fixtures, on)
	for _, f := range fixtures {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			findings := findingsByRoot(t, repo, f, on)
			confirmed := map[sourceLine]bool{}
			for _, root := range f.roots {
				count, isRoot := findings[root.at]
				if !isRoot {
					t.Errorf("%v: the linter does not take %s for a root", root.at, root.name)
				}
				got := meter.measure(t, f, root)
				if got.objects > 0 && len(got.stacks) == 0 {
					// What the runtime allocates on its own stack, such as a goroutine, has no caller in a profile.
					got.stacks = [][]sourceLine{root.expected}
				}
				checkRoot(t, f, root, count, got)
				for _, line := range slices.Concat(got.stacks...) {
					confirmed[line] = true
				}
			}
			for _, line := range f.expected {
				if !confirmed[line] {
					t.Errorf("%v: a finding is expected, but nothing allocated there", line)
				}
			}
		})
	}
}

func checkRoot(t *testing.T, f *fixture, root fixtureRoot, findings int, got measurement) {
	t.Helper()
	unexpected := slices.DeleteFunc(slices.Clone(got.stacks), func(stack []sourceLine) bool {
		return slices.ContainsFunc(stack, func(line sourceLine) bool { return slices.Contains(f.expected, line) })
	})
	switch {
	case findings > 0 && got.objects == 0:
		t.Errorf("%v: %s has %d findings, but did not allocate", root.at, root.name, findings)
	case root.excused:
		if got.objects == 0 || findings > 0 && len(unexpected) == 0 {
			t.Errorf("%v: %s allocated nothing that needs an excuse", root.at, root.name)
		}
	case findings == 0 && got.objects > 0:
		t.Errorf("%v: %s has no finding, but allocated %d objects: %v", root.at, root.name, got.objects, got.stacks)
	case len(unexpected) > 0:
		t.Errorf("%v: %s allocated where no finding is expected: %v", root.at, root.name, unexpected)
	}
}

// findingsByRoot gives each root's own verdict. Diagnostics cannot: a site that roots share is reported once.
func findingsByRoot(t *testing.T, repo string, f *fixture, on target) map[sourceLine]int {
	t.Helper()
	result, err := checker.Check(t.Context(), checker.Options{
		Config: buildgraph.Config{Dir: repo, Patterns: []string{"./" + f.dir() + "/..."}, Env: []string{"GOARCH=" + on.arch}},
		Roots:  true,
	})
	if err != nil {
		t.Fatal(err)
	}
	findings := map[sourceLine]int{}
	for _, root := range result.Roots {
		file, err := filepath.Rel(repo, root.Pos.Filename)
		if err != nil {
			t.Fatal(err)
		}
		findings[sourceLine{filepath.ToSlash(file), root.Pos.Line}] += root.Findings
	}
	return findings
}
