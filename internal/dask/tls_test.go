//go:build linux

package dask_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
)

// writeToTheClosed prints what a write to a closed connection gives, and then a read of an open one that has no bytes.
const writeToTheClosed = `import socket, ssl, sys
from concurrent.futures import ThreadPoolExecutor
server, client = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
server.load_cert_chain(sys.argv[2])
server.num_tickets = 0  # reading one would clear OpenSSL's errors
client.load_verify_locations(sys.argv[2])
client.check_hostname = False
def connect():
    near, far = socket.socketpair()
    accepted = ThreadPoolExecutor().submit(server.wrap_socket, far, server_side=True)
    return client.wrap_socket(near), accepted.result()
(healthy, silent), (broken, closed) = connect(), connect()
healthy.setblocking(False)
closed.close()
for attempt in broken.send, healthy.recv_into:
    try:
        attempt(bytearray(1))
    except ssl.SSLWantReadError:
        print("waits")
    except OSError:
        print("fails")
`

func TestAClosedConnectionDoesNotBreakAnother(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "credentials.pem")
	credentials, err := dask.NewCredentials()
	must(t, err)
	must(t, os.WriteFile(path, []byte(credentials.Certificate+credentials.Key), 0o600))
	wantPrinted(t, "fails\nwaits\n", writeToTheClosed, path)
}

const startTLSOnTheClosed = `import asyncio, socket
from tornado.iostream import IOStream
async def main():
    stream = IOStream(socket.socket())
    stream.close()
    try:
        await stream.start_tls(False)
    except OSError:
        print("lost")
asyncio.run(main())
`

func TestAConnectionThatClosesBeforeTLSStartsCountsAsLost(t *testing.T) {
	t.Parallel()
	wantPrinted(t, "lost\n", startTLSOnTheClosed)
}

// wantPrinted runs a script as the cluster's own are run.
func wantPrinted(t *testing.T, want, source string, args ...string) {
	t.Helper()
	if err := testenv.FindDask(); err != nil {
		testenv.Skip(t, err)
	}
	script, err := dask.PythonScript("test.py", source)
	must(t, err)
	script.Args = append(script.Args, args...)
	if out, err := script.CombinedOutput(); err != nil || string(out) != want {
		t.Errorf("it printed %q, with %v; want %q", out, err, want)
	}
}
