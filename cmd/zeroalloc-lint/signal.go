package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// cleanupTime is how long a cancelled run has to end its children and remove its temporary files.
const cleanupTime = 500 * time.Millisecond

// untilSignal returns the exit status of run. On an interrupt or SIGTERM it cancels run, and then lets the
// signal end the process, so that a shell sees the cause.
func untilSignal(run func(context.Context) int) int {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	done := make(chan int, 1)
	go func() { done <- run(ctx) }()

	var received os.Signal
	select {
	case status := <-done:
		return status
	case received = <-signals:
	}
	signal.Stop(signals)
	cancel()
	select {
	case <-done:
	case <-time.After(cleanupTime):
	}
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(received) == nil {
		time.Sleep(cleanupTime) // another thread may take the signal
	}
	return exitUnchecked
}
