package directive_test

import (
	"go/scanner"
	"go/token"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
)

var valid = map[string]directive.Directive{
	"//hot:frame":                     {Verb: directive.Frame},
	"//hot:frame \t\r":                {Verb: directive.Frame},
	"//hot:frame // the main loop":    {Verb: directive.Frame},
	"//hot:frame -- the main loop":    {Verb: directive.Frame, Reason: "the main loop"},
	"//hot:frame steady":              {Verb: directive.Frame, Steady: true},
	"//hot:frame\tsteady  ":           {Verb: directive.Frame, Steady: true},
	"//hot:scratch":                   {Verb: directive.Scratch},
	"//hot:cold -- level load":        {Verb: directive.Cold, Reason: "level load"},
	"//hot:cold\t--\ta -- b":          {Verb: directive.Cold, Reason: "a -- b"},
	"//hot:cold -- see https://a/b":   {Verb: directive.Cold, Reason: "see https://a/b"},
	"//hot:allow heap -- r":           {Verb: directive.Allow, Kinds: finding.Heap.Set(), Reason: "r"},
	"//hot:allow box,growth -- r":     {Verb: directive.Allow, Kinds: finding.Box.Set() | finding.Growth.Set(), Reason: "r"},
	"//hot:allow escape, string -- r": {Verb: directive.Allow, Kinds: finding.Escape.Set() | finding.String.Set(), Reason: "r"},
	"//hot:trust log.Print -- r":      {Verb: directive.Trust, Name: "log.Print", Reason: "r"},
	"//hot:trust a.com/b.T.m -- r":    {Verb: directive.Trust, Name: "a.com/b.T.m", Reason: "r"},
	"//hot:trust a.com/b.v2.* -- r":   {Verb: directive.Trust, Name: "a.com/b.v2.*", Reason: "r"},
}

// Each comment, and a part of its message.
var invalid = map[string]string{
	"//hot:frame stedy":              `takes nothing or "steady"`,
	"//hot:scratch buffer":           "takes no argument",
	"//hot:cold":                     "needs a reason: write //hot:cold -- reason",
	"//hot:cold --  ":                "needs a reason",
	"//hot:cold -- // no reason":     "needs a reason",
	"//hot:cold level load":          `needs "--"`,
	"//hot:allow":                    "needs a kind",
	"//hot:allow -- r":               "needs a kind",
	"//hot:allow box,heap":           "write //hot:allow heap,box -- reason",
	"//hot:allow alloc -- r":         `unknown kind "alloc": there are heap, box,`,
	"//hot:allow directive -- r":     `unknown kind "directive"`,
	"//hot:allow heap, -- r":         `unknown kind ""`,
	"//hot:allow heap box -- r":      "needs commas",
	"//hot:allow heap because":       `"--" before its reason`,
	"//hot:trust -- r":               "needs one name",
	"//hot:trust a.com/b -- r":       "needs one name",
	"//hot:trust a.F b.G -- r":       "needs one name",
	"//hot:trust log.Print":          "needs a reason",
	"//hot:ignore":                   "there are frame, allow, cold, trust, tolerate and scratch",
	"// hot:cold":                    `"// hot:cold" is not a directive: write //hot:cold`,
	"// hot:allow heap":              "write //hot:allow",
	"//hot:alow heap":                `"//hot:alow" is not a directive`,
	"/* hot:cold -- a\nfew lines */": "write //hot:cold",
}

