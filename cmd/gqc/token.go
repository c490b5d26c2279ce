package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/escape"
	"github.com/gqc-dev/gqc/internal/connect"
)

// defaultTokenFile is where a server and its clients on one machine meet.
func defaultTokenFile() (string, error) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", usagef("give --token-file: %w", err)
	}
	return filepath.Join(folder, "gqc", "token"), nil
}

// readToken also reports whether only the file's owner can use the file.
func readToken(path string) (token string, isPrivate bool, err error) {
	const longest = 4096
	file, err := os.Open(path)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", false, err
	}
	text, err := io.ReadAll(io.LimitReader(file, longest+1))
	if len(text) > longest {
		err = fmt.Errorf("a token has at most %d bytes", longest)
	}
	token = strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
	if err := cmp.Or(err, connect.CheckToken(token)); err != nil {
		return "", false, fmt.Errorf("%s: %w", path, err)
	}
	return token, info.Mode().Perm()&0o077 == 0 || goruntime.GOOS == "windows", nil
}

// serverToken reads a token's file, or with no path the default one. If there is none, it makes one.
func serverToken(path string) (token string, err error) {
	isDefault := path == ""
	if isDefault {
		path, err = defaultTokenFile()
		if err != nil {
			return "", err
		}
	}
	token, isPrivate, err := readToken(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		token = rand.Text()
		return token, storeToken(path, token)
	case err != nil:
		return "", err
	case !isPrivate && isDefault:
		return "", fmt.Errorf("other users may have read %s: remove it, and a new token is made", path)
	case !isPrivate:
		fmt.Fprintf(os.Stderr, "gqc: warning: other users may be able to read %s; chmod 600 keeps them out\n", escape.Line(path))
	}
	return token, nil
}

// storeToken replaces no file, and follows no link.
func storeToken(path, token string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(token + "\n")
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	fmt.Fprintln(os.Stderr, "gqc: made a token, in", escape.Line(path))
	return nil
}
