package output

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const spawn = "package world\r\n\r\nfunc Burst() {\r\n\tgröße, p = 1, &Particle{}\r\n}\r\n"

// sample returns a run whose files lie under top, with the user's module in top/game.
func sample(top string) Run {
	at := func(file string, line, column int) token.Position {
		return token.Position{Filename: filepath.Join(top, file), Line: line, Column: column}
	}
	particle := at("game/my world, 1/spawn.go", 4, 18)
	root := finding.Step{Pos: at("game/game.go", 12, 2), Text: "Game.Update calls Burst"}
	return Run{Version: "v1.2.3", Baselined: 4, Gone: []Gone{{at("game/baseline.txt", 7, 0), finding.Box, "game.Draw", "n"}}, Report: finding.Report{
		Findings: []finding.Finding{{
			Pos: at("game/game.go", 3, 0), Kind: finding.Directive, Message: `"// hot:frame" is not a directive: write //hot:frame`,
			Fix: &finding.Fix{Message: "write //hot:frame", Edits: []finding.Edit{{File: filepath.Join(top, "game/game.go"), Start: 16, End: 17}}},
		}, {
			Pos: at("game/game.go", 14, 2), End: at("game/game.go", 16, 3), Kind: finding.Growth, Class: finding.Amortized,
			Message: "fns[0](\"100%\") may grow, and 1 more site (hot via Game.Update)", Func: "game.Game.Update", Expr: `fns[0]("100%")`, Root: "Game.Update",
			Sites: []finding.Site{
				{Pos: at("lib/log.go", 8, 6), Kind: finding.Growth, Class: finding.Amortized, Func: "lib.Log", Expr: "append(b, s...)", Effect: "may grow"},
				{Pos: at("lib/log.go", 20, 9), Kind: finding.Heap, Class: finding.OnError, Func: "lib.fail", Expr: "new(Error)", Effect: "allocates 16 B", Size: 16},
			},
		}, {
			Pos: particle, End: at("game/my world, 1/spawn.go", 4, 29), Kind: finding.Heap,
			Message: "&Particle{} allocates 48 B (hot via Game.Update → Burst)", Func: "game/world.Burst", Expr: "&Particle{}", Root: "Game.Update",
			Chain:  []finding.Step{root, {Text: "a step with no place"}},
			Why:    []finding.Step{{Pos: at("common/keep.go", 5, 1), Text: "stored by last = p"}},
			Sites:  []finding.Site{{Pos: particle, Func: "game/world.Burst", Expr: "&Particle{}", Effect: "allocates 48 B", Size: 48}},
			Remedy: "reuse a Particle,\nor take it from a pool",
		}},
		Summary: finding.Summary{Roots: 2, Functions: 31, Waived: 1, Tolerated: 2, Uninstantiated: 1},
		Roots: []finding.Root{
			{Name: "Game.Update", Pos: at("game/game.go", 11, 1), Functions: 30, Findings: 2},
			{Name: "Gravity.Run", Pos: at("game/game.go", 21, 1), Functions: 1, Steady: true, Contract: "System.Run", Tolerated: 2,
				Waivers: []finding.Waiver{{Pos: at("game/game.go", 22, 9), Directive: "//hot:allow heap", Reason: "once a level"}}},
			{Name: "Each", Pos: at("game/game.go", 31, 1), Unchecked: true},
		},
	}}
}

