//go:build unix

package main

import (
	"bufio"
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"math/big"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const testTables = "../../golden/testdata/tables"

// served is a gqc serve, with a home of its own.
type served struct {
	*testing.T
	cmd       *exec.Cmd
	home, url string
	// said is what it printed until it was ready.
	said string
}

func inHome(home string, args ...string) *exec.Cmd {
	cmd := exec.Command("gqc", args...)
	cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home)
	return cmd
}

// startServer returns with no URL if the server has ended instead.
func startServer(t *testing.T, home string, args ...string) *served {
	s := &served{T: t, home: home, cmd: inHome(home, append([]string{"serve", "--listen", "127.0.0.1:0", "--device", "cpu", "--data", testTables}, args...)...)}
	said, err := s.cmd.StderrPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = s.cmd.Process.Kill(), s.cmd.Wait() })
	for lines := bufio.NewScanner(said); s.url == "" && lines.Scan(); {
		s.said += lines.Text() + "\n"
		_, s.url, _ = strings.Cut(lines.Text(), "serving at ")
	}
	return s
}

// outcome is all that a command has done that can be seen.
type outcome struct {
	stdout, stderr string
	status         int
}

func outcomeOf(cmd *exec.Cmd) outcome {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	_ = cmd.Run() // the status says how it went
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (s *served) client(args ...string) *exec.Cmd {
	return inHome(s.home, append([]string{"run", "--connect", s.url}, args...)...)
}

func (s *served) expect(status int, part string, args ...string) {
	s.Helper()
	if got := outcomeOf(s.client(args...)); got.status != status || !strings.Contains(got.stdout+got.stderr, part) || status != 0 && got.stdout != "" {
		s.Errorf("%q gives %+v; want %d and %q", args, got, status, part)
	}
}

func writeTo(t *testing.T, path string, text []byte, mode os.FileMode) string {
	t.Helper()
	if err := errors.Join(os.WriteFile(path, text, mode), os.Chmod(path, mode)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAClientGivesWhatALocalRunDoes(t *testing.T) {
	s := startServer(t, t.TempDir())
	local := func(args ...string) *exec.Cmd {
		return inHome(s.home, append([]string{"run", "--device", "cpu", "--data", testTables}, args...)...)
	}
	const odd = "SELECT TIME '24:00:00' AS a, INTERVAL 14 MONTH AS a, [{'x': NULL}], '', NULL, 170141183460469231731687303715884105727"
	for _, args := range [][]string{
		{"FROM t"}, {odd}, {"--format", "csv", odd + "; FROM big"}, {"--format", "json", "FROM t"}, {"--format", "arrow", "FROM t"},
		{"CREATE VIEW v AS FROM big; CREATE TEMP TABLE few AS FROM v LIMIT $n; SELECT id, $s::VARCHAR FROM few WHERE id IN $ids", "-p", "n=3", "-p", "s=NULL", "-p", "ids=[1,2,9]"},
		{"--name", "Second", "--", "-- name: First :one\nSELECT 1;\n-- name: Second :one\nSELECT 2"},
		{"--time-zone", "Asia/Tokyo", "SELECT TIMESTAMPTZ '2024-01-01 20:00:00+00' AS at, at::DATE"},
		{"EXPLAIN SELECT 1"}, {"--format", "csv", "EXPLAIN SELECT 1"},
		{"CREATE VIEW v AS FROM t;\n  SELECT nope,\n  nah FROM v"}, {"SELECT $n::INT"}, {"SELECT 1", "-p", "n=1"}, {"SELEC"},
	} {
		if got, want := outcomeOf(s.client(args...)), outcomeOf(local(args...)); got != want {
			t.Errorf("%q gives %+v; want %+v", args, got, want)
		}
	}
	for _, name := range []string{"x.parquet", "x.csv.gz", "x.jsonl", "x.arrow", "x.xlsx"} {
		var written [2][]byte
		for i, command := range []func(...string) *exec.Cmd{s.client, local} {
			path := filepath.Join(t.TempDir(), name)
			if got := outcomeOf(command("-o", path, "SELECT id, spread FROM big LIMIT 100")); got != (outcome{}) {
				t.Errorf("%s: %+v", name, got)
			}
			written[i], _ = os.ReadFile(path)
		}
		if len(written[0]) == 0 || !bytes.Equal(written[0], written[1]) {
			t.Errorf("%s has %d bytes, and from a local run %d others", name, len(written[0]), len(written[1]))
		}
	}
	folder := t.TempDir()
	s.expect(1, "not a valid", "-o", filepath.Join(folder, "x.csv"), "SELECT ('x' || id)::INT FROM big")
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("a query that failed has left %v", left)
	}
	s.expect(0, `"executor":"in-memory"`, "--stats", "SELECT max(id) FROM big")
	s.expect(1, "longer than 1ms", "--timeout", "1ms", "SELECT max(a.id + b.id + c.id + d.id) FROM big a, big b, big c, big d")
	s.expect(2, "--data does not go with --connect", "--data", testTables, "SELECT 1")
	s.expect(2, "--partition-by does not go", "-o", folder, "--partition-by", "id", "FROM big")
}

func TestTheServersTokenAndGrants(t *testing.T) {
	home, out := t.TempDir(), t.TempDir()
	functions := writeTo(t, filepath.Join(t.TempDir(), "f.go"), []byte("package f\n\n//gqc:function\nfunc Twice(n int64) int64 { return 2 * n }\n"), 0o666)
	s := startServer(t, home, "--allow-writing", out, "--functions", functions, "-t", "other="+testTables+"/big.parquet")
	path := filepath.Join(home, "gqc", "token")
	token, _ := os.ReadFile(path)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || len(token) < 26 || strings.Contains(s.said, strings.TrimSpace(string(token))) {
		t.Fatalf("the token's file is %v, %v, and the server said %s", info, err, s.said)
	}
	s.expect(0, "13998", "SELECT twice(max(id)) FROM other")
	s.expect(1, "the token is missing or wrong", "--token-file", writeTo(t, filepath.Join(home, "wrong"), []byte("wrong"), 0o600), "SELECT 1")
	s.expect(1, "permission denied", "FROM read_csv('"+path+"')")
	s.expect(1, "permission denied", "COPY t TO '"+home+"/t.csv'")
	s.expect(0, "", "COPY t TO '"+out+"/t.csv'")
	s.expect(1, "permission denied", "FROM '"+out+"/t.csv'")

	again := startServer(t, home, "--allow", out, "--device", "auto")
	if !strings.Contains(again.said, "running on the CPU") {
		t.Error(again.said)
	}
	again.expect(0, "7", "--token-file", writeTo(t, filepath.Join(home, "copy"), token, 0o600), "SELECT count(*) FROM '"+out+"/t.csv'")

	writeTo(t, path, token, 0o644)
	if refused := startServer(t, home); refused.url != "" || !strings.Contains(refused.said, "other users may have read") {
		t.Error(refused.said)
	}
	if warned := startServer(t, home, "--token-file", path); warned.url == "" || !strings.Contains(warned.said, "chmod 600") {
		t.Error(warned.said)
	}
	if refused := startServer(t, home, "--token-file", writeTo(t, path, []byte("\n"), 0o600)); refused.url != "" || !strings.Contains(refused.said, "the token is empty") {
		t.Error(refused.said)
	}
}

// certify writes a certificate for the loopback address that vouches for itself, and its key.
func certify(t *testing.T, chain, key string) {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	secret, _ := x509.MarshalPKCS8PrivateKey(private)
	writeTo(t, chain, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), 0o600)
	writeTo(t, key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret}), 0o600)
}

