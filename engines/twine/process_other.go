//go:build unix && !linux

package twine

import "syscall"

func dieWithParent(*syscall.SysProcAttr) {}
