package s3test

import (
	"os/exec"
	"syscall"
)

// endWithParent keeps a test that times out from leaving its server behind.
func endWithParent(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
