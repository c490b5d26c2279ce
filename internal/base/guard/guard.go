// Package guard turns panics into errors, so that a fault of gqc's ends one query and not the process.
package guard

import (
	"fmt"
	"runtime/debug"
)

// Prefix starts the message of such an error. A stack follows on the later lines.
const Prefix = "internal error: "

// Run returns work's error, or its panic as one.
func Run(work func() error) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = ErrorOf(problem)
		}
	}()
	return work()
}

// ErrorOf takes what recover returned. It must be called where that was, to have the panic's stack.
func ErrorOf(problem any) error { return fmt.Errorf("%s%v\n%s", Prefix, problem, debug.Stack()) }
