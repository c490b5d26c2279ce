package s3

import (
	"context"
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go/encoding/httpbinding"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/store/web"
)

var _ store.Writer = (*service)(nil)

// fromStart returns a reader of its own, since an earlier attempt may still be using another.
func fromStart(content *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(content, 0, content.Size())
}

// checksum has the server refuse bytes that were changed on their way.
func checksum(content *io.SectionReader) (*string, error) {
	hash := md5.New()
	_, err := io.Copy(hash, fromStart(content))
	return aws.String(base64.StdEncoding.EncodeToString(hash.Sum(nil))), err
}

func (s *service) Put(ctx context.Context, url string, content *io.SectionReader, when store.Condition) error {
	o := objectOf(url)
	sum, err := checksum(content)
	if err != nil {
		return err
	}
	_, err = call(ctx, s, o.bucket, (*sdk.Client).PutObject, func() *sdk.PutObjectInput {
		input := &sdk.PutObjectInput{Bucket: o.bucket, Key: o.key, Body: fromStart(content), ContentMD5: sum}
		if when.Absent {
			input.IfNoneMatch = aws.String("*")
		}
		if when.Tag != "" {
			input.IfMatch = eTagOf(when.Tag)
		}
		return input
	})
	if errors.Is(err, store.ErrReplaced) || when.Tag != "" && errors.Is(err, fs.ErrNotExist) {
		return fs.ErrExist
	}
	return err
}

func copySource(url string) *string {
	o := objectOf(url)
	return aws.String(*o.bucket + "/" + httpbinding.EscapePath(*o.key, false))
}

func (s *service) Copy(ctx context.Context, url, from string) error {
	o := objectOf(url)
	copied, err := call(ctx, s, o.bucket, (*sdk.Client).CopyObject, func() *sdk.CopyObjectInput {
		return &sdk.CopyObjectInput{Bucket: o.bucket, Key: o.key, CopySource: copySource(from)}
	})
	if err == nil && (copied.CopyObjectResult == nil || copied.CopyObjectResult.ETag == nil) {
		return errSenseless
	}
	return err
}

