package ranking

import (
	"fmt"
	"go/token"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

type program struct {
	graph    finding.Graph
	findings []finding.Finding
}

func (p *program) add(role finding.Role, name string) *finding.Node {
	n := &finding.Node{Role: role, Func: name, Label: name, Pos: token.Position{Filename: name, Line: 1}}
	p.graph = append(p.graph, n)
	return n
}

func (p *program) allocate(in *finding.Node, conditions int) {
	f := finding.Finding{Pos: token.Position{Filename: "game.go", Line: 1 + len(p.findings)}}
	failure := p.add(finding.Failure, "")
	failure.Finding, p.findings = f.Key(), append(p.findings, f)
	link(in, failure, finding.Nesting{Conditions: conditions})
}

func link(from, to *finding.Node, n finding.Nesting) {
	from.Edges = append(from.Edges, finding.Edge{To: to, Nesting: n})
}

// reached counts the findings that are left when a function is cold.
func (p *program) reached(cold string) (findings int) {
	seen := map[*finding.Node]bool{}
	for queue := []*finding.Node{p.graph[0]}; len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen[n] && n.Func != cold {
			if seen[n] = true; n.Role == finding.Failure {
				findings++
			}
			for _, e := range n.Edges {
				queue = append(queue, e.To)
			}
		}
	}
	return findings
}

func TestAColdSettlesAtLeastWhatItSays(t *testing.T) {
	random, offered := rand.New(rand.NewPCG(3, 4)), 0
	for range 500 {
		var p program
		nodes := []*finding.Node{p.add(finding.Start, "start"), p.add(finding.Function, "root")}
		link(nodes[0], nodes[1], finding.Nesting{})
		for range 15 {
			n := p.add(finding.Function, fmt.Sprint("f", random.IntN(30))) // a name that recurs is another context
			link(nodes[1+random.IntN(len(nodes)-1)], n, finding.Nesting{Conditions: random.IntN(2), Loops: random.IntN(2)})
			if nodes = append(nodes, n); random.IntN(4) == 0 {
				link(n, nodes[1+random.IntN(len(nodes)-1)], finding.Nesting{Loops: 1})
			}
			p.allocate(n, random.IntN(2))
		}
		for _, s := range Best(100, p.findings, p.graph).Suggestions {
			offered++
			name := strings.Fields(s.Directive)[1]
			if settled := len(p.findings) - p.reached(name); settled < s.Settles || name == "root" {
				t.Fatalf("%s settles %d findings, and says %d", s.Directive, settled, s.Settles)
			}
		}
	}
	if offered < 500 {
		t.Errorf("only %d directives were offered", offered)
	}
}

func TestAProfileOutranksTheSource(t *testing.T) {
	var p program
	start, root := p.add(finding.Start, "start"), p.add(finding.Function, "root")
	link(start, root, finding.Nesting{})
	for i, objects := range []int64{0, 9, 500, 10} {
		p.allocate(root, i)
		p.graph[len(p.graph)-1].Module = "engine"
		p.findings[i].Measured = &finding.Measured{Cost: finding.Cost{Objects: objects}, Frames: 100}
	}
	top := Best(3, p.findings, p.graph)
	for i, want := range []int64{500, 10, 9} {
		if got := top.Findings[i].Measured.Objects; got != want {
			t.Errorf("finding %d has %d objects, want %d", i, got, want)
		}
	}
	if s := top.Suggestions[0]; s.Settles != 2 { // the others would fail by their figures
		t.Errorf("%s settles %d findings, want 2", s.Directive, s.Settles)
	}
}

// crowd returns n callers that share n targets, at the end of a chain of n calls.
func crowd(n int) *program {
	p := new(program)
	last, targets := p.add(finding.Start, "start"), p.add(finding.Junction, "")
	for i := range n {
		next := p.add(finding.Function, fmt.Sprint("step", i))
		link(last, next, finding.Nesting{Conditions: i % 2, Loops: 1})
		link(next, targets, finding.Nesting{})
		target := p.add(finding.Function, fmt.Sprint("target", i))
		link(targets, target, finding.Nesting{Conditions: 1})
		p.allocate(target, 0)
		last = next
	}
	return p
}

// BenchmarkGrowth reports the time for ten times the program, as a multiple of that for the smaller one.
func BenchmarkGrowth(b *testing.B) {
	small, large := crowd(2000), crowd(20000)
	var times [2]float64
	for b.Loop() {
		for i, p := range []*program{small, large} {
			start := b.Elapsed()
			Best(10, p.findings, p.graph)
			times[i] += (b.Elapsed() - start).Seconds()
		}
	}
	b.ReportMetric(times[1]/times[0], "x")
}
