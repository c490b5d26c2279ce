package output

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/commit"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Host is what a write to an object store needs of the process that does it.
type Host struct {
	// Ledger is charged for listings.
	Ledger *memory.Ledger
	// Temporary is the folder where bytes wait to be sent.
	Temporary string
}

// WriteObject makes an object of what a function writes. Unless that succeeds, it leaves no trace.
func WriteObject(ctx context.Context, url string, host Host, write func(io.Writer) error) error {
	bucket, err := store.OpenBucket(ctx, url, host.Ledger)
	if err != nil {
		return err
	}
	err = bucket.CheckFile(ctx, url, func(fsys fs.FS, folder string) error {
		if err := commit.RefuseManagedObjects(fsys, folder); err != nil {
			return fmt.Errorf("cannot write %s: %w", url, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	upload := bucket.Create(ctx, url, host.Temporary)
	return upload.End(write(upload))
}

// stage is where a data set's files are made.
type stage struct {
	folder string
	// secure makes a whole file safe, and closes it.
	secure func(*os.File) error
	// isLocal is false if secure takes the file elsewhere.
	isLocal bool
}

func localStage(folder string) stage {
	return stage{folder: folder, isLocal: true, secure: func(file *os.File) error { return errors.Join(file.Sync(), file.Close()) }}
}

// objectStage makes files in a temporary folder, which the caller removes. Each is sent to a URL's folder once it is whole.
func objectStage(ctx context.Context, bucket *store.Bucket, url, temporary string) (stage, error) {
	folder, err := os.MkdirTemp(temporary, "gqc-stage-")
	send := func(written *os.File) error {
		if err := written.Close(); err != nil {
			return err
		}
		file, err := os.Open(written.Name())
		if err != nil {
			return err
		}
		info, err := file.Stat()
		if err == nil {
			err = bucket.PutFile(ctx, localpath.Join(url, filepath.Base(file.Name())), file, info.Size())
		}
		return errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	return stage{folder: folder, secure: send}, err
}

// remove is for the temporary folder of an objectStage.
func (s stage) remove() {
	if !s.isLocal {
		_ = os.RemoveAll(s.folder)
	}
}
