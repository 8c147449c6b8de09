package views

import (
	"bufio"
	"bytes"
	"slices"
	"strings"
)

type unit struct {
	label  []byte
	isKept bool
}

var units = []*unit{{}, {}}

func (u *unit) borrowLabel() {
	b := get("orc")
	u.label = b.Bytes()
	put(b)
}

func (u *unit) ownLabel() { u.label = []byte("elf") }

func badLabelOfEach() {
	list := units
	for _, u := range list {
		u.borrowLabel()
	}
	for _, u := range list {
		read(u.label) // want `pooled memory after`
	}
}

func goodLabelsReplaced() {
	list := units
	for _, u := range list {
		u.borrowLabel()
	}
	for _, u := range list {
		u.ownLabel()
	}
	for _, u := range list {
		read(u.label)
	}
}

func showLabels(list []*unit) {
	b := get("orc")
	defer put(b)
	for _, u := range list {
		u.label = b.Bytes()
	}
	for _, u := range list {
		read(u.label)
	}
}

func goodLabelsOfEachCall() {
	showLabels(units)
	showLabels(units)
}

func goodLabelsOfKept() {
	list := units
	for i, u := range list {
		b := get("orc")
		if u.label, u.isKept = b.Bytes(), i == 0; !u.isKept {
			put(b)
		}
	}
	for _, u := range list {
		if u.isKept {
			read(u.label)
		}
	}
}

type agenda struct{ tasks []func() }

func (a *agenda) run() {
	for _, task := range a.tasks {
		task()
	}
	a.tasks = a.tasks[:0]
}

func (a *agenda) plan() {
	b := get("orc")
	defer put(b)
	data := b.Bytes()
	a.tasks = append(a.tasks, func() {
		read(data) // want `pooled memory after`
	})
}

func badStoredClosure() {
	a := new(agenda)
	a.plan()
	a.run()
}

func (a *agenda) planAndRun() {
	b := get("orc")
	defer put(b)
	data := b.Bytes()
	a.tasks = append(a.tasks, func() { read(data) })
	a.run()
}

func goodClosureRunInTime() {
	a := new(agenda)
	a.planAndRun()
	a.run()
}

func badCollected() {
	b := get("orc\nelf")
	lines := slices.Collect(bytes.Lines(b.Bytes()))
	put(b)
	readAll(lines) // want `pooled memory after`
}

func goodCollectedFromCopy() {
	b := get("orc\nelf")
	lines := slices.Collect(bytes.Lines(bytes.Clone(b.Bytes())))
	put(b)
	readAll(lines)
}

func badScannerBytes() {
	b := get("room for a line")
	lines := bufio.NewScanner(strings.NewReader("orc\n"))
	lines.Buffer(b.Bytes(), b.Len())
	lines.Scan()
	line := lines.Bytes()
	put(b)
	read(line) // want `pooled memory after`
}

func goodScannerText() {
	b := get("room for a line")
	lines := bufio.NewScanner(strings.NewReader("orc\n"))
	lines.Buffer(b.Bytes(), b.Len())
	lines.Scan()
	line := lines.Text()
	put(b)
	if lines.Err() == nil {
		read([]byte(line))
	}
}
