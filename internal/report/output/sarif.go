package output

import (
	"cmp"
	"go/token"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// An object is a JSON object. SARIF nests too deeply for a type at each level to be clearer.
type object = map[string]any

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	sourceRoot  = "%SRCROOT%"
)

var descriptions = map[finding.Kind]string{
	finding.Heap:      "A value is allocated on the heap under a //hot:frame function",
	finding.Box:       "A conversion to an interface allocates under a //hot:frame function",
	finding.String:    "A string is built or converted under a //hot:frame function",
	finding.Growth:    "A slice, map or pool may grow under a //hot:frame function",
	finding.Unknown:   "A call under a //hot:frame function cannot be followed",
	finding.Closure:   "A closure, goroutine or defer allocates under a //hot:frame function",
	finding.Escape:    "Arena memory is stored where it outlives the frame",
	finding.Dangling:  "Memory is used after it was released",
	finding.NoReset:   "A frame allocates from an arena that nothing resets",
	finding.NoReserve: "A type that holds pointers is allocated from an arena with no Reserve for it",
	finding.Directive: "A //hot: directive is faulty or has no effect",
}

// SARIF writes the findings as a SARIF 2.1.0 log. Each chain is a code flow.
func SARIF(w io.Writer, r Run, o Options) error {
	s := sarifWriter{Options: o}
	rules := convert(slices.Collect(finding.AllKinds.All()), func(k finding.Kind) object {
		return object{"id": k.String(), "shortDescription": object{"text": descriptions[k]}}
	})
	return encode(w, object{
		"$schema": sarifSchema,
		"version": "2.1.0",
		"runs": []object{{
			"tool":               object{"driver": object{"name": "zeroalloc-lint", "version": r.Version, "rules": rules}},
			"originalUriBaseIds": object{sourceRoot: object{"uri": strings.TrimSuffix(fileURI(o.Dir), "/") + "/"}},
			"columnKind":         "unicodeCodePoints",
			"results":            convert(r.Findings, s.result),
		}},
	})
}

type sarifWriter struct {
	Options
	source sourceLines
}

func (s *sarifWriter) result(f finding.Finding) object {
	text := f.Message
	if f.Remedy != "" {
		text += "\nremedy: " + f.Remedy
	}
	result := object{
		"ruleId":    f.Kind.String(),
		"ruleIndex": int(f.Kind),
		"level":     "error",
		"message":   message(text),
		"locations": []object{{"physicalLocation": s.physical(f.Pos, f.End)}},
	}
	var flows []object
	for i, steps := range [][]finding.Step{f.Chain, f.Why} {
		if len(steps) > 0 {
			flows = append(flows, object{
				"message":     message([]string{"chain", "why it escapes"}[i]),
				"threadFlows": []object{{"locations": convert(steps, s.step)}},
			})
		}
	}
	if flows != nil {
		result["codeFlows"] = flows
	}
	if s.All && len(f.Sites) > 1 {
		var related []object
		for i, site := range f.Sites[1:] {
			location := s.location(finding.Step{Pos: site.Pos, Text: describe(site)})
			location["id"] = i // the list may hold no repeats
			related = append(related, location)
		}
		result["relatedLocations"] = related
	}
	if class, size := cost(f); size > 0 {
		result["properties"] = object{"class": class, "size": size}
	} else if class != "" {
		result["properties"] = object{"class": class}
	}
	return result
}

func (s *sarifWriter) step(step finding.Step) object { return object{"location": s.location(step)} }

func (s *sarifWriter) location(step finding.Step) object {
	location := object{"message": message(step.Text)}
	if step.Pos.IsValid() {
		location["physicalLocation"] = s.physical(step.Pos, token.Position{})
	}
	return location
}

func (s *sarifWriter) physical(pos, end token.Position) object {
	artifact := object{"uri": fileURI(pos.Filename)}
	if name := s.Name(pos.Filename); !filepath.IsAbs(filepath.FromSlash(name)) {
		artifact = object{"uri": (&url.URL{Path: name}).String(), "uriBaseId": sourceRoot}
	}
	region := object{"startLine": cmp.Or(pos.Line, 1)}
	if pos.Column > 0 {
		region["startColumn"] = s.source.runeColumn(pos)
	}
	if end.IsValid() && end.Column > 0 {
		region["endLine"], region["endColumn"] = end.Line, s.source.runeColumn(end)
	}
	return object{"artifactLocation": artifact, "region": region}
}

// message escapes brackets, with which SARIF marks a link: fns[i](1) would be one.
func message(text string) object {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(text)
	}
	return object{"text": text}
}

func fileURI(file string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()
}