func TestTLS(t *testing.T) {
	home := t.TempDir()
	chain, key, old := filepath.Join(home, "chain"), filepath.Join(home, "key"), filepath.Join(home, "old")
	certify(t, chain, key)
	s := startServer(t, home, "--tls-cert", chain, "--tls-key", key)
	s.expect(0, "42", "--tls-ca", chain, "SELECT 42")
	s.expect(1, "certificate", "SELECT 42")
	if err := os.Rename(chain, old); err != nil {
		t.Fatal(err)
	}
	s.expect(0, "42", "--tls-ca", old, "SELECT 42")
	certify(t, chain, key)
	s.expect(0, "42", "--tls-ca", chain, "SELECT 42")
	s.expect(1, "certificate", "--tls-ca", old, "SELECT 42")
	s.url = strings.Replace(s.url, "grpc+tls", "grpc", 1)
	s.expect(1, s.url, "SELECT 42")
}

func TestSIGTERMLetsAResultFinish(t *testing.T) {
	s := startServer(t, t.TempDir(), "--drain-timeout", "1h")
	const rows, width = 100_000, 1000 // more than all the buffers between the two
	client := s.client("--format", "csv", "SELECT repeat('x', 999) AS x FROM range(100000)")
	out, err := client.StdoutPipe()
	if err == nil {
		err = client.Start()
	}
	if err == nil {
		_, err = io.ReadFull(out, make([]byte, len("x\n")))
	}
	if err != nil {
		t.Fatal(err)
	}
	if err := s.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	for !strings.Contains(outcomeOf(s.client("SELECT 1")).stderr, "the server is stopping") && t.Context().Err() == nil {
		time.Sleep(time.Millisecond)
	}
	rest, err := io.Copy(io.Discard, out)
	if err := errors.Join(err, client.Wait(), s.cmd.Wait()); err != nil || rest != rows*width {
		t.Errorf("%d bytes, %v", rest, err)
	}
}

