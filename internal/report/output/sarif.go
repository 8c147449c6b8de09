package output

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"go/token"
	"io"
	"net/url"
	"os"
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
	fullList    = "-format=json lists all"
)

// sarifLimits bounds a log.
type sarifLimits struct {
	results        int
	locations      int // of one result, with the related ones
	steps          int // of one code flow; a result has up to two
	compressedSize int
}

// GitHub rejects an upload that passes one of these. Its limit on size is 10 MB, after it has added to the log.
var gitHubLimits = sarifLimits{results: 25_000, locations: 1_000, steps: 10_000 / 2, compressedSize: 9_000_000}

// SARIF writes the findings as a SARIF 2.1.0 log that GitHub accepts. Each chain is a code flow.
func SARIF(w io.Writer, r Run, o Options) error {
	s := sarifWriter{Options: o, limits: gitHubLimits}
	return s.write(w, r)
}

type sarifWriter struct {
	Options
	limits sarifLimits
	source sourceLines
	hashes map[string][]string // by file
}

// write makes a log that is too large again, first with less detail and then with fewer results.
func (s *sarifWriter) write(w io.Writer, r Run) error {
	const leastDetail = 10
	for {
		var log bytes.Buffer
		if err := encode(&log, s.log(r)); err != nil {
			return err
		}
		switch l := &s.limits; {
		case log.Len() <= l.compressedSize || compressedSize(log.Bytes()) <= l.compressedSize || l.results == 0:
			_, err := log.WriteTo(w)
			return err
		case l.locations > leastDetail:
			l.locations = max(l.locations/10, leastDetail)
			l.steps = l.locations
		default:
			l.results = min(l.results, len(r.Findings)) / 2
		}
	}
}

func compressedSize(data []byte) int {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	w.Write(data)
	w.Close()
	return compressed.Len()
}

func (s *sarifWriter) log(r Run) object {
	driver := object{"name": "zeroalloc-lint", "version": r.Version, "rules": convert(slices.Collect(finding.AllKinds.All()), sarifRule)}
	run := object{
		"tool":               object{"driver": driver},
		"originalUriBaseIds": object{sourceRoot: object{"uri": strings.TrimSuffix(fileURI(s.Dir), "/") + "/"}},
		"columnKind":         "unicodeCodePoints",
	}
	if r.Profile != nil {
		run["properties"] = object{"profile": s.jsonProfile(r.Profile)}
	}
	findings := r.Findings
	if cut := len(findings) - s.limits.results; cut > 0 {
		findings = ranked(findings)[:s.limits.results]
		note := fmt.Sprintf("%d of %d findings are left out, to keep within GitHub's limits (%s)", cut, len(r.Findings), fullList)
		run["invocations"] = []object{{
			"executionSuccessful":        true,
			"toolExecutionNotifications": []object{{"level": "warning", "message": message(note)}},
		}}
	}
	run["results"] = convert(findings, s.result)
	return object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{run}}
}

func (s *sarifWriter) result(f finding.Finding) object {
	f = placed(f)
	result := object{
		"ruleId":              f.Kind.String(),
		"ruleIndex":           int(f.Kind),
		"level":               "error",
		"locations":           []object{{"physicalLocation": s.physical(f.Pos, f.End)}},
		"partialFingerprints": object{"primaryLocationLineHash": s.fingerprint(f)},
	}
	text := f.Message
	if f.Measured != nil {
		text += "\n" + strings.Join(s.measuredLines(f.Measured), "\n")
	}
	if f.Remedy != "" {
		text += "\nremedy: " + f.Remedy
	}
	var flows []object
	for i, steps := range [][]finding.Step{f.Chain, f.Why} {
		if len(steps) > 0 {
			flows = append(flows, object{
				"message":     message([]string{"chain", "why it escapes"}[i]),
				"threadFlows": []object{{"locations": s.flow(steps, f.Pos)}},
			})
		}
	}
	if flows != nil {
		result["codeFlows"] = flows
	}
	if s.All && len(f.Sites) > 1 {
		if cut := len(f.Sites) - s.limits.locations; cut > 0 {
			text += fmt.Sprintf("\n%d of %d sites are left out, to keep within GitHub's limits (%s)", cut, len(f.Sites), fullList)
		}
		var related []object
		for i, site := range f.Sites[1:min(len(f.Sites), s.limits.locations)] {
			location := s.location(site.Pos, f.Pos, describe(site))
			location["id"] = i // the list may hold no repeats
			related = append(related, location)
		}
		result["relatedLocations"] = related
	}
	result["message"] = message(text)
	if class, size := cost(f); size > 0 {
		result["properties"] = object{"class": class, "size": size}
	} else if class != "" {
		result["properties"] = object{"class": class}
	}
	if properties, ok := result["properties"].(object); ok && f.Measured != nil {
		properties["measured"] = s.jsonMeasured(f.Measured)
	}
	return result
}

