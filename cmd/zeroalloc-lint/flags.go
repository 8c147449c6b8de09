package main

import (
	_ "embed"
	"flag"
	"io"
	"slices"
)

//go:embed help.txt
var help string

// options holds the command line. help.txt describes each flag.
type options struct {
	patterns   []string
	buildFlags []string
	dir        string

	tests, all, version bool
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
	flags.BoolVar(&o.version, "version", false, "")
	return flags
}

// parseFlags takes flags before, between and after the patterns. No pattern starts with a dash.
func parseFlags(args []string) (options, error) {
	var o options
	flags := o.flagSet()
	for args = slices.Clone(args); ; args = flags.Args()[1:] {
		if err := flags.Parse(args); err != nil {
			return o, err
		}
		if flags.NArg() == 0 {
			break
		}
		o.patterns = append(o.patterns, flags.Arg(0))
	}
	if len(o.patterns) == 0 {
		o.patterns = []string{"./..."}
	}
	return o, nil
}
