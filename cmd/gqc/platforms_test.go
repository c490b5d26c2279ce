package main

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
)

// This checks the module and all that it imports from source, in far less time than `make cross` takes to build them.
func TestEachPlatformTypeChecks(t *testing.T) {
	platforms := []string{"windows/amd64"} // which differs most
	if testenv.Long() {
		platforms = append(platforms, "linux/arm64", "darwin/arm64")
	}
	for _, platform := range platforms {
		t.Run(platform, func(t *testing.T) {
			system, arch, _ := strings.Cut(platform, "/")
			loaded, err := packages.Load(&packages.Config{
				Mode: packages.LoadAllSyntax,
				Dir:  "../..",
				Env:  append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch),
			}, "./...")
			if err != nil || len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
				t.Errorf("%d packages were loaded, not all of them cleanly: %v", len(loaded), err)
			}
		})
	}
}
