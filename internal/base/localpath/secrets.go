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
	start, first, end := publicPart(path)
	if first == start && end == len(path) {
		return path
	}
	digest := hmac.New(sha256.New, []byte(labelKey))
	digest.Write([]byte(path))
	return fmt.Sprintf("%shidden-%x@%s", path[:start], digest.Sum(nil)[:6], path[first:end])
}

// publicPart returns where a URL's scheme ends, and the range between its user and its query.
func publicPart(url string) (start, first, end int) {
	start = strings.Index(url, "://") + len("://")
	first = start
	authority := url[start:]
	if i := strings.IndexAny(authority, "/?#"); i >= 0 {
		authority = authority[:i]
	}
	_, isValid := parseWeb(url)
	if strings.Contains(authority, ":") && (!isValid || !IsWeb(url)) { // a password with a slash or the like in it
		authority = url[start:]
	}
	first += strings.LastIndexByte(authority, '@') + 1
	end = len(url)
	query := strings.IndexAny(url[first:], "?#")
	if query >= 0 && (Scheme(url) != "s3" || keysInURL.MatchString(url)) { // in S3, those may be in a key or a glob
		end = first + query
	}
	if first > start && labelled.MatchString(url[start:first-1]) && end == len(url) {
		first = start
	}
	return start, first, end
}

var urlInText = regexp.MustCompile(`\b[A-Za-z][-+.A-Za-z0-9]+://[^\s'"]+`)

// Mask puts stars in place of what may be credentials in the URLs of some text, such as a line of SQL.
// Everything else stays where it is.
func Mask(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlInText.ReplaceAllStringFunc(text, func(url string) string {
		start, first, end := publicPart(url)
		masked := []byte(url)
		for i := start; i < len(url); i++ {
			if i < first-len("@") || i > end {
				masked[i] = '*'
			}
		}
		return string(masked)
	})
}
