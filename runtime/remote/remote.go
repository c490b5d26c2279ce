// Package remote lets a program read s3:// and https:// URLs, and write s3:// ones, wherever it could name a path.
// It is apart so that other programs do not link AWS's SDK. Import it for its effect:
//
//	import _ "github.com/gqc-dev/gqc/runtime/remote"
//
//	tables := reports.Tables{Orders: runtime.Parquet("s3://bucket/orders")}
//
// S3 is configured as AWS's own tools are, AWS_ENDPOINT_URL included. See docs/remote.md.
package remote

import (
	"context"
	"io/fs"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/store/s3"
	"github.com/gqc-dev/gqc/runtime/internal/store/web"
)

func init() {
	store.Install("s3", s3.New)
	store.Install("https", web.New)
	store.Install("http", web.New)
	localpath.RemoteFS = func(ctx context.Context) fs.FS { return store.Remote(ctx).FS() }
}
