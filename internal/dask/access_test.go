//go:build linux

package dask_test

import (
	"bytes"
	"crypto/tls"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gqc-dev/gqc/internal/dask"
)

// isGreeted reports whether Dask starts its own handshake, which it does for any client that TLS lets in.
func isGreeted(t *testing.T, address string, holder *local) bool {
	config := &tls.Config{InsecureSkipVerify: true} // it is the server's check that is under test
	if holder != nil {
		pair, err := tls.X509KeyPair([]byte(holder.file.Credentials.Certificate), []byte(holder.file.Credentials.Key))
		must(t, err)
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	}
	connection, err := tls.Dial("tcp", strings.TrimPrefix(address, "tls://"), config)
	if err != nil {
		return false
	}
	defer connection.Close()
	_, err = connection.Read(make([]byte, 1))
	return err == nil
}

func answerToHTTP(t *testing.T, address string) []byte {
	connection, err := net.Dial("tcp", strings.TrimPrefix(address, "tls://"))
	must(t, err)
	defer connection.Close()
	_, err = io.WriteString(connection, "GET /health HTTP/1.0\r\n\r\n")
	must(t, err)
	answer, _ := io.ReadAll(connection) // a reset is as good as an end
	return answer
}

func TestOnlyTheHolderOfTheSchedulerFileGetsIn(t *testing.T) {
	ours, other := start(t, newNode(t)), start(t, newNode(t))
	reply, err := ours.call(t.Context(), "hello")
	if err != nil || reply != "hello" {
		t.Fatalf("the owner got %q, %v", reply, err)
	}

	var open []string
	for _, pid := range descendants(os.Getpid()) {
		open = append(open, listeningAt(pid)...)
	}
	known := []string{ours.file.Address, ours.workers[0].Address, other.file.Address, other.workers[0].Address}
	if !slices.Equal(slices.Sorted(slices.Values(open)), slices.Sorted(slices.Values(known))) {
		t.Fatalf("the processes listen at %q, and should only at %q", open, known)
	}
	for _, address := range known[:2] {
		if !isGreeted(t, address, ours) || isGreeted(t, address, other) || isGreeted(t, address, nil) {
			t.Errorf("%s does not take its own certificate alone", address)
		}
		const alertLength = 7 // of TLS's refusal
		if answer := answerToHTTP(t, address); len(answer) > alertLength {
			t.Errorf("%s answers %q without TLS", address, answer)
		}
	}

	_, err = dask.Connect(t.Context(), dask.Config{SchedulerAddress: ours.file.Address, ConnectTimeout: ours.Timeout})
	wantError(t, err, "it needs credentials")
	// So a stale file does not lead a client to whoever listens at its port by then.
	text, err := os.ReadFile(other.SchedulerFile)
	must(t, err)
	must(t, os.WriteFile(other.SchedulerFile, bytes.Replace(text, []byte(other.file.Address), []byte(ours.file.Address), 1), 0o600))
	_, err = dask.Connect(t.Context(), other.config)
	wantError(t, err, "certificate")
}

func TestTheKeyIsInOnePrivateFileUntilTheClusterStops(t *testing.T) {
	node := newNode(t)
	defer syscall.Umask(syscall.Umask(0))
	t.Setenv("TMPDIR", node.Directory)
	victim := filepath.Join(t.TempDir(), "victim")
	must(t, os.WriteFile(victim, []byte("kept"), 0o666))
	must(t, os.Symlink(victim, node.SchedulerFile+".log"))
	l := start(t, node)
	_, err := l.call(t.Context(), "hello")
	must(t, err)

	if text, _ := os.ReadFile(victim); string(text) != "kept" {
		t.Errorf("the log was written through a link: %s", text)
	}
	entries, err := os.ReadDir(node.Directory)
	must(t, err)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || info.Mode()&0o077 != 0 {
			t.Errorf("%s is open to others: %v", info, err)
		}
	}
	// The first line is much the same in every key.
	key := strings.Split(l.file.Credentials.Key, "\n")[2]
	for _, pid := range descendants(os.Getpid()) {
		if strings.Contains(readProc(pid, "cmdline")+readProc(pid, "environ"), key) {
			t.Errorf("process %d shows the key", pid)
		}
	}
	if holders := filesWith(t, node.Directory, key); !slices.Equal(holders, []string{node.SchedulerFile}) {
		t.Errorf("the key is in %q", holders)
	}

	// A copy of the file serves as well, and goes too.
	text, err := os.ReadFile(node.SchedulerFile)
	must(t, err)
	l.config.SchedulerFile = filepath.Join(node.Directory, "copy.json")
	must(t, os.WriteFile(l.config.SchedulerFile, text, 0o600))
	scheduler := l.scheduler(t)
	must(t, dask.Stop(t.Context(), l.config))
	awaitEnd(t, scheduler)
	if holders := filesWith(t, node.Directory, key); len(holders) > 0 {
		t.Errorf("the key is still in %q", holders)
	}
}

func filesWith(t *testing.T, folder, text string) (paths []string) {
	// Scratch files come and go meanwhile, so errors are passed over.
	must(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
		if contents, _ := os.ReadFile(path); strings.Contains(string(contents), text) {
			paths = append(paths, path)
		}
		return nil
	}))
	return paths
}