// Each comment, and its correction.
var nearMisses = map[string]string{
	"// hot:frame":           "//hot:frame",
	"//\thot:frame":          "//hot:frame",
	"//\u00a0hot:frame":      "//hot:frame",
	"///hot:frame":           "//hot:frame",
	"//hot:Frame":            "//hot:frame",
	"//HOT:FRAME":            "//hot:frame",
	"//HO:FRAME":             "//hot:frame",
	"//hot:fame":             "//hot:frame",
	"//hot:farme":            "//hot:frame",
	"//hto:frame":            "//hot:frame",
	"//hot: frame":           "//hot:frame",
	"// hot : frame":         "//hot:frame",
	"//hot frame":            "//hot:frame",
	"//hot-frame":            "//hot:frame",
	"// hot\uff1aframe":      "//hot:frame",
	"//h\u1ecdt:frame":       "//hot:frame",
	"/*hot:frame*/":          "//hot:frame",
	"/*\thot:frame */":       "//hot:frame",
	"// hot:frames steady":   "//hot:frame steady",
	"// hot:allow heap -- r": "//hot:allow heap -- r",
	"//hot:Trust a.F -- r":   "//hot:trust a.F -- r",
	"// hot: cold -- r":      "//hot:cold -- r",
}

var prose = []string{
	"//", "/**/", "// hot", "//hot:", "// hot path", "// hot frame", "// Hot frames are checked.", "// hot: cold starts are slow",
	"// hot:frame marks a root.", "// hot: allow nothing here", "// hot:cold functions are skipped.", "// Use //hot:frame here.",
	"//\t//hot:frame", "// //hot:frame", "/* //hot:frame */", "// host: frame", "//go:noinline", "//nolint:all", "// hotfix: frame",
}

func TestValid(t *testing.T) {
	for comment, want := range valid {
		if got, err := directive.Parse(comment); err != nil || got == nil || *got != want {
			t.Errorf("Parse(%q) = %#v, %v", comment, got, err)
		}
	}
}

func TestInvalid(t *testing.T) {
	for comment, want := range invalid {
		if got, err := directive.Parse(comment); got != nil || err == nil || !strings.Contains(err.Message, want) || err.Corrected != "" {
			t.Errorf("Parse(%q) = %v, %#v; want an error with %q", comment, got, err, want)
		}
	}
}

func TestNearMisses(t *testing.T) {
	for comment, want := range nearMisses {
		if got, err := directive.Parse(comment); got != nil || err == nil || err.Corrected != want {
			t.Errorf("Parse(%q) = %v, %#v; want the correction %q", comment, got, err, want)
		}
	}
}

func TestProse(t *testing.T) {
	for _, comment := range prose {
		if got, err := directive.Parse(comment); got != nil || err != nil {
			t.Errorf("Parse(%q) = %v, %v", comment, got, err)
		}
	}
}

func TestMayOccurSparesOrdinaryFiles(t *testing.T) {
	const src = "//go:build linux\n\n// Package p is hot.\n// TODO(a): halve it. See https://a/b.\npackage p\n\nvar hot = 1 / 2 /"
	if directive.MayOccur([]byte(src)) {
		t.Error("MayOccur is true for a file without directives")
	}
}

func FuzzParse(f *testing.F) {
	for comment := range valid {
		f.Add(comment)
	}
	for _, comments := range []map[string]string{invalid, nearMisses} {
		for comment := range comments {
			f.Add(comment)
		}
	}
	f.Add("//h\r\ro\rt:frame") // the scanner drops carriage returns
	f.Fuzz(func(t *testing.T, src string) {
		directive.Parse(src)
		for _, comment := range commentsOf(src) {
			d, err := directive.Parse(comment)
			if d != nil && err != nil {
				t.Fatalf("Parse(%q) gives both %v and %v", comment, d, err)
			}
			if (d != nil || err != nil) && !directive.MayOccur([]byte(src)) {
				t.Errorf("MayOccur misses %q", comment)
			}
			if err == nil || err.Corrected == "" {
				continue
			}
			if d, _ := directive.Parse(err.Corrected); d == nil || strings.Contains(err.Corrected, "\n") {
				t.Errorf("%q is corrected to %q, which is no directive", comment, err.Corrected)
			}
		}
	})
}

func commentsOf(src string) (comments []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(src)), []byte(src), nil, scanner.ScanComments)
	for {
		switch _, tok, text := s.Scan(); tok {
		case token.EOF:
			return comments
		case token.COMMENT:
			comments = append(comments, text)
		}
	}
}
