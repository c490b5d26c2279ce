// Package s3 reads and writes S3, and the stores that speak as it does, through AWS's SDK.
//
// It is configured as AWS's own tools are (client.go). Each call is one attempt, since the store repeats requests.
// No error holds any text of the server's but its code, because servers quote credentials.
package s3

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/store/web"
)

type service struct {
	mu     sync.Mutex
	client *client
	// failure is why no request can be made.
	failure error
}

// New returns the service of one store. It follows no redirect, so it reaches only the URLs that it is given.
func New(store.Access) store.Service { return &service{} }

// tagOf drops the quotes, which some servers leave out of listings.
func tagOf(eTag *string) string { return strings.Trim(aws.ToString(eTag), `"`) }

func eTagOf(tag string) *string { return aws.String(`"` + tag + `"`) }

func (s *service) head(ctx context.Context, o object) (*sdk.HeadObjectOutput, error) {
	return call(ctx, s, o.bucket, (*sdk.Client).HeadObject, func() *sdk.HeadObjectInput {
		return &sdk.HeadObjectInput{Bucket: o.bucket, Key: o.key}
	})
}

func (s *service) Stat(ctx context.Context, url string) (store.Entry, error) {
	o := objectOf(url)
	if *o.key == "" {
		return store.Entry{}, fs.ErrNotExist
	}
	head, err := s.head(ctx, o)
	if err != nil {
		return store.Entry{}, err
	}
	if tagOf(head.ETag) == "" || head.ContentLength == nil {
		return store.Entry{}, errors.New("the server gives no ETag or no length, so it is no S3")
	}
	return store.Entry{Tag: tagOf(head.ETag), Length: *head.ContentLength, Modified: aws.ToTime(head.LastModified)}, nil
}

func (s *service) Get(ctx context.Context, url, tag string, r store.Range) (io.ReadCloser, error) {
	o := objectOf(url)
	got, err := call(ctx, s, o.bucket, (*sdk.Client).GetObject, func() *sdk.GetObjectInput {
		return &sdk.GetObjectInput{Bucket: o.bucket, Key: o.key, IfMatch: eTagOf(tag), Range: aws.String(web.RangeHeader(r))}
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, store.ErrReplaced
	}
	if err != nil {
		return nil, err
	}
	start, _, _ := web.ParseRange(aws.ToString(got.ContentRange))
	switch {
	case tagOf(got.ETag) != tag:
		err = store.ErrReplaced
	case start != r.Offset:
		err = web.ErrWrongRange
	default:
		return got.Body, nil
	}
	_ = got.Body.Close()
	return nil, err
}

func (s *service) List(ctx context.Context, folder string, flat bool, token string) (page store.Page, err error) {
	o := objectOf(folder + "/")
	input := &sdk.ListObjectsV2Input{Bucket: o.bucket, Prefix: o.key, EncodingType: types.EncodingTypeUrl}
	if !flat {
		input.Delimiter = aws.String("/")
	}
	if token != "" {
		input.ContinuationToken = &token
	}
	listed, err := call(ctx, s, o.bucket, (*sdk.Client).ListObjectsV2, func() *sdk.ListObjectsV2Input { return input })
	if err != nil {
		return page, err
	}
	// The SDK takes an empty body for an empty listing.
	isWhole := listed.IsTruncated != nil && (!*listed.IsTruncated || aws.ToString(listed.NextContinuationToken) != "")
	add := func(key *string, entry store.Entry) {
		name := aws.ToString(key)
		if listed.EncodingType == types.EncodingTypeUrl {
			name, _ = url.QueryUnescape(name) // which leaves nothing of a bad one
		}
		var isBelow bool
		entry.Path, isBelow = strings.CutPrefix(name, *o.key)
		isWhole = isWhole && isBelow && name != ""
		page.Entries = append(page.Entries, entry)
	}
	for _, c := range listed.Contents {
		add(c.Key, store.Entry{Tag: tagOf(c.ETag), Length: aws.ToInt64(c.Size), Modified: aws.ToTime(c.LastModified)})
	}
	for _, p := range listed.CommonPrefixes {
		add(p.Prefix, store.Entry{IsFolder: true})
	}
	if !isWhole {
		return store.Page{}, errSenseless
	}
	if *listed.IsTruncated {
		page.Next = *listed.NextContinuationToken
	}
	return page, nil
}
