package compiler

import (
	"fmt"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/runtime"
)

// scanLogged returns the source of delta_scan or iceberg_scan.
func scanLogged(files frontend.Files) (runtime.Source, error) {
	return nil, fmt.Errorf("%s is not supported", files.Reader)
}
