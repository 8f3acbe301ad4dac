package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/brewrun/brewrun/engines"
)

// tree is a Job Object, whose processes Windows ends when brewrun's handle closes.
type tree struct {
	mu  sync.Mutex
	job windows.Handle
	// group is the console process group of a process that brewrun started.
	group uint32
}

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func newTree() (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("creating a job object: %w", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	defer pin(&limits)()
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return nil, errors.Join(fmt.Errorf("setting up a job object: %w", err), windows.CloseHandle(job))
	}
	return &tree{job: job}, nil
}

// pin keeps a value in place while its address is only a number, which a growing stack would leave behind.
func pin(pointer any) (unpin func()) {
	var pinner runtime.Pinner
	pinner.Pin(pointer)
	return pinner.Unpin
}

// start keeps the process suspended until it is in the job, so that no child escapes.
func (t *tree) start(cmd *exec.Cmd, _ *os.File) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		return err
	}
	t.group = uint32(cmd.Process.Pid)
	err := t.adopt(cmd.Process.Pid)
	if err == nil {
		err = withProcess(cmd.Process.Pid, windows.PROCESS_SUSPEND_RESUME, func(process windows.Handle) error {
			if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
				return windows.NTStatus(status)
			}
			return nil
		})
	}
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	return err
}

func (t *tree) adopt(pid int) error {
	return withProcess(pid, windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, func(process windows.Handle) error {
		return windows.AssignProcessToJobObject(t.job, process)
	})
}

func withProcess(pid int, access uint32, use func(windows.Handle) error) error {
	process, err := windows.OpenProcess(access, false, uint32(pid))
	if err != nil {
		return err
	}
	return errors.Join(use(process), windows.CloseHandle(process))
}

func (t *tree) members() []int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.job == 0 {
		return nil
	}
	var list struct {
		assigned, listed uint32
		pids             [1024]uintptr
	}
	defer pin(&list)()
	// A longer list is an error that still fills in the first part.
	_ = windows.QueryInformationJobObject(t.job, windows.JobObjectBasicProcessIdList,
		uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil)
	var pids []int
	for _, pid := range list.pids[:list.listed] {
		pids = append(pids, int(pid))
	}
	return pids
}

// ask sends Ctrl-Break to console programs, and has taskkill close the windows of others.
func (t *tree) ask() {
	var args []string
	for _, pid := range t.members() {
		args = append(args, "/PID", strconv.Itoa(pid))
	}
	if len(args) == 0 {
		return
	}
	if t.group != 0 {
		_ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, t.group)
	}
	_ = exec.Command("taskkill", args...).Run()
}

func (t *tree) kill() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.job != 0 {
		_ = windows.TerminateJobObject(t.job, 1)
	}
}

func (t *tree) retire() {}

func (t *tree) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.job != 0 {
		_ = windows.CloseHandle(t.job)
		t.job = 0
	}
}

// guardHooks does nothing: with no watchdog, a killed brewrun runs no hooks.
func guardHooks(engines.LaunchSpec) (forget func(), err error) { return func() {}, nil }

// StartApart starts a process that is cut off from the terminal and its Ctrl-C.
func StartApart(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
	return cmd.Start()
}
