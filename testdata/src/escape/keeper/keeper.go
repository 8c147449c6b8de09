// Package keeper is code in another package, which knows nothing of arenas.
package keeper

type Log struct {
	lines []string
	text  []byte
}

func (l *Log) Keep(line string) { l.lines = append(l.lines, line) }

func (l *Log) Copy(line string) { l.text = append(l.text[:0], line...) }

type Node struct{ Cells []int }

var shared Node

func Shared() *Node { return &shared }

func Fresh() *Node { return new(Node) }

func Find(out **Node) { *out = &shared }

var hook func()

func SetHook(f func()) { hook = f }

func RunHook() { hook() }
