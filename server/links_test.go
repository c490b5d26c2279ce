package server

import (
	"os/exec"
	"strings"
	"testing"
)

func TestOtherProgramsLinkNoGRPC(t *testing.T) {
	linked, err := exec.Command("go", "list", "-deps", "..", "../runtime/...", "../sqldriver").Output()
	must(t, err)
	if !strings.Contains(string(linked), "runtime/arrowio") || strings.Contains(string(linked), "google.golang.org/grpc") {
		t.Errorf("they link:\n%s", linked)
	}
}
