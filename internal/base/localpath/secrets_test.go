package localpath

import (
	"strings"
	"testing"
)

func TestRedactAndMaskLeaveNoCredential(t *testing.T) {
	for url, end := range map[string]string{
		"https://me:SECRET@host/a.csv":            "@host/a.csv",
		"https://SECRET@host:8443/a.csv":          "@host:8443/a.csv",
		"https://me:a@SECRET@host/a.csv":          "@host/a.csv",
		"https://me:a/SECRET@host/a.csv":          "@host/a.csv",
		"https://me:a?SECRET@host/a.csv":          "@host/a.csv",
		"HTTPS://host/a.csv?sig=SECRET&b=c/d.txt": "@host/a.csv",
		"https://host?sig=SECRET@elsewhere":       "@host",
		"s3://KEY:a/SECRET@bucket/a":              "@bucket/a",
		"s3://bucket/a?s3_session_token=SECRET":   "@bucket/a",
		"abfss://account/a?sig=SECRET":            "@account/a",
	} {
		redacted := Redact(url)
		if strings.Contains(redacted, "SECRET") || !strings.HasSuffix(redacted, end) || Redact(redacted) != redacted || Mask(redacted) != redacted {
			t.Errorf("%s is redacted as %s", url, redacted)
		}
		if other := Redact(strings.Replace(url, "SECRET", "OTHER", 1)); other == redacted {
			t.Errorf("two URLs are both %s", other)
		}
		line := "FROM '" + url + "' WHERE a = 1"
		if masked := Mask(line); strings.Contains(masked, "SECRET") || len(masked) != len(line) || !strings.HasSuffix(masked, "' WHERE a = 1") {
			t.Errorf("%s is masked as %s", line, masked)
		}
	}
}

func TestPathsWithoutCredentialsStayAsTheyAre(t *testing.T) {
	for _, path := range []string{"a?b=c", "me:x@host/a", "https://host:8443/a@b.csv", "s3://bucket/day=?/hour=1/a@b", "s3://bucket/??.parquet"} {
		if Redact(path) != path || Mask(path) != path {
			t.Errorf("%s became %s and %s", path, Redact(path), Mask(path))
		}
	}
}
