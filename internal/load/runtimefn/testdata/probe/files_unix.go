//go:build unix

package main

import (
	"os"
	"time"
)

var (
	reader, writer, _ = os.Pipe()
	packet            = make([]byte, 1)
)

// The read waits for the worker to write.
var _ = add(probe{"internal/poll.runtime_pollWait internal/poll.runtime_pollSetDeadline runtime.entersyscall runtime.exitsyscall", func() {
	reader.SetReadDeadline(time.Now().Add(time.Hour))
	work <- func() { time.Sleep(time.Microsecond); writer.Write(packet) }
	reader.Read(packet)
}})