func TestThePromptCompletesAndDescribes(t *testing.T) {
	s := startServer(t, t.TempDir())
	for name, args := range map[string][]string{
		"local":     {"run", "--device", "cpu", "--data", testTables},
		"connected": {"run", "--connect", s.url},
	} {
		t.Run(name, func(t *testing.T) {
			const ctrlC, ctrlD, home = "\x03", "\x04", "\x01"
			p := commandOnTerminal(t, inHome(s.home, slices.Concat(args, []string{"--max-rows", "3"})...), os.DevNull)
			p.await("", `gqc> `)
			p.await(`CREATE VIEW bill AS SELECT 41 AS "Net amount", 1 AS tax;`+"\r", `\ngqc> `)
			p.await("FROM bi\t", `big  big_zstd  bill\n`)
			p.await("l\t;"+home+"sel\t ne\t + tax AS gross \r", `(?s)gross.*42.*gqc> `)
			p.await("FROM big_\t b\r", `\.\.\.> `)
			p.await("SELECT b.spr\t;\r", `(?s)spread.*3 of 7,000 rows.*gqc> `)
			p.await("SELECT\ttax\t* 77\tFROM bill;\r", `(?s)77\n\(1 row\).*gqc> `) // as if it were pasted
			p.await(".des\t bill\r", `(?s)Net amount +INTEGER\ntax +INTEGER\n.*gqc> `)
			p.await(".schema\r", `(?s)CREATE TABLE big_zstd \(.*gqc> `)
			p.await("SELECT nope FROM bill;\r", `(?s)query:1:8: no column "nope".*gqc> `)
			p.await("SELECT 'begun'; SELECT max(a.id + b.id + c.id + d.id) FROM big a, big b, big c, big d;\r", `\(1 row\)`)
			p.await(ctrlC, `(?s)interrupt.*gqc> `)
			p.await(".tables\r", `(?s)big_zstd  bill  edge.*gqc> `)
			p.await(ctrlD, ``)
			if err := p.cmd.Wait(); err != nil {
				t.Error(err)
			}
		})
	}
}
