package s3test

import (
	"errors"
	"sync"
	"testing"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
)

var shared struct {
	sync.Once
	server *Server
	err    error
}

// StopShared is for TestMain, once the tests have run.
func StopShared() {
	if shared.server != nil {
		shared.server.Stop()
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
	shared.Do(func() { shared.server, shared.err = Start() })
	if errors.Is(shared.err, ErrNoMinIO) {
		testenv.Skip(t, shared.err)
	}
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	url, err := shared.server.NewBucket(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	b := &Bucket{URL: url, Server: shared.server, Proxy: NewProxy(shared.server.URL)}
	t.Cleanup(b.Proxy.Close)
	for name, value := range Environment(b.Proxy.URL) {
		t.Setenv(name, value)
	}
	return b
}
