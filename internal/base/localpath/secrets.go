package localpath

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// A URL's user and query may be credentials. Only the request that is sent has them: everything else calls
// the file by its redacted URL.

// labelKey keeps a label from being a way to test guesses at a password.
var labelKey = rand.Text()

var labelled = regexp.MustCompile(`^hidden-[0-9a-f]{12}$`)

func parseWeb(text string) (_ *url.URL, ok bool) {
	parsed, err := url.Parse(text)
	return parsed, err == nil && parsed.Host != ""
}

// Redact returns a path without the parts of a URL that may be credentials. A label takes their place, as in
// https://hidden-1f0c9a27be44@host/a.csv, so that two URLs stay two, and a name keeps its suffix.
func Redact(path string) string {
	if !IsURL(path) {
		return path
	}
	scheme, rest, _ := strings.Cut(path, "://")
	public := rest
	if IsWeb(path) {
		public, _, _ = strings.Cut(public, "#")
		public, _, _ = strings.Cut(public, "?")
	} else if Scheme(path) != "s3" || keysInURL.MatchString(public) { // in S3, a question mark is a wildcard
		public, _, _ = strings.Cut(public, "?")
	}
	host, _, _ := strings.Cut(public, "/")
	_, isValid := parseWeb(path)
	switch {
	case strings.Contains(host, "@"):
		user := strings.LastIndexByte(host, '@')
		if public == rest && labelled.MatchString(host[:user]) {
			return path
		}
		public = public[user+1:]
	case strings.Contains(host, ":") && (!isValid || !IsWeb(path)) && strings.Contains(rest, "@"): // a password with a slash in it
		public, _, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "?")
	}
	if public == rest {
		return path
	}
	digest := hmac.New(sha256.New, []byte(labelKey))
	digest.Write([]byte(path))
	return fmt.Sprintf("%s://hidden-%x@%s", scheme, digest.Sum(nil)[:6], public)
}

var (
	userInText  = regexp.MustCompile(`\b[A-Za-z][-+.A-Za-z0-9]+://([^\s'"/?@]*:[^\s'"@]*|[^\s'"/?]+)@`)
	queryInText = regexp.MustCompile(`\b[A-Za-z][-+.A-Za-z0-9]+://[^\s'"?]*\?([^\s'"]*=[^\s'"]*|[^\s'"]{16,})`)
)

// Mask puts stars in place of what may be credentials in the URLs of some text, such as a line of SQL.
// Everything else stays where it is.
func Mask(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	masked := []byte(text)
	for _, pattern := range []*regexp.Regexp{userInText, queryInText} {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			secret := text[match[2]:match[3]]
			if !labelled.MatchString(secret) {
				copy(masked[match[2]:], strings.Repeat("*", len(secret)))
			}
		}
	}
	return string(masked)
}
