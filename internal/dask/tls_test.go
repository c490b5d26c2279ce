//go:build linux

package dask_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gqc-dev/gqc/internal/dask"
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
	path := filepath.Join(newNode(t).Directory, "credentials.pem")
	credentials, err := dask.NewCredentials()
	must(t, err)
	must(t, os.WriteFile(path, []byte(credentials.Certificate+credentials.Key), 0o600))
	script, err := dask.PythonScript("test.py", writeToTheClosed)
	must(t, err)
	script.Args = append(script.Args, path)
	if out, err := script.CombinedOutput(); err != nil || string(out) != "fails\nwaits\n" {
		t.Errorf("the connections gave %q, %v", out, err)
	}
}
