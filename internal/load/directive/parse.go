// Package directive reads //hot: comments and finds what each applies to.
package directive

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// A Verb is the word after "//hot:".
type Verb string

// The verbs.
const (
	Frame    Verb = "frame"
	Allow    Verb = "allow"
	Cold     Verb = "cold"
	Trust    Verb = "trust"
	Tolerate Verb = "tolerate"
	Scratch  Verb = "scratch"
)

const (
	prefix    = "//hot:"
	wideColon = '\uff1a' // what a Chinese or Japanese keyboard types
)

var verbs = [...]Verb{Frame, Allow, Cold, Trust, Tolerate, Scratch}

// A Directive is the meaning of one comment.
type Directive struct {
	Verb   Verb
	Steady bool          // Frame
	Kinds  finding.Kinds // Allow
	Name   string        // of what it applies to; always set for Trust and Tolerate
	Reason string
}

// String returns the directive as it is written, without its reason.
func (d Directive) String() string {
	words := []string{prefix + string(d.Verb)}
	var kinds []string
	for k := range d.Kinds.All() {
		kinds = append(kinds, k.String())
	}
	if d.Steady {
		words = append(words, "steady")
	}
	if argument := strings.Join(kinds, ",") + d.Name; argument != "" {
		words = append(words, argument)
	}
	return strings.Join(words, " ")
}

// An Error is a comment that was meant as a directive but is none.
type Error struct {
	Message   string
	Corrected string // the comment as it was surely meant, or ""
}

func (e *Error) Error() string { return e.Message }

// Parse reads a comment, with its markers. It returns nil and nil for an ordinary comment.
func Parse(comment string) (*Directive, *Error) {
	comment = strings.TrimRightFunc(comment, unicode.IsSpace)
	word, rest := cutWord(comment)
	name, exact := strings.CutPrefix(word, prefix)
	if exact && slices.Contains(verbs[:], Verb(name)) {
		return parseArguments(Verb(name), rest)
	}
	if verb, rest, ok := nearMiss(comment); ok {
		err := &Error{Message: fmt.Sprintf("%q is not a directive: write %s%s", spelling(comment, rest), prefix, verb)}
		if _, bad := parseArguments(verb, rest); bad == nil && !strings.Contains(rest, "\n") {
			err.Corrected = strings.TrimSpace(prefix + string(verb) + " " + rest)
		}
		return nil, err
	}
	if exact && name != "" {
		return nil, &Error{Message: fmt.Sprintf("%q is not a directive: there are frame, allow, cold, trust, tolerate and scratch", word)}
	}
	return nil, nil
}

// spelling returns the part of a comment that comes before its arguments.
func spelling(comment, arguments string) string {
	if i := strings.LastIndex(comment, arguments); arguments != "" && i >= 0 {
		comment = comment[:i]
	}
	return strings.TrimSpace(comment)
}

