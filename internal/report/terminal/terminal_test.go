package terminal

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	for wait, want := range map[time.Duration]string{
		1500 * time.Millisecond: "",
		3500 * time.Millisecond: "\rbusy (2s)\rbusy (3s)\r         \r",
	} {
		synctest.Test(t, func(t *testing.T) { // on a simulated clock
			var screen strings.Builder
			stop := progress(&screen, "busy")
			time.Sleep(wait)
			stop()
			if screen.String() != want {
				t.Errorf("after %v: %q, want %q", wait, screen.String(), want)
			}
		})
	}
}

func TestOnlyOnTerminal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pipe strings.Builder
		stop := Progress(&pipe, "busy")
		time.Sleep(time.Minute)
		stop()
		if pipe.Len() > 0 || EnableColour(&pipe) {
			t.Errorf("a pipe got colour, or %q", pipe.String())
		}
	})
}
