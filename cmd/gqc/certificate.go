package main

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
)

// certificate is read again for each connection, so that one that is renewed needs no restart.
type certificate struct {
	chainFile, keyFile string
	log                *slog.Logger

	mu sync.Mutex
	// chain and key are the texts that were last tried.
	chain, key []byte
	parsed     *tls.Certificate
}

// config is nil if there are no files.
func (c *certificate) config() (*tls.Config, error) {
	if c.chainFile == "" && c.keyFile == "" {
		return nil, nil
	}
	if c.chainFile == "" || c.keyFile == "" {
		return nil, usagef("--tls-cert and --tls-key go together")
	}
	return &tls.Config{GetCertificate: c.current}, c.load()
}

func (c *certificate) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.load(); err != nil { // as when only one of the files has been replaced yet
		c.log.Warn("the earlier certificate stays in use: " + err.Error())
	}
	return c.parsed, nil
}

// load does nothing if the files are as they were.
func (c *certificate) load() error {
	chain, noChain := os.ReadFile(c.chainFile)
	key, noKey := os.ReadFile(c.keyFile)
	if c.parsed != nil && bytes.Equal(chain, c.chain) && bytes.Equal(key, c.key) {
		return nil
	}
	c.chain, c.key = chain, key
	if err := errors.Join(noChain, noKey); err != nil {
		return err
	}
	parsed, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return fmt.Errorf("%s and %s: %w", c.chainFile, c.keyFile, err)
	}
	c.parsed = &parsed
	return nil
}

// readAuthorities returns nil for no path.
func readAuthorities(path string) (*x509.CertPool, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s has no certificate in PEM", path)
	}
	return pool, nil
}