func cutWord(s string) (word, rest string) {
	if i := strings.IndexFunc(s, unicode.IsSpace); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

func parseArguments(verb Verb, text string) (*Directive, *Error) {
	text, _, _ = strings.Cut(" "+text+" ", " // ") // a comment on the directive
	arguments, reason, _ := strings.Cut(strings.ReplaceAll(text, "\t", " ")+" ", " --")
	arguments = strings.TrimSpace(arguments)
	d := &Directive{Verb: verb, Reason: strings.TrimSpace(reason)}
	fail := func(format string, args ...any) (*Directive, *Error) {
		return nil, &Error{Message: prefix + string(verb) + " " + fmt.Sprintf(format, args...)}
	}
	switch verb {
	case Frame:
		if first, rest := cutWord(arguments); first == "steady" {
			d.Steady, d.Name = true, rest
		} else {
			d.Name = arguments
		}
		if d.Name != "" && !isName(d.Name) {
			return fail("takes nothing or \"steady\", and at the top level of a file a name, not %q", arguments)
		}
		return d, nil
	case Scratch:
		if arguments != "" {
			return fail("takes no argument, and has %q", arguments)
		}
		return d, nil
	case Allow:
		if arguments == "" {
			return fail("needs a kind: write //hot:allow kind -- reason")
		}
		for part := range strings.SplitSeq(arguments, ",") {
			name, more := cutWord(strings.TrimSpace(part))
			kind, ok := finding.ParseKind(name)
			if !ok || !finding.Waivable.Has(kind) {
				return fail("has the unknown kind %q: there are %s", name, waivableKinds())
			}
			if more != "" {
				return fail("needs commas between its kinds, and \"--\" before its reason")
			}
			d.Kinds |= kind.Set()
		}
	case Trust, Tolerate:
		if d.Name = arguments; !isName(d.Name) {
			return fail("needs one name and a reason: import/path.Func, import/path.Type.Method, import/path.* or import/path/..., then -- reason")
		}
	case Cold:
		if d.Name = arguments; d.Name != "" && !isName(d.Name) {
			return fail("needs \"--\" before its reason")
		}
	}
	if d.Reason == "" {
		return fail("needs a reason: write %s -- reason", d)
	}
	return d, nil
}

// isName reports whether text is one word, with a dot after its import path.
func isName(text string) bool {
	name, more := cutWord(text)
	last := name[strings.LastIndex(name, "/")+1:]
	return more == "" && (strings.Contains(strings.Trim(last, "."), ".") || strings.HasSuffix(name, "/...") && len(name) > len("/..."))
}

func waivableKinds() string {
	_, list := cutWord(Directive{Verb: Allow, Kinds: finding.Waivable}.String())
	return strings.ReplaceAll(list, ",", ", ")
}

// nearMiss recognizes a directive with the wrong spacing, case, markers or spelling, and returns its
// arguments. Prose such as "// hot: cold starts are slow" is none.
func nearMiss(comment string) (verb Verb, arguments string, ok bool) {
	body, isLine := strings.CutPrefix(comment, "//")
	if !isLine {
		body = strings.TrimSuffix(strings.TrimPrefix(comment, "/*"), "*/")
	}
	if strings.HasPrefix(strings.TrimSpace(body), "//") {
		return "", "", false // a quoted example
	}
	spaced := body != strings.TrimLeftFunc(body, unicode.IsSpace)
	word, rest := cutWord(strings.TrimSpace(body))
	split := false
	for range 2 { // "hot: frame", "hot :frame", "hot : frame"
		if strings.EqualFold(strings.TrimSuffix(word, ":"), "hot") && rest != "" {
			next, more := cutWord(rest)
			word, rest, split = word+next, more, true
		}
	}
	word = strings.ReplaceAll(strings.ToLower(word), string(wideColon), ":")
	if len(word) < len("hot:c") || len(word) > len("hot:tolerate")+2 || spaced && !strings.Contains(word, ":") {
		return "", "", false
	}
	limit := 1
	if strings.HasPrefix(word, "hot:") && !split || !spaced && strings.HasPrefix(word, "hto:") {
		limit = 2
	}
	for _, v := range verbs {
		if levenshtein.ComputeDistance(word, "hot:"+string(v)) > limit {
			continue
		}
		// With a space after the slashes it may be a sentence, unless the rest fits too.
		if _, bad := parseArguments(v, rest); bad == nil || !spaced || rest == "" || !split && v == Allow {
			return v, rest, true
		}
	}
	return "", "", false
}

// MayOccur reports whether a Go file may hold a directive or a near miss. It spares parsing the others.
func MayOccur(src []byte) bool {
	for {
		slash := bytes.IndexByte(src, '/')
		if slash < 0 || slash+1 == len(src) {
			return false
		}
		src = src[slash+1:]
		if src[0] != '/' && src[0] != '*' {
			continue
		}
		if startsLikeDirective(bytes.TrimLeftFunc(src[1:], unicode.IsSpace)) {
			return true
		}
	}
}

// startsLikeDirective looks at the start of a comment's first word. Within the distance that nearMiss
// accepts, that keeps its "hot", or else its colon and an h or a t.
func startsLikeDirective(text []byte) bool {
	start := make([]rune, 0, len("hot:")+1)
	for len(start) < cap(start) && len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if text = text[size:]; r != '\r' { // Go's scanner drops those
			start = append(start, unicode.ToLower(r))
		}
	}
	has := func(r rune) bool { return slices.Contains(start, r) }
	word := string(start)
	return strings.HasPrefix(word, "hot") ||
		(has(':') || has(wideColon)) && (has('h') || has('t')) && !strings.HasPrefix(word, "go:")
}