func TestGolden(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, "game", "my world, 1")
	if err := errors.Join(os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, "spawn.go"), []byte(spawn), 0o666)); err != nil {
		t.Fatal(err)
	}
	paths := Paths{Dir: filepath.Dir(dir), Own: map[string]bool{filepath.Join(top, "common"): true}}
	for name, test := range map[string]struct {
		write func(io.Writer, Run, Options) error
		Options
	}{
		"text.txt":     {Text, Options{}},
		"all.txt":      {Text, Options{All: true}},
		"terminal.txt": {Text, Options{Colour: true, Excerpts: true}},
		"contract.txt": {Contract, Options{}},
		"github.txt":   {GitHub, Options{}},
		"report.json":  {JSON, Options{}},
		"report.sarif": {SARIF, Options{All: true}},
	} {
		var out bytes.Buffer
		test.Paths = paths
		if err := test.write(&out, sample(top), test.Options); err != nil {
			t.Fatal(err)
		}
		got := strings.NewReplacer(fileURI(top), "file:///TOP", filepath.ToSlash(top), "/TOP", "\x1b", "␛").Replace(out.String())
		golden := filepath.Join("testdata", name)
		if *update {
			os.WriteFile(golden, []byte(got), 0o666)
		}
		if want, _ := os.ReadFile(golden); got != strings.ReplaceAll(string(want), "\r\n", "\n") {
			t.Errorf("%s differs:\n%s", golden, got)
		}
		if err := test.write(full{}, sample(top), test.Options); err == nil {
			t.Errorf("%s: a failed write was not reported", name)
		}
	}
}

type full struct{}

func (full) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestOnlyFindingsLookLikeFindings(t *testing.T) {
	const hostile = "x\nother.go:1:1: heap: \x1b[2Jy\r"
	pos := token.Position{Filename: "a.go", Line: 1, Column: 1}
	steps := []finding.Step{{Pos: pos, Text: hostile}}
	f := finding.Finding{Pos: pos, Message: hostile, Remedy: "x\ny", Chain: steps, Why: steps, Sites: []finding.Site{{}, {Expr: hostile}}}
	var out strings.Builder
	Text(&out, Run{Report: finding.Report{Findings: []finding.Finding{f}}}, Options{All: true})
	if n := len(regexp.MustCompile(`(?m)^\s*\S+\.go:\d+:`).FindAllString(out.String(), -1)); n != 1 || strings.ContainsAny(out.String(), "\x1b\r") {
		t.Errorf("%d findings in %q", n, out.String())
	}
}

func TestLongChainKeepsItsEnds(t *testing.T) {
	var steps []finding.Step
	for i := range 10000 {
		steps = append(steps, finding.Step{Text: fmt.Sprint(i)})
	}
	const want = "0,1,2,3,4,… 9990 more steps (-all lists them),9995,9996,9997,9998,9999"
	if got := strings.Join(Options{}.steps(steps), ","); got != want {
		t.Errorf("got %s", got)
	}
	if got := len(Options{All: true}.steps(steps)); got != len(steps) {
		t.Errorf("-all lists %d steps", got)
	}
}

func TestCleanRunIsStillADocument(t *testing.T) {
	for _, write := range []func(io.Writer, Run, Options) error{JSON, SARIF} {
		var out bytes.Buffer
		if err := write(&out, Run{}, Options{}); err != nil || !json.Valid(out.Bytes()) || strings.Contains(out.String(), "null") {
			t.Errorf("error %v, and\n%s", err, &out)
		}
	}
}

func TestEveryKindIsDescribed(t *testing.T) {
	for kind := range finding.AllKinds.All() {
		if r := rules[kind]; r.short == "" || r.full == "" || r.help == "" {
			t.Errorf("%s has no description", kind)
		} else if _, err := os.Stat("../../../docs/" + r.page); err != nil {
			t.Error(err)
		}
	}
}

func TestSummary(t *testing.T) {
	const noMarks = "no //hot:frame marks in these packages, so nothing was checked for allocations"
	for want, run := range map[string]Run{
		noMarks:                       {},
		noMarks + "; 1 other finding": {Report: finding.Report{Findings: make([]finding.Finding, 1)}},
		"1 root, 1 function checked, 0 findings, 0 waived": {Report: finding.Report{Summary: finding.Summary{Roots: 1, Functions: 1}}},
		"2 roots, 31 functions checked, 3 findings, 1 waived, 4 in the baseline, 1 gone (-update-baseline drops them), " +
			"2 tolerated outside the steady state; 1 generic root not checked (never instantiated)": sample("/"),
	} {
		if got := Summary(run); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