// flow returns the locations of a code flow. One that is too long keeps its ends.
func (s *sarifWriter) flow(steps []finding.Step, last token.Position) (locations []object) {
	if len(steps) > s.limits.steps {
		each := (s.limits.steps - 1) / 2
		gap := finding.Step{Text: fmt.Sprintf("%d steps are left out, to keep within GitHub's limits (%s)", len(steps)-2*each, fullList)}
		steps = slices.Concat(steps[:each], []finding.Step{gap}, steps[len(steps)-each:])
	}
	for _, step := range steps {
		locations = append(locations, object{"location": s.location(step.Pos, last, step.Text)})
		if inFile(step.Pos) {
			last = step.Pos
		}
	}
	return locations
}

// location falls back on another position if pos is in no file, since GitHub needs one.
func (s *sarifWriter) location(pos, fallback token.Position, text string) object {
	if !inFile(pos) {
		pos = fallback
	}
	return object{"message": message(text), "physicalLocation": s.physical(pos, token.Position{})}
}

// physical gives all four bounds of the region, as GitHub asks. With no end, it runs to that of its line.
func (s *sarifWriter) physical(pos, end token.Position) object {
	artifact := object{"uri": fileURI(pos.Filename)}
	if name := s.Name(pos.Filename); !filepath.IsAbs(filepath.FromSlash(name)) {
		artifact = object{"uri": (&url.URL{Path: name}).String(), "uriBaseId": sourceRoot}
	}
	pos.Line = max(pos.Line, 1)
	if !end.IsValid() || end.Column == 0 {
		end = pos
		end.Column = max(len(s.source.at(pos))+1, pos.Column)
	}
	return object{"artifactLocation": artifact, "region": object{
		"startLine": pos.Line, "startColumn": s.source.runeColumn(pos),
		"endLine": end.Line, "endColumn": s.source.runeColumn(end),
	}}
}

// fingerprint identifies a result from one commit to the next, when its line has moved.
func (s *sarifWriter) fingerprint(f finding.Finding) string {
	hashes, ok := s.hashes[f.Pos.Filename]
	if !ok {
		if text, err := os.ReadFile(f.Pos.Filename); err == nil {
			hashes = lineHashes(string(text))
		}
		if s.hashes == nil {
			s.hashes = map[string][]string{}
		}
		s.hashes[f.Pos.Filename] = hashes
	}
	if 1 <= f.Pos.Line && f.Pos.Line <= len(hashes) {
		return hashes[f.Pos.Line-1]
	}
	sum := sha256.Sum256([]byte(f.Func + " " + f.Expr)) // a line directive may name a file that is not there
	return fmt.Sprintf("%x:1", sum[:8])
}

var (
	escapeBraces   = strings.NewReplacer("{", "{{", "}", "}}")
	escapeBrackets = strings.NewReplacer("[", `\[`, "]", `\]`)
)

// message escapes braces, with which SARIF marks a placeholder, and brackets where they would mark a link,
// as in fns[i](1).
func message(text string) object {
	if strings.Contains(text, "](") {
		text = escapeBrackets.Replace(text)
	}
	return object{"text": escapeBraces.Replace(text)}
}

func fileURI(file string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()
}
