// Package baseline keeps a file of known findings, so that only new ones fail a check.
package baseline

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/report/atomicfile"
)

// A File is a baseline, as it was read.
type File struct {
	Name    string // absolute
	entries []Entry
}

// An Entry is one known finding. Two findings that look alike take two entries.
type Entry struct {
	Line int // in the baseline
	Func string
	Kind finding.Kind
	Expr string
	File string // relative to the baseline, with forward slashes

	class    finding.Class
	rootFile string   // like File; "" if it is the same
	sites    []string // sorted fingerprints of what allocates under the call
}

// A key is what an entry and its finding agree on, wherever the code has moved in its package.
type key struct {
	holder string
	kind   finding.Kind
	expr   string
}

// key leaves out the kind of a call into other code, which is that of whichever site is its witness.
func (e Entry) key() key {
	if len(e.sites) > 0 {
		e.Kind = finding.Unknown
	}
	if e.Func == "" {
		return key{path.Dir(e.File), e.Kind, e.Expr}
	}
	return key{e.Func, e.Kind, e.Expr}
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

// Update writes the findings to the file, and keeps the entries of which this run can say nothing.
// It returns the number of entries that the file now holds.
func (b *File) Update(findings []finding.Finding, scope Scope) (int, error) {
	m := b.match(findings)
	var entries []Entry
	for _, p := range m.pairs {
		switch {
		case !finding.Waivable.Has(p.found.Kind):
		case p.covered && !b.judged(*p.known, scope): // a wider run wrote it, and may have seen more sites
			entries = append(entries, *p.known)
		default:
			entries = append(entries, p.found)
		}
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
	return len(entries), nil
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
	for _, s := range sitesUnder(f) {
		e.sites = append(e.sites, fingerprint(s))
	}
	slices.Sort(e.sites)
	return e
}

// sitesUnder returns the sites of f, less the one that is f itself.
func sitesUnder(f finding.Finding) []finding.Site {
	if len(f.Sites) > 0 && f.Sites[0].Func == f.Func && f.Sites[0].Expr == f.Expr {
		return f.Sites[1:]
	}
	return f.Sites
}

// fingerprint stands for a site, of which one call of fmt.Sprintf has hundreds. It is part of the format.
func fingerprint(s finding.Site) string {
	sum := sha256.Sum256([]byte(s.Func + "\t" + s.Kind.String() + "\t" + s.Expr))
	return fmt.Sprintf("%x", sum[:4])
}

func (b *File) relative(file string) string {
	if rel, err := filepath.Rel(filepath.Dir(b.Name), file); err == nil {
		file = rel
	}
	return plain(filepath.ToSlash(file))
}
