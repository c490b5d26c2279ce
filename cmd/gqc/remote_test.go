package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gqc-dev/gqc/internal/testkit/s3test"
)

func TestScriptsOnS3(t *testing.T) {
	b := s3test.NewBucket(t)
	t.Cleanup(s3test.StopShared)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "s3"),
		Setup: func(env *testscript.Env) error {
			for name, value := range s3test.Environment(b.Proxy.URL) {
				env.Setenv(name, value)
			}
			env.Setenv("BUCKET", b.URL)
			env.Setenv("GQC_DEVICE", "cpu")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}
