package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"io"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/zeroalloc/zeroalloc/internal/report/output"
)

//go:embed help.txt
var help string

// options holds the command line. help.txt describes each flag.
type options struct {
	patterns   []string
	buildFlags []string
	dir        string
	format     string
	baseline   string
	explained  token.Position
	top        int

	profileName string
	frames      int

	tests, modules, all, report, version bool
	updateBaseline, fix, diff            bool

	lsp, watch bool
}

var formats = map[string]func(io.Writer, output.Run, output.Options) error{
	"text":   output.Text,
	"json":   output.JSON,
	"sarif":  output.SARIF,
	"github": output.GitHub,
}

func (o *options) flagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("zeroalloc-lint", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.dir, "C", ".", "")
	flags.Func("tags", "", func(tags string) error { // an empty list still overrides GOFLAGS
		o.buildFlags = []string{"-tags=" + tags}
		return nil
	})
	flags.BoolVar(&o.tests, "test", false, "")
	flags.BoolVar(&o.all, "all", false, "")
	flags.BoolVar(&o.lsp, "lsp", false, "")
	flags.BoolVar(&o.watch, "watch", false, "")
	flags.BoolVar(&o.modules, "modules", false, "")
	flags.StringVar(&o.format, "format", "text", "")
	flags.BoolVar(&o.report, "report", false, "")
	flags.Func("explain", "", o.setExplained)
	flags.StringVar(&o.profileName, "profile", "", "")
	flags.Func("frames", "", o.setFrames)
	flags.Func("top", "", o.setTop)
	flags.BoolVar(&o.version, "version", false, "")
	flags.StringVar(&o.baseline, "baseline", "", "")
	flags.BoolVar(&o.updateBaseline, "update-baseline", false, "")
	flags.BoolVar(&o.diff, "diff", false, "")
	flags.BoolVar(&o.fix, "fix", false, "")
	return flags
}

// setExplained takes file:line, or a position as a finding prints it.
func (o *options) setExplained(position string) error {
	parts := regexp.MustCompile(`^(.+?):([1-9]\d{0,8})(:\d+)?:?$`).FindStringSubmatch(position)
	if parts == nil {
		return errors.New("it takes file:line, such as game.go:12")
	}
	o.explained.Filename = filepath.Clean(parts[1])
	o.explained.Line, _ = strconv.Atoi(parts[2])
	return nil
}

func (o *options) setTop(n string) (err error) {
	if o.top, err = strconv.Atoi(n); err != nil || o.top < 1 {
		return errors.New("it takes how many findings to show, such as 10")
	}
	return nil
}

// parseFlags takes flags before, between and after the patterns. No pattern starts with a dash.
func parseFlags(args []string) (options, error) {
	var o options
	flags := o.flagSet()
	for ; ; args = flags.Args()[1:] {
		if err := flags.Parse(args); err != nil {
			return o, err
		}
		if flags.NArg() == 0 {
			break
		}
		o.patterns = append(o.patterns, flags.Arg(0))
	}
	return o, o.validate()
}

func (o *options) validate() error {
	switch {
	case formats[o.format] == nil:
		return fmt.Errorf("-format is text, json, sarif or github, not %q", o.format)
	case (o.lsp || o.watch) && (o.fix || o.updateBaseline):
		return errors.New("-lsp and -watch write no files, so they cannot go with -fix or -update-baseline")
	case o.lsp && (o.watch || o.top > 0 || o.format != "text" || o.report || o.diff || o.explained.IsValid()):
		return errors.New("-lsp speaks only to an editor, so it cannot go with -watch or a flag that says what to print")
	case o.modules && len(o.patterns) > 0:
		return fmt.Errorf("-modules checks every package of every module, so it takes no %s", o.patterns[0])
	case o.updateBaseline && o.baseline == "":
		return errors.New("-update-baseline needs -baseline=FILE")
	case o.frames > 0 && o.profileName == "":
		return errors.New("-frames needs -profile=FILE")
	case o.profileName != "" && o.fix && !o.diff:
		return errors.New("-fix changes the lines that a profile names, so it cannot go with -profile")
	case o.report && o.format != "text" && o.format != "json":
		return fmt.Errorf("-report has no %s form: use -format=text or -format=json", o.format)
	case o.explained.IsValid() && (o.format != "text" || o.report || o.diff || o.fix || o.baseline != ""):
		return errors.New("-explain prints text about one line, so it cannot go with -format, -report, -baseline, -diff or -fix")
	case o.top > 0 && (o.format != "text" && o.format != "json" || o.report || o.diff || o.explained.IsValid()):
		return errors.New("-top prints text or JSON in place of the findings, so it cannot go with another -format, -report, -explain or -diff")
	case o.diff && (o.format != "text" || o.report || o.updateBaseline):
		return errors.New("-diff prints a patch and changes nothing, so it cannot go with -format, -report or -update-baseline")
	}
	return nil
}
