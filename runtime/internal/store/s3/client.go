package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/store/web"
)

// client is the SDK's, for one state of the environment. It keeps connections and credentials between queries.
type client struct {
	sdk         *sdk.Client
	environment []string
	// credentials is nil if requests are not signed.
	credentials aws.CredentialsProvider
	// regions has those of the buckets that are not in the configured one.
	regions sync.Map
}

var latest struct {
	sync.Mutex
	client *client
}

// currentClient makes a new one if the environment has changed.
func currentClient(ctx context.Context) (*client, error) {
	environment := slices.DeleteFunc(os.Environ(), func(setting string) bool { return !strings.HasPrefix(setting, "AWS_") })
	latest.Lock()
	defer latest.Unlock()
	if latest.client != nil && slices.Equal(latest.client.environment, environment) {
		return latest.client, nil
	}
	c, err := newClient(ctx)
	if err != nil {
		return nil, err
	}
	c.environment = environment
	latest.client = c
	return c, nil
}

func newClient(ctx context.Context) (*client, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, fmt.Errorf("cannot load the AWS configuration: %s", localpath.Mask(err.Error()))
	}
	c := &client{credentials: settings.Credentials}
	if slices.Contains([]string{"1", "true", "yes"}, strings.ToLower(os.Getenv("AWS_NO_SIGN_REQUEST"))) {
		c.credentials = nil
		settings.Credentials = aws.AnonymousCredentials{}
	}
	transport := web.NewTransport(nil)
	if own, ok := settings.HTTPClient.(*awshttp.BuildableClient); ok { // which has the certificates of AWS_CA_BUNDLE
		transport = web.NewTransport(own.GetTransport().TLSClientConfig)
	}
	c.sdk = sdk.NewFromConfig(settings, func(o *sdk.Options) {
		o.Region = cmp.Or(o.Region, "us-east-1")
		o.UsePathStyle = o.BaseEndpoint != nil
		o.Retryer = aws.NopRetryer{}
		o.RetryMaxAttempts = 0
		// Many stores like S3 lack the newer checksums. What is written has an MD5.
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		o.ContinueHeaderThresholdBytes = -1
		o.APIOptions = append(o.APIOptions, dropAcceptEncoding)
		o.HTTPClient = &http.Client{
			Transport:     transport,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}
	})
	return c, nil
}

// dropAcceptEncoding keeps that header out of signatures, since Google's servers change it before they check those.
// The transport asks for no compression anyway.
func dropAcceptEncoding(stack *middleware.Stack) error {
	_, _ = stack.Finalize.Remove("DisableAcceptEncodingGzip") // a request without that step has no such header
	return nil
}

// object is what a URL names.
type object struct{ bucket, key *string }

func objectOf(url string) object {
	root, key := localpath.SplitURL(url)
	_, bucket, _ := strings.Cut(root, "://")
	return object{&bucket, &key}
}

// call makes one request, and makes it again if the bucket turns out to be in another region.
func call[In, Out any](ctx context.Context, s *service, bucket *string,
	operation func(*sdk.Client, context.Context, In, ...func(*sdk.Options)) (Out, error), input func() In,
) (out Out, err error) {
	c, err := s.connect(ctx)
	if err != nil {
		return out, err
	}
	var used string
	inRegion := func(o *sdk.Options) {
		if region, ok := c.regions.Load(*bucket); ok {
			o.Region = region.(string)
		}
		used = o.Region
	}
	out, err = operation(c.sdk, ctx, input(), inRegion)
	if region := regionIn(err); region != "" && region != used {
		c.regions.Store(*bucket, region)
		out, err = operation(c.sdk, ctx, input(), inRegion)
	}
	return out, translate(err)
}

// connect finds the credentials itself, since the SDK's error may quote what a program that gives them has printed.
func (s *service) connect(ctx context.Context) (*client, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client == nil && s.failure == nil {
		s.client, s.failure = currentClient(context.WithoutCancel(ctx))
	}
	if s.failure != nil || s.client.credentials == nil {
		return s.client, s.failure
	}
	_, err := s.client.credentials.Retrieve(ctx)
	if err == nil || ctx.Err() != nil {
		return s.client, context.Cause(ctx)
	}
	s.failure = errors.New("found no AWS credentials that work: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, " +
		"or log in again; for a public bucket set AWS_NO_SIGN_REQUEST=true")
	if code := codeIn(err); code != "" {
		s.failure = fmt.Errorf("%w (%s)", s.failure, code)
	}
	return nil, s.failure
}

// responseIn returns nil if a request got none.
func responseIn(err error) *http.Response {
	failed, ok := errors.AsType[*smithyhttp.ResponseError](err)
	if !ok || failed.Response == nil || failed.Response.Response == nil || failed.Response.StatusCode == 0 {
		return nil
	}
	return failed.Response.Response
}

var (
	regionName = regexp.MustCompile(`^[a-z0-9-]{1,40}$`)
	codeName   = regexp.MustCompile(`^([A-Z]+[a-z]+[0-9]?)+$`)
)

func regionIn(err error) string {
	response := responseIn(err) //nolint:bodyclose // the SDK has closed it
	if response == nil || !regionName.MatchString(response.Header.Get("X-Amz-Bucket-Region")) {
		return ""
	}
	return response.Header.Get("X-Amz-Bucket-Region")
}

// codeIn returns the server's word for an error, such as NoSuchBucket, or "".
func codeIn(err error) string {
	refused, ok := errors.AsType[smithy.APIError](err)
	if !ok || !codeName.MatchString(refused.ErrorCode()) {
		return ""
	}
	return refused.ErrorCode()
}

var errSenseless error = &store.TransientError{Err: errors.New("the server's answer was cut short, or is not S3's")}

// translate keeps of the SDK's error only what cannot be a credential.
func translate(err error) error {
	if err == nil {
		return nil
	}
	if _, wasSent := errors.AsType[*smithyhttp.RequestSendError](err); wasSent {
		return web.TransportError(err)
	}
	response, code := responseIn(err), codeIn(err) //nolint:bodyclose // the SDK has closed it
	switch {
	case response == nil:
		return errors.New(localpath.Mask(err.Error()))
	case code == "SlowDown" || code == "RequestTimeout" || code == "ConditionalRequestConflict" || code == "IncompleteBody" || code == "BadDigest":
		return &store.TransientError{Err: fmt.Errorf("the server answered %d %s", response.StatusCode, code)}
	case response.StatusCode < http.StatusMultipleChoices: // the body was cut, or holds an error that came late
		return errSenseless
	}
	err = web.StatusError(response, code)
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w: check the AWS credentials, and what they allow", err)
	}
	return err
}
