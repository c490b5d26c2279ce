package dask

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

//go:embed tls.py
var tlsSource string

const installDask = "install Dask (conda install -c conda-forge distributed, or pip install distributed) " +
	"for Python 3.11 or later, and name that Python in GQC_PYTHON unless it is the first on PATH"

// pythonScript returns a command that runs a script with Dask imported. Nothing is imported from the working directory.
// The script travels in the environment, to keep the listing of processes readable.
func pythonScript(file, source string) (*exec.Cmd, error) {
	names := []string{"python3", "python"}
	if chosen := os.Getenv("GQC_PYTHON"); chosen != "" {
		names = []string{chosen}
	}
	const prelude = `import os, sys
sys.path = [p for p in sys.path if p]
try:
    assert sys.version_info >= (3, 11), "it is older than 3.11"
    import distributed
except Exception as problem:
    sys.exit(sys.executable + " cannot be used: " + str(problem) + ": ` + installDask + `")
exec(compile(os.environ.pop("GQC_TLS_SCRIPT"), "tls.py", "exec"), {})
exec(compile(os.environ.pop("GQC_SCRIPT"), sys.argv[1], "exec"))
`
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			cmd := exec.Command(path, "-c", prelude, file)
			cmd.Env = append(os.Environ(), "GQC_TLS_SCRIPT="+tlsSource, "GQC_SCRIPT="+source)
			return cmd, nil
		}
	}
	return nil, fmt.Errorf("a cluster needs Python, and %s was not found: %s", names[0], installDask)
}

// lastWords makes an error of the end of what a Python process printed.
func lastWords(printed string) error {
	printed = strings.TrimSpace(printed)
	if printed == "" {
		return errors.New("the Python process ended")
	}
	return errors.New(printed[strings.LastIndexByte(printed, '\n')+1:])
}
