package localpath

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// CheckPrefix refuses a URL that cannot stand for all those below it.
func CheckPrefix(prefix string) error {
	if err := CheckURL(prefix); err != nil {
		return err
	}
	if _, _, ok := locate(prefix); !ok || Redact(prefix) != prefix {
		return fmt.Errorf("%s: a URL that is allowed as a folder can have no user, query or dots for a name", Redact(prefix))
	}
	return nil
}

// IsBelow reports whether a URL is one of some prefixes, or below one as a file is below a folder.
// A URL that a server might take to lead upwards is below none.
func IsBelow(url string, prefixes []string) bool {
	origin, names, ok := locate(url)
	return ok && slices.ContainsFunc(prefixes, func(prefix string) bool {
		prefixOrigin, folders, ok := locate(strings.TrimRight(prefix, "/"))
		return ok && origin == prefixOrigin && len(folders) <= len(names) && slices.Equal(folders, names[:len(folders)])
	})
}

// locate returns a URL's server or bucket, and the names of its path.
func locate(text string) (origin string, names []string, ok bool) {
	if !IsURL(text) || CheckURL(text) != nil {
		return "", nil, false
	}
	root, rest := SplitURL(text)
	_, host, _ := strings.Cut(root, "://")
	if IsWeb(text) {
		parsed, _ := parseWeb(text)
		host = strings.TrimSuffix(strings.ToLower(parsed.Host), map[string]string{"https": ":443", "http": ":80"}[parsed.Scheme])
		rest = strings.TrimPrefix(parsed.EscapedPath(), "/")
	}
	if rest != "" {
		names = strings.Split(rest, "/")
	}
	for i, name := range names {
		if mayLeadUp(name) {
			return "", nil, false
		}
		if IsWeb(text) {
			names[i], _ = url.PathUnescape(name) // it was escaped just now
		}
	}
	return Scheme(text) + "://" + host, names, true
}

// mayLeadUp reports whether a name is or holds "..", once some server or proxy has decoded it. Some decode
// twice, take a backslash for a slash, or drop what follows a semicolon.
func mayLeadUp(name string) bool {
	const mostDecodings = 4
	for range mostDecodings {
		name = Unescape(name)
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' || r == ';' || r < ' ' })
	isDots := func(part string) bool { return strings.HasPrefix(part, "..") && strings.Trim(part, ". ") == "" }
	return Unescape(name) != name || slices.ContainsFunc(parts, isDots)
}
