// Package localpath holds the rules for paths and URLs that readers and writers of data share.
package localpath

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

var urlStart = regexp.MustCompile(`^[A-Za-z][-+.A-Za-z0-9]+://`)

// IsURL goes by a path's text alone.
func IsURL(path string) bool { return strings.Contains(path, "://") && urlStart.MatchString(path) }

// Scheme is in lower case, and "" for a local path. Hadoop's names for S3 are "s3".
func Scheme(path string) string {
	if !IsURL(path) {
		return ""
	}
	scheme := strings.ToLower(path[:strings.Index(path, "://")])
	if scheme == "s3a" || scheme == "s3n" {
		return "s3"
	}
	return scheme
}

// IsWeb reports whether a path is an https or http URL.
func IsWeb(path string) bool { return Scheme(path) == "https" || Scheme(path) == "http" }

// SplitURL cuts s3://bucket/a/b into s3://bucket and a/b.
func SplitURL(url string) (root, rest string) {
	start := strings.Index(url, "://") + len("://")
	host, rest, _ := strings.Cut(url[start:], "/")
	return url[:start+len(host)], rest
}

// Dir is path.Dir, but keeps a URL one. The folder of s3://bucket is itself.
func Dir(name string) string {
	if !IsURL(name) {
		return path.Dir(name)
	}
	root, rest := SplitURL(name)
	return strings.TrimRight(root+"/"+rest[:strings.LastIndexByte(rest, '/')+1], "/")
}

// ErrNotLinked is the error for a URL in a program that lacks the package for it.
var ErrNotLinked = fmt.Errorf("to use URLs, a program must import _ %q", "github.com/gqc-dev/gqc/runtime/remote")

// RemoteFS returns the tree whose paths are URLs. It is nil unless the program has that package.
var RemoteFS func(context.Context) fs.FS

var (
	bucketName = regexp.MustCompile(`^[A-Za-z0-9][-_.A-Za-z0-9]*$`)
	keysInURL  = regexp.MustCompile(`(?i)[?&](s3_\w+|x-amz-[-\w]+|AWSAccessKeyId|Signature)=`)
)

// CheckURL refuses, by its text alone, a URL that gqc cannot use.
func CheckURL(url string) error {
	const whatWorks = "gqc reads local paths, s3:// and https://"
	var problem string
	root, rest := SplitURL(url)
	_, host, _ := strings.Cut(root, "://")
	switch scheme := Scheme(url); scheme {
	case "https", "http":
		if _, ok := parseWeb(url); !ok {
			problem = "not a valid URL"
		}
	case "s3":
		if !bucketName.MatchString(host) || keysInURL.MatchString(rest) {
			problem = "an S3 URL is s3://bucket/key and holds no credentials: set those as for AWS's own tools"
		}
	case "gs", "gcs":
		problem = whatWorks + ". For Google Cloud Storage, write s3://, set AWS_ENDPOINT_URL=https://storage.googleapis.com " +
			"and use an HMAC key; or read a file by its signed https:// URL"
	case "az", "azure", "abfs", "abfss", "wasb", "wasbs", "adl":
		problem = whatWorks + ". For Azure, read each file by its https:// URL with a SAS token, or mount the container as a folder"
	default:
		problem = whatWorks + "; from Go, give other storage to runtime.ParquetFS as an fs.FS, or to runtime.ParquetReader as an io.ReaderAt"
	}
	if problem == "" {
		return nil
	}
	return fmt.Errorf("%s: %s", Redact(url), problem)
}

// CheckInput is for what only a local file can be.
func CheckInput(path string) error {
	if IsURL(path) {
		return fmt.Errorf("%s: this can be read only from a local path", Redact(path))
	}
	return nil
}

// CheckOutput is CheckInput for a path to write to.
func CheckOutput(path string) error {
	if IsURL(path) {
		return fmt.Errorf("%s: this can be written only to a local path", Redact(path))
	}
	return nil
}
