package commit

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"sync"
	"time"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// LeaseTime is how long a lock in an object store must stay unchanged for its holder to count as dead. Tests shorten it.
var LeaseTime = 20 * time.Second

// record is the content of a lock in an object store. It changes only by conditional puts, so a holder that was
// taken for dead can no longer commit.
type record struct {
	// Run is the write that the lock is for. Holder is its own writer, or else one that is clearing up after it.
	Run       run
	Holder    string
	Committed bool
	// Beat makes each renewal another version.
	Beat int
}

var runPattern = regexp.MustCompile(`^[a-z2-7]{8}$`)

func parseRecord(content []byte, url string) (r record, err error) {
	if json.Unmarshal(content, &r) != nil || !runPattern.MatchString(string(r.Run)) {
		return r, fmt.Errorf("%s is no lock that gqc wrote there; delete it if no write is under way", url)
	}
	return r, nil
}

func (r record) String() string {
	text, _ := json.Marshal(r) // it has only plain fields
	return string(text)
}

// lease is a data set's lock, for as long as it is renewed.
type lease struct {
	bucket Bucket
	url    string
	holder string
	// taken is the record as it was when the lock became ours.
	taken record

	mu       sync.Mutex // makes changes take turns
	stop     chan struct{}
	renewing sync.WaitGroup
}

var errLeaseLost = errors.New("another writer took this one for dead, and has taken its lock")

func (l *lease) read(ctx context.Context) (r record, tag string, err error) {
	content, tag, err := l.bucket.Get(ctx, l.url)
	if err != nil {
		return r, "", err
	}
	r, err = parseRecord(content, l.url)
	return r, tag, err
}

// acquire waits for a root's lock. If it takes that from a dead writer, the lease is for the dead writer's run.
func acquire(ctx context.Context, bucket Bucket, root string, own run) (*lease, error) {
	l := &lease{bucket: bucket, url: localpath.Join(root, lockName), holder: rand.Text(), stop: make(chan struct{})}
	lasting := context.WithoutCancel(ctx) // a lock that was made must be known of
	var lastTag string
	var since time.Time
	for wait := 10 * time.Millisecond; ; wait = min(2*wait, LeaseTime/20) {
		seen, tag, err := l.read(ctx)
		if tag != lastTag {
			lastTag, since = tag, time.Now()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			seen = record{Run: own}
		case err != nil:
			return nil, err
		case seen.Holder == l.holder: // the answer to the put was lost
			return l.start(lasting, seen), nil
		case time.Since(since) < LeaseTime:
			if err := pauseUpTo(ctx, wait); err != nil {
				return nil, err
			}
			continue
		}
		seen.Holder = l.holder
		err = bucket.Swap(lasting, l.url, seen.String(), tag)
		if err == nil {
			return l.start(lasting, seen), nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
}

func (l *lease) start(ctx context.Context, taken record) *lease {
	period := LeaseTime / 5
	l.taken = taken
	l.renewing.Go(func() {
		for {
			select {
			case <-l.stop:
				return
			case <-time.After(period):
				_, _ = l.renew(ctx, false) // the commit finds out if the lock is lost
			}
		}
	})
	return l
}

// renew changes the lock, which also voids any put of it that is still on its way. If asked to, it commits the write.
// It reports whether the write is committed. Only without an error is that certain.
func (l *lease) renew(ctx context.Context, commit bool) (committed bool, err error) {
	const mostAttempts = 10
	l.mu.Lock()
	defer l.mu.Unlock()
	for range mostAttempts {
		// It is read each time, since some stores take any condition for met if the object is gone.
		r, tag, err := l.read(ctx)
		switch {
		case errors.Is(err, fs.ErrNotExist) || err == nil && r.Holder != l.holder:
			return false, errLeaseLost
		case err != nil:
			return false, err
		}
		r.Beat++
		r.Committed = r.Committed || commit
		err = l.bucket.Swap(ctx, l.url, r.String(), tag)
		if !errors.Is(err, fs.ErrExist) {
			return r.Committed, err
		}
	}
	return false, fmt.Errorf("%s: the store refuses every conditional put", l.url)
}

// abandon leaves the lock to run out, so that the next writer ends the run.
func (l *lease) abandon() {
	close(l.stop)
	l.renewing.Wait()
}

// release does not fail: a lock that stays runs out.
func (l *lease) release(ctx context.Context) {
	l.abandon()
	r, tag, err := l.read(ctx)
	if err == nil && r.Holder == l.holder {
		_ = l.bucket.Delete(ctx, l.url, tag)
	}
}
