package baseline

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
)

const sample = "zeroalloc-baseline 2\n" +
	"# Known findings and the calls that lead to them, written by zeroalloc-lint -update-baseline.\n" +
	"# Columns: function, kind, class, expression or callee, file, file of the root, type.\n" +
	"-\tnoreserve\t-\tarena.New[T](a)\tworld/vars.go\t-\tsite\n" +
	"game.Draw\tbox\talways\tfmt.Sprintf(\"%d #\", n)\thud.go\t-\tlibrary, any caller\n" +
	"game/world.World.Burst\theap\tonce\t&Particle{…}\tworld/odd name.go\tgame.go\tsite\n" +
	"game/world.World.Step\t-\t-\tWorld.Step\tworld/step.go\tgame.go\ttarget\n" +
	"game/world.World.Step\t-\tloop\tgame/world.World.Burst\tworld/step.go\tgame.go\tcall\n"

const firstSample = "zeroalloc-baseline 1\n" +
	"game.Draw\tbox\talways\tfmt.Sprintf(\"%d #\", n)\thud.go\t-\t0123abcd,0123abcd,ffffffff\n" +
	"game/world.World.Burst\theap\tonce\t&Particle{…}\tworld/odd name.go\tgame.go\t-\n"

func TestVariantsReadTheSame(t *testing.T) {
	lines := strings.SplitAfter(sample, "\n")
	for name, text := range map[string]string{
		"plain":           sample,
		"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"BOM":             "\uFEFF" + sample,
		"trailing blanks": strings.ReplaceAll(sample, "\n", " \t \n"),
		"blank lines":     "\n" + strings.ReplaceAll(sample, "\n", "\n\n"),
		"no last newline": strings.TrimSuffix(sample, "\n"),
		"unsorted":        lines[0] + lines[7] + lines[5] + lines[6] + lines[4] + lines[3],
	} {
		entries, err := parse([]byte(text))
		if got := string(format(entries)); err != nil || got != sample {
			t.Errorf("%s: error %v, and read as\n%s", name, err, got)
		}
	}
}

func TestDamageNamesItsLine(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"", "1: this is not a baseline"},
		{"\n{\n", "2: this is not a baseline"},
		{"zeroalloc-baseline 3\n", "1: this baseline has format 3"},
		{"\xff\xfez\x00", "1: this is not UTF-8"},
		{sample + "<<<<<<< HEAD\n", "9: unresolved merge conflict"},
		{sample[:len(sample)-12], "8: an entry has 7 columns"},
		{strings.ReplaceAll(sample, "\t", "    "), "4: an entry has 7 columns with tabs"},
		{strings.Replace(sample, "\tbox", "\tboxing", 1), `5: "boxing" is not a kind`},
		{strings.Replace(sample, "\tnoreserve", "\tdirective", 1), `4: "directive" is not a kind`},
		{strings.Replace(sample, "\tonce", "\trarely", 1), `6: "rarely" is not a class`},
		{strings.Replace(sample, "noreserve\t-", "noreserve\tonce", 1), "4: kind noreserve has no class"},
		{strings.Replace(sample, "hud.go", "-", 1), "5: the entry names no file"},
		{sample[:len(sample)-2], `8: "cal" is not a type of entry`},
		{strings.Replace(sample, "\tloop", "\talways", 1), "8: a call has no kind or class"},
		{strings.Replace(firstSample, "ffffffff", "fff", 1), "2: the sites are damaged"},
	} {
		if _, err := parse([]byte(test.text)); err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

// Whatever is accepted survives being written and read again; whatever is refused names a line.
func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte(firstSample))
	f.Add([]byte("\uFEFFzeroalloc-baseline 1\r\n=======\r\n"))
	numbered := regexp.MustCompile(`^\d+: `)
	f.Fuzz(func(t *testing.T, text []byte) {
		entries, err := parse(text)
		if err != nil {
			if !numbered.MatchString(err.Error()) {
				t.Fatalf("no line in %q", err)
			}
			return
		}
		written := format(entries)
		again, err := parse(written)
		if err != nil || len(again) != len(entries) || !bytes.Equal(format(again), written) {
			t.Fatalf("%q was read back as %q, with error %v", written, format(again), err)
		}
	})
}
