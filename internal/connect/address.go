package connect

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// IsLoopback goes by the text of a host and port, and looks no name up.
func IsLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return false
	}
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

// CheckToken refuses one that a header cannot carry as it is. The error has nothing of the token.
func CheckToken(token string) error {
	if token == "" {
		return errors.New("the token is empty")
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("a token is one line of ASCII with no spaces")
	}
	return nil
}

// Address is where a server is.
type Address struct {
	HostAndPort string
	HasTLS      bool
}

// ParseAddress refuses a URL by which the token would cross a network in the clear.
func ParseAddress(text string) (Address, error) {
	u, err := url.Parse(text)
	isPlain := err == nil && (u.Scheme == "grpc" || u.Scheme == "grpc+tcp")
	hasTLS := err == nil && u.Scheme == "grpc+tls"
	switch {
	case !isPlain && !hasTLS || u.Port() == "" || u.Hostname() == "" || u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "":
		return Address{}, fmt.Errorf("%q is not grpc://HOST:PORT or grpc+tls://HOST:PORT", localpath.Mask(text))
	case isPlain && !IsLoopback(u.Host):
		return Address{}, fmt.Errorf("%s is not a loopback address, so the token is sent there only by grpc+tls://", u.Host)
	}
	return Address{HostAndPort: u.Host, HasTLS: hasTLS}, nil
}

func (a Address) String() string {
	if a.HasTLS {
		return "grpc+tls://" + a.HostAndPort
	}
	return "grpc://" + a.HostAndPort
}
