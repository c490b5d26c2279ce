package s3test

import (
	"errors"
	"testing"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
)

// shared is nil until a test needs it. Those that do cannot be parallel, since they set the environment.
var shared *Server

// StopShared is for TestMain, or for the only test of a package that makes buckets.
func StopShared() {
	if shared != nil {
		shared.Stop()
		shared = nil
	}
}

// Bucket is one test's own, behind a proxy of its own.
type Bucket struct {
	// URL is like s3://name.
	URL    string
	Server *Server
	Proxy  *Proxy
}

// NewBucket makes one in the server that a package's tests share, and points this process at it until the test ends.
// Without MinIO it skips.
func NewBucket(t *testing.T) *Bucket {
	t.Helper()
	if shared == nil {
		var err error
		shared, err = Start()
		if errors.Is(err, ErrNoMinIO) {
			testenv.Skip(t, err)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	url, err := shared.NewBucket(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	b := &Bucket{URL: url, Server: shared, Proxy: NewProxy(shared.URL)}
	t.Cleanup(b.Proxy.Close)
	for name, value := range Environment(b.Proxy.URL) {
		t.Setenv(name, value)
	}
	return b
}
