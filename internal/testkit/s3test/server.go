// Package s3test runs a real MinIO on loopback, and a proxy in front of any server that delays, fails and cuts requests.
//
// GQC_MINIO names the program, if it is not "minio" on PATH.
package s3test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// The credentials of every server.
const (
	AccessKey = "GQCTESTACCESSKEY"
	SecretKey = "gqc-test-secret-0123456789"
)

// ErrNoMinIO is the error of Start where the program is not installed.
var ErrNoMinIO = errors.New("no MinIO was found, in GQC_MINIO or on PATH")

// Server is a running MinIO.
type Server struct {
	// URL is its endpoint.
	URL    string
	Client *s3.Client

	process *exec.Cmd
	folder  string
	buckets atomic.Int64
}

// Start starts one that keeps its objects in a temporary folder.
func Start() (*Server, error) {
	program, err := exec.LookPath(cmp.Or(os.Getenv("GQC_MINIO"), "minio"))
	if err != nil {
		return nil, ErrNoMinIO
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	_ = listener.Close()
	s := &Server{URL: "http://" + address}
	s.folder, err = os.MkdirTemp("", "gqc-minio-")
	if err != nil {
		return nil, err
	}
	var log bytes.Buffer
	s.process = exec.Command(program, "server", "--quiet", "--address", address, s.folder+"/data")
	// It is given nothing of our environment, and asks no other host for updates.
	s.process.Env = []string{
		"HOME=" + s.folder, "MINIO_ROOT_USER=" + AccessKey, "MINIO_ROOT_PASSWORD=" + SecretKey,
		"MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_CI_CD=on", "MINIO_SCANNER_SPEED=slowest",
	}
	s.process.Stdout, s.process.Stderr = &log, &log
	endWithParent(s.process)
	if err := s.process.Start(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.folder))
	}
	keys := aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: AccessKey, SecretAccessKey: SecretKey}, nil
	})
	s.Client = s3.New(s3.Options{Region: "us-east-1", BaseEndpoint: &s.URL, UsePathStyle: true, Credentials: keys})
	if !s.awaitReady() {
		s.Stop()
		return nil, fmt.Errorf("MinIO did not start:\n%s", &log)
	}
	return s, nil
}

func (s *Server) awaitReady() bool {
	for start := time.Now(); time.Since(start) < 2*time.Minute; time.Sleep(50 * time.Millisecond) {
		response, err := http.Get(s.URL + "/minio/health/cluster")
		if err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return true
		}
	}
	return false
}

// Stop ends the server, and removes its objects.
func (s *Server) Stop() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
	_ = os.RemoveAll(s.folder)
}

// Environment returns the variables under which AWS's SDK uses an endpoint, and looks nowhere else for anything.
func Environment(endpoint string) map[string]string {
	variables := map[string]string{}
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "AWS_") {
			variables[name] = ""
		}
	}
	variables["AWS_ENDPOINT_URL"] = endpoint
	variables["AWS_ACCESS_KEY_ID"] = AccessKey
	variables["AWS_SECRET_ACCESS_KEY"] = SecretKey
	variables["AWS_REGION"] = "us-east-1"
	variables["AWS_EC2_METADATA_DISABLED"] = "true"
	variables["AWS_CONFIG_FILE"] = os.DevNull
	variables["AWS_SHARED_CREDENTIALS_FILE"] = os.DevNull
	return variables
}

// NewBucket makes an empty one, and returns its URL.
func (s *Server) NewBucket(ctx context.Context) (string, error) {
	name := fmt.Sprintf("bucket-%d", s.buckets.Add(1))
	_, err := s.Client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: &name})
	return "s3://" + name, err
}

// Split returns the bucket and the key of a URL.
func Split(url string) (bucket, key *string) {
	name, rest, _ := strings.Cut(strings.TrimPrefix(url, "s3://"), "/")
	return &name, &rest
}

// Put makes an object.
func (s *Server) Put(ctx context.Context, url string, content []byte) error {
	bucket, key := Split(url)
	_, err := s.Client.PutObject(ctx, &s3.PutObjectInput{Bucket: bucket, Key: key, Body: bytes.NewReader(content)})
	return err
}

// Get returns an object's bytes.
func (s *Server) Get(ctx context.Context, url string) ([]byte, error) {
	bucket, key := Split(url)
	got, err := s.Client.GetObject(ctx, &s3.GetObjectInput{Bucket: bucket, Key: key}, func(o *s3.Options) { o.DisableLogOutputChecksumValidationSkipped = true })
	if err != nil {
		return nil, err
	}
	defer func() { _ = got.Body.Close() }()
	return io.ReadAll(got.Body)
}

// Keys returns what follows a URL in those of the objects that start with it.
func (s *Server) Keys(ctx context.Context, url string) (keys []string, err error) {
	bucket, prefix := Split(url)
	pages := s3.NewListObjectsV2Paginator(s.Client, &s3.ListObjectsV2Input{Bucket: bucket, Prefix: prefix})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, object := range page.Contents {
			keys = append(keys, strings.TrimPrefix(*object.Key, *prefix))
		}
	}
	return keys, nil
}

// Uploads counts those of a URL's bucket that were begun, and neither completed nor aborted.
func (s *Server) Uploads(ctx context.Context, url string) (int, error) {
	bucket, _ := Split(url)
	listed, err := s.Client.ListMultipartUploads(ctx, &s3.ListMultipartUploadsInput{Bucket: bucket})
	if err != nil {
		return 0, err
	}
	return len(listed.Uploads), nil
}

// Presign returns an http URL whose query allows anyone to read an object.
func (s *Server) Presign(ctx context.Context, url string) (string, error) {
	bucket, key := Split(url)
	signed, err := s3.NewPresignClient(s.Client).PresignGetObject(ctx, &s3.GetObjectInput{Bucket: bucket, Key: key})
	if err != nil {
		return "", err
	}
	return signed.URL, nil
}
