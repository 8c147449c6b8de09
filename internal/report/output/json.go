package output

import (
	"encoding/json"
	"go/token"
	"io"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// The JSON document. Fields may be added; a change to these needs a new jsonFormat.
const jsonFormat = 1

type (
	jsonDocument struct {
		Format   int           `json:"format"`
		Findings []jsonFinding `json:"findings"`
		Gone     []jsonGone    `json:"gone"`
		Roots    []jsonRoot    `json:"roots,omitempty"`
		Top      *jsonTop      `json:"top,omitempty"`
		Summary  jsonSummary   `json:"summary"`
		Profile  *jsonProfile  `json:"profile,omitempty"`
	}
	jsonPlace struct {
		File   string `json:"file,omitempty"`
		Line   int    `json:"line,omitempty"`
		Column int    `json:"column,omitempty"`
	}
	jsonFinding struct {
		jsonPlace
		EndLine   int        `json:"endLine,omitempty"`
		EndColumn int        `json:"endColumn,omitempty"`
		Kind      string     `json:"kind"`
		Class     string     `json:"class,omitempty"`
		Size      int64      `json:"size,omitempty"`
		Message   string     `json:"message"`
		Function  string     `json:"function,omitempty"`
		Expr      string     `json:"expression,omitempty"`
		Root      string     `json:"root,omitempty"`
		Chain     []jsonStep `json:"chain"`
		Why       []jsonStep `json:"why"`
		Sites     []jsonSite `json:"sites"`
		Remedy    string     `json:"remedy,omitempty"`
		Fix       *jsonFix   `json:"fix,omitempty"`

		Measured *jsonMeasured `json:"measured,omitempty"`
	}
	jsonStep struct {
		jsonPlace
		Text string `json:"text"`
	}
	jsonSite struct {
		jsonPlace
		Kind     string `json:"kind"`
		Class    string `json:"class"`
		Size     int64  `json:"size,omitempty"`
		Function string `json:"function"`
		Expr     string `json:"expression"`
		Effect   string `json:"effect"`
	}
	jsonFix struct {
		Message string     `json:"message"`
		Edits   []jsonEdit `json:"edits"`
	}
	jsonEdit struct {
		File  string `json:"file"`
		Start int    `json:"start"`
		End   int    `json:"end"`
		Text  string `json:"text"`
	}
	jsonGone struct {
		jsonPlace
		Kind     string `json:"kind"`
		Function string `json:"function,omitempty"`
		Expr     string `json:"expression,omitempty"`
	}
	jsonRoot struct {
		jsonPlace
		Name      string       `json:"name"`
		Verdict   string       `json:"verdict"`
		Steady    bool         `json:"steady"`
		Contract  string       `json:"contract,omitempty"`
		Functions int          `json:"functions"`
		Findings  int          `json:"findings"`
		Tolerated int          `json:"tolerated"`
		Waivers   []jsonWaiver `json:"waivers"`

		Measured *jsonMeasured `json:"measured,omitempty"`
	}
	jsonWaiver struct {
		jsonPlace
		Directive string `json:"directive"`
		Reason    string `json:"reason"`

		Measured *jsonMeasured `json:"measured,omitempty"`
	}
	jsonSummary struct {
		Roots          int `json:"roots"`
		Functions      int `json:"functions"`
		Findings       int `json:"findings"`
		Waived         int `json:"waived"`
		Baselined      int `json:"baselined"`
		Tolerated      int `json:"tolerated"`
		Uninstantiated int `json:"uninstantiated"`
	}
)

// JSON writes the run as one document.
func JSON(w io.Writer, r Run, o Options) error {
	s := r.Summary
	return encode(w, jsonDocument{
		Format:   jsonFormat,
		Findings: convert(r.Findings, o.jsonFinding),
		Gone: convert(r.Gone, func(g Gone) jsonGone {
			return jsonGone{o.jsonPlace(g.Pos), g.Kind.String(), g.Func, g.Expr}
		}),
		Profile: o.jsonProfile(r.Profile),
		Roots:   convert(r.Roots, o.jsonRoot),
		Top:     o.jsonTop(r.Top),
		Summary: jsonSummary{s.Roots, s.Functions, len(r.Findings), s.Waived, r.Baselined, s.Tolerated, s.Uninstantiated},
	})
}

func (p Paths) jsonFinding(f finding.Finding) jsonFinding {
	step := func(s finding.Step) jsonStep { return jsonStep{p.jsonPlace(s.Pos), s.Text} }
	j := jsonFinding{
		jsonPlace: p.jsonPlace(f.Pos), EndLine: f.End.Line, EndColumn: f.End.Column,
		Kind: f.Kind.String(), Message: f.Message, Function: f.Func, Expr: f.Expr, Root: f.Root, Remedy: f.Remedy,
		Chain: convert(f.Chain, step),
		Why:   convert(f.Why, step),
		Sites: convert(f.Sites, func(s finding.Site) jsonSite {
			return jsonSite{p.jsonPlace(s.Pos), s.Kind.String(), s.Class.String(), s.Size, s.Func, s.Expr, s.Effect}
		}),
	}
	j.Class, j.Size = cost(f)
	j.Measured = p.jsonMeasured(f.Measured)
	if f.Fix != nil {
		j.Fix = &jsonFix{f.Fix.Message, convert(f.Fix.Edits, func(e finding.Edit) jsonEdit {
			return jsonEdit{p.Name(e.File), e.Start, e.End, e.Text}
		})}
	}
	return j
}

// cost returns the class and size of an allocation, and zero values for any other finding.
func cost(f finding.Finding) (class string, size int64) {
	if !finding.Allocations.Has(f.Kind) {
		return "", 0
	}
	if len(f.Sites) > 0 {
		size = f.Sites[0].Size
	}
	return f.Class.String(), size
}

func (p Paths) jsonRoot(r finding.Root) jsonRoot {
	waivers := convert(r.Waivers, func(w finding.Waiver) jsonWaiver {
		return jsonWaiver{p.jsonPlace(w.Pos), w.Directive, w.Reason, p.jsonMeasured(w.Measured)}
	})
	return jsonRoot{p.jsonPlace(r.Pos), r.Name, verdict(r), r.Steady, r.Contract, r.Functions, r.Findings, r.Tolerated, waivers, p.jsonMeasured(r.Measured)}
}

func (p Paths) jsonPlace(pos token.Position) jsonPlace {
	if !pos.IsValid() {
		return jsonPlace{}
	}
	return jsonPlace{p.Name(pos.Filename), pos.Line, pos.Column}
}

// convert never returns nil, which would be written as null.
func convert[From, To any](list []From, f func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = f(item)
	}
	return converted
}

func encode(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}
