// Package baseline keeps a file of known findings, so that only new ones fail a check.
package baseline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/report/atomicfile"
)

// A File is a baseline, as it was read.
type File struct {
	Name    string // absolute
	entries []Entry
}

// An Entry is one known finding, or one known call on the way to one. Two that look alike take two entries.
type Entry struct {
	Line int // in the baseline
	Func string
	Kind finding.Kind
	Expr string // for a call, its callee
	File string // relative to the baseline, with forward slashes

	form      form
	class     finding.Class
	inLoop    bool   // of a call
	rootFile  string // like File; "" if it is the same
	anyCaller bool   // it was first written in format 1, which does not say what calls its function
}

// A form says what an entry records.
type form uint8

const (
	site    form = iota // a finding in the user's code
	library             // a finding under a call that leaves that code, whichever site is its witness
	call                // a call that leads to a finding
	target              // a function that leads to a finding, and that an indirect call or a library may run
)

func (e Entry) isFinding() bool { return e.form <= library }

// A key is what an entry and its finding agree on, wherever the code has moved in its package.
type key struct {
	holder, expr string
	form         form // site for a library too: an upgrade may turn one into the other
}

func (e Entry) key() key {
	k := key{e.Func, e.Expr, e.form}
	if e.Func == "" {
		k.holder = path.Dir(e.File)
	}
	if e.isFinding() {
		k.form = site
	}
	return k
}

// Read reads the baseline with an absolute name. With create set, a missing or empty file holds no entries.
func Read(name string, create bool) (*File, error) {
	text, err := os.ReadFile(name)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case create && (missing || err == nil && len(text) == 0):
		return &File{Name: name}, nil
	case missing:
		return nil, fmt.Errorf("there is no baseline %s: add -update-baseline to write it", name)
	case err != nil:
		return nil, fmt.Errorf("cannot read the baseline: %w", err)
	}
	entries, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline: %s:%w", name, err)
	}
	return &File{name, entries}, nil
}

// Update writes the findings of a report and the calls on its graph to the file, and keeps the entries of
// which this run can say nothing. It returns the number of findings that the file now holds.
func (b *File) Update(r finding.Report, scope Scope) (findings int, err error) {
	var found []Entry
	for _, f := range r.Findings {
		if finding.Waivable.Has(f.Kind) {
			found = append(found, b.entry(f))
		}
	}
	for _, c := range b.hotCalls(r.Graph) {
		found = append(found, c.Entry)
	}
	m := b.match(found)
	var entries []Entry
	for _, p := range m.pairs {
		if p.covered && !b.judged(*p.known, scope) { // a wider run wrote it, and may have seen a worse class
			p.found = *p.known
		} else if p.covered && p.found.form == library {
			p.found.Kind = p.known.Kind // so that another witness changes no line
		}
		entries = append(entries, p.found)
	}
	for _, e := range m.unmatched {
		if !b.judged(e, scope) {
			entries = append(entries, e)
		}
	}
	if err := atomicfile.Write(b.Name, format(entries)); err != nil {
		return 0, err
	}
	b.entries = entries
	for _, e := range entries {
		if e.isFinding() {
			findings++
		}
	}
	return findings, nil
}

// entry returns the entry that would record f.
func (b *File) entry(f finding.Finding) Entry {
	e := Entry{Func: plain(f.Func), Kind: f.Kind, Expr: plain(f.Expr), File: b.relative(f.Pos.Filename)}
	if finding.Allocations.Has(f.Kind) {
		e.class = f.Class
	}
	if len(f.Chain) > 0 && f.Root != "" && f.Chain[0].Pos.IsValid() && f.Chain[0].Pos.Filename != f.Pos.Filename {
		e.rootFile = b.relative(f.Chain[0].Pos.Filename)
	}
	if len(f.Sites) > 0 && (f.Sites[0].Func != f.Func || f.Sites[0].Expr != f.Expr) {
		e.form = library
	}
	return e
}

func (b *File) relative(file string) string {
	if rel, err := filepath.Rel(filepath.Dir(b.Name), file); err == nil {
		file = rel
	}
	return plain(filepath.ToSlash(file))
}
