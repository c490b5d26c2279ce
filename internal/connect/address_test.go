package connect

import (
	"strings"
	"testing"
)

func TestATokenLeavesTheMachineOnlyUnderTLS(t *testing.T) {
	for url, want := range map[string]string{
		"grpc://127.0.0.1:7433":            "grpc://127.0.0.1:7433",
		"grpc+tcp://[::1]:7433/":           "grpc://[::1]:7433",
		"grpc://localhost:7433":            "grpc://localhost:7433",
		"grpc+tls://gpu.example:443":       "grpc+tls://gpu.example:443",
		"grpc://gpu.example:7433":          "is not a loopback address",
		"grpc://127.0.0.1.example:7433":    "is not a loopback address",
		"grpc://0.0.0.0:7433":              "is not a loopback address",
		"grpc://me:swordfish@localhost:80": "is not grpc://HOST:PORT",
		"grpc://localhost":                 "is not grpc://HOST:PORT",
		"127.0.0.1:7433":                   "is not grpc://HOST:PORT",
		"https://localhost:7433":           "is not grpc://HOST:PORT",
	} {
		address, err := ParseAddress(url)
		got := address.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || strings.Contains(got, "swordfish") || (err == nil) != strings.HasPrefix(want, "grpc") {
			t.Errorf("%s gives %s; want %s", url, got, want)
		}
	}
}
