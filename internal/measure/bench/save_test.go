package bench

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zeroalloc/zeroalloc/internal/front/lsp/lsptest"
)

// A session is the language server on a copy of the module, with the file to edit open.
type session struct {
	*lsptest.Editor
	original string
}

func startSession(b *testing.B) session {
	e := lsptest.Start(b, exec.Command(buildLinter(b), "-lsp"), copyModule(b), nil)
	s := session{e, e.Open(*editFile)}
	s.save(b)
	return s
}

// edit returns the file with a root that the build cache has never seen, and the name of that.
func (s session) edit() (text, root string) {
	root = fmt.Sprint("Edited", time.Now().UnixNano())
	return fmt.Sprintf("%s\n//hot:frame\nfunc %s() *int { return new(int) }\n", s.original, root), root
}

// save returns the time from a save to the diagnostic of its new finding, and waits until the server is idle.
func (s session) save(b *testing.B) cost {
	text, root := s.edit()
	start := time.Now()
	s.Save(*editFile, text)
	isShown := func(v lsptest.View) bool {
		if len(v.Messages) > 0 {
			b.Fatal(v.Messages)
		}
		return slices.ContainsFunc(v.Diagnostics[*editFile], func(d lsptest.Diagnostic) bool { return strings.Contains(d.Message, root) })
	}
	s.Await("the new finding", isShown)
	taken := cost{wall: time.Since(start)}
	s.Settle("the end of the check", isShown)
	return taken
}

// BenchmarkSave makes the same kind of edit in turns for go build, in a copy of its own, and for the server.
func BenchmarkSave(b *testing.B) {
	s, dir := startSession(b), copyModule(b)
	run(b, dir, "go", "build", "./...")
	var builds, saves []cost
	for b.Loop() {
		text, _ := s.edit()
		if err := os.WriteFile(filepath.Join(dir, *editFile), []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
		build, _ := run(b, dir, "go", "build", "./...")
		builds, saves = append(builds, build), append(saves, s.save(b))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(saves).wall.Seconds(), "s")
	b.ReportMetric(median(saves).wall.Seconds()/median(builds).wall.Seconds(), "x-build")
}

// BenchmarkManySaves compares the server's resident memory after 200 saves with that after 10.
func BenchmarkManySaves(b *testing.B) {
	var early, late float64
	for b.Loop() {
		s := startSession(b)
		for saves := 2; saves <= 200; saves++ {
			if s.save(b); saves >= 10 {
				late = resident(b, s.Server.Process.Pid)
				early = cmp.Or(early, late)
			}
		}
		s.Quit()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(late/1e6, "MB")
	b.ReportMetric(late/early, "x-tenth")
}

func resident(b *testing.B, pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil {
		b.Skip("the memory of a running process is read from /proc: ", err)
	}
	var size, pages int
	if _, err := fmt.Sscan(string(status), &size, &pages); err != nil {
		b.Fatal(err)
	}
	return float64(pages * os.Getpagesize())
}
