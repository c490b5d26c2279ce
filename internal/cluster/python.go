package cluster

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

const installDask = "install Dask (conda install -c conda-forge distributed, or pip install distributed) " +
	"for Python 3.11 or later, and name that Python in GQC_PYTHON unless it is the first on PATH"

// python returns a command that runs some code with Dask imported. Nothing is imported from the working directory.
func python(code string, args ...string) (*exec.Cmd, error) {
	names := []string{"python3", "python"}
	if chosen := os.Getenv("GQC_PYTHON"); chosen != "" {
		names = []string{chosen}
	}
	const prelude = `import sys
sys.path = [p for p in sys.path if p]
try:
    assert sys.version_info >= (3, 11), "it is older than 3.11"
    import distributed
except Exception as problem:
    sys.exit(sys.executable + " cannot be used: " + str(problem) + ": ` + installDask + `")
`
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return exec.Command(path, append([]string{"-c", prelude + code}, args...)...), nil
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
