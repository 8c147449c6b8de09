package buildgraph

import (
	"errors"
	"os/exec"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

// runTree runs cmd in a job object that dies when cmd is cancelled or this process ends.
func runTree(cmd *exec.Cmd) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(job)
	if err := limitJob(job, windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err != nil {
		return err
	}
	defer limitJob(job, 0) // a daemon, such as a compiler cache, may outlive a command that finished
	cmd.Cancel = func() error { return errors.Join(cmd.Process.Kill(), windows.TerminateJobObject(job, 1)) }
	if err := cmd.Start(); err != nil {
		return err
	}
	// This fails for a process that has ended already, which needs no job.
	cmd.Process.WithHandle(func(process uintptr) { windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return cmd.Wait()
}

func limitJob(job windows.Handle, flags uint32) error {
	// The call takes the address as an integer, so the value must not be on a stack, which can move.
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	var pinner runtime.Pinner
	pinner.Pin(limits)
	defer pinner.Unpin()
	limits.BasicLimitInformation.LimitFlags = flags
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	return err
}