func (s *service) Delete(ctx context.Context, url string) error {
	o := objectOf(url)
	_, err := call(ctx, s, o.bucket, (*sdk.Client).DeleteObject, func() *sdk.DeleteObjectInput {
		return &sdk.DeleteObjectInput{Bucket: o.bucket, Key: o.key}
	})
	return unlessAbsent(err)
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// markKey names the metadata that tells which upload made an object.
const markKey = "gqc-upload"

func (s *service) Begin(ctx context.Context, url string) (store.UploadID, error) {
	o, mark := objectOf(url), rand.Text()
	begun, err := call(ctx, s, o.bucket, (*sdk.Client).CreateMultipartUpload, func() *sdk.CreateMultipartUploadInput {
		return &sdk.CreateMultipartUploadInput{Bucket: o.bucket, Key: o.key, Metadata: map[string]string{markKey: mark}}
	})
	if err != nil {
		return store.UploadID{}, err
	}
	if begun.UploadId == nil {
		return store.UploadID{}, errSenseless
	}
	return store.UploadID{URL: url, ID: *begun.UploadId, Mark: mark}, nil
}

func (s *service) PutPart(ctx context.Context, upload store.UploadID, number int, content *io.SectionReader) (string, error) {
	o := objectOf(upload.URL)
	sum, err := checksum(content)
	if err != nil {
		return "", err
	}
	sent, err := call(ctx, s, o.bucket, (*sdk.Client).UploadPart, func() *sdk.UploadPartInput {
		return &sdk.UploadPartInput{
			Bucket: o.bucket, Key: o.key, UploadId: &upload.ID, PartNumber: new(int32(number)), Body: fromStart(content), ContentMD5: sum,
		}
	})
	if err != nil {
		return "", err
	}
	return tagOf(sent.ETag), nil
}

func (s *service) CopyPart(ctx context.Context, upload store.UploadID, number int, from string, r store.Range) (string, error) {
	o := objectOf(upload.URL)
	copied, err := call(ctx, s, o.bucket, (*sdk.Client).UploadPartCopy, func() *sdk.UploadPartCopyInput {
		return &sdk.UploadPartCopyInput{
			Bucket: o.bucket, Key: o.key, UploadId: &upload.ID, PartNumber: new(int32(number)),
			CopySource: copySource(from), CopySourceRange: aws.String(web.RangeHeader(r)),
		}
	})
	if err != nil {
		return "", err
	}
	if copied.CopyPartResult == nil {
		return "", errSenseless
	}
	return tagOf(copied.CopyPartResult.ETag), nil
}

func (s *service) Complete(ctx context.Context, upload store.UploadID, tags []string) error {
	o := objectOf(upload.URL)
	whole := &types.CompletedMultipartUpload{}
	for i, tag := range tags {
		whole.Parts = append(whole.Parts, types.CompletedPart{PartNumber: new(int32(i + 1)), ETag: eTagOf(tag)})
	}
	completed, err := call(ctx, s, o.bucket, (*sdk.Client).CompleteMultipartUpload, func() *sdk.CompleteMultipartUploadInput {
		return &sdk.CompleteMultipartUploadInput{Bucket: o.bucket, Key: o.key, UploadId: &upload.ID, MultipartUpload: whole}
	})
	if err == nil && completed.ETag == nil {
		return errSenseless
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// The upload is gone, perhaps because an attempt whose answer was lost has completed it.
	head, headErr := s.head(ctx, o)
	if headErr == nil && head.Metadata[markKey] == upload.Mark {
		return nil
	}
	if unlessAbsent(headErr) != nil {
		return headErr
	}
	return err
}

func (s *service) Abort(ctx context.Context, upload store.UploadID) error {
	o := objectOf(upload.URL)
	_, err := call(ctx, s, o.bucket, (*sdk.Client).AbortMultipartUpload, func() *sdk.AbortMultipartUploadInput {
		return &sdk.AbortMultipartUploadInput{Bucket: o.bucket, Key: o.key, UploadId: &upload.ID}
	})
	return unlessAbsent(err)
}

// uploads returns the first thousand whose URLs start with a prefix.
func (s *service) uploads(ctx context.Context, prefix string) ([]types.MultipartUpload, error) {
	o := objectOf(prefix)
	listed, err := call(ctx, s, o.bucket, (*sdk.Client).ListMultipartUploads, func() *sdk.ListMultipartUploadsInput {
		return &sdk.ListMultipartUploadsInput{Bucket: o.bucket, Prefix: o.key}
	})
	if err != nil {
		return nil, err
	}
	isStray := func(u types.MultipartUpload) bool {
		return u.UploadId == nil || !strings.HasPrefix(aws.ToString(u.Key), *o.key)
	}
	return slices.DeleteFunc(listed.Uploads, isStray), nil
}

func (s *service) AbortTwins(ctx context.Context, upload store.UploadID) error {
	const clockSkew = 15 * time.Minute // the most at which S3 takes a signature
	o := objectOf(upload.URL)
	uploads, err := s.uploads(ctx, upload.URL)
	for _, other := range uploads {
		if *other.Key != *o.key || aws.ToTime(other.Initiated).Before(upload.Asked.Add(-clockSkew)) {
			continue
		}
		parts, err := call(ctx, s, o.bucket, (*sdk.Client).ListParts, func() *sdk.ListPartsInput {
			return &sdk.ListPartsInput{Bucket: o.bucket, Key: o.key, UploadId: other.UploadId}
		})
		if err == nil && len(parts.Parts) == 0 {
			err = s.Abort(ctx, store.UploadID{URL: upload.URL, ID: *other.UploadId})
		}
		if unlessAbsent(err) != nil {
			return err
		}
	}
	return err
}

func (s *service) AbortBelow(ctx context.Context, folder string) error {
	root, _ := localpath.SplitURL(folder)
	uploads, err := s.uploads(ctx, folder+"/")
	for i := 0; i < len(uploads) && err == nil; i++ {
		err = s.Abort(ctx, store.UploadID{URL: root + "/" + *uploads[i].Key, ID: *uploads[i].UploadId})
	}
	return err
}
