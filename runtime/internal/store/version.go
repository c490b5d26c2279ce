package store

import (
	"io/fs"
	"os"
	"time"
)

// Version tells a file's bytes from those that its path had at another time.
type Version struct {
	size     int64
	modified time.Time
	inode    inode
	// tag is set for a remote object, of which nothing else but the size counts.
	tag string
	// system is set for the operating system's own files, whose identity os.SameFile knows.
	system fs.FileInfo
	// opening is set if the version was found by opening its file.
	opening *opening
}

// inode is what some systems add to a file's description. Unlike the time of modification, no program can set it.
type inode struct {
	number   uint64
	changed  int64 // in nanoseconds since 1970
	unlinked bool
}

func versionOf(info fs.FileInfo) Version {
	v := Version{size: info.Size(), modified: info.ModTime(), inode: inodeOf(info)}
	if remote, ok := info.(*entryInfo); ok {
		v.tag = remote.Tag
	}
	if os.SameFile(info, info) {
		v.system = info
	}
	return v
}

// Size is the file's length.
func (v Version) Size() int64 { return v.size }

// Modified is the file's time, if it has one.
func (v Version) Modified() time.Time { return v.modified }

// Stat returns the version that a path has now. It is only for comparing.
func (s *Store) Stat(path string) (Version, error) {
	var info fs.FileInfo
	var err error
	if r := s.remote(); r != nil {
		info, err = r.latest(r.ctx, path)
	} else {
		info, err = fs.Stat(s.fsys, path)
	}
	if err != nil {
		return Version{}, err
	}
	return versionOf(info), nil
}

// IsSame reports whether an opened version certainly has the bytes of another. Two looks at a file
// without a time never do, as nothing would show a change to it.
func (v Version) IsSame(now Version) bool {
	return v.opening == now.opening || (!now.modified.IsZero() || now.tag != "") && v.LooksLike(now)
}

// LooksLike reports whether nothing shows a change since v.
func (v Version) LooksLike(now Version) bool {
	if v.tag != "" || now.tag != "" {
		return v.tag == now.tag && v.size == now.size
	}
	if now.system != nil && !os.SameFile(v.system, now.system) {
		return false
	}
	if v.size != now.size || !v.modified.Equal(now.modified) || v.inode.number != now.inode.number {
		return false
	}
	// To remove or replace a file changes its inode, but not the bytes of those who have it open.
	return v.inode.changed == now.inode.changed || now.inode.unlinked
}

// awaitTick waits until another write would get a later change time, since the kernel's clock moves in ticks.
func (v Version) awaitTick() {
	const longestTick = 10 * time.Millisecond
	age := time.Since(time.Unix(0, v.inode.changed))
	if 0 <= age && age < longestTick {
		time.Sleep(longestTick - age)
	}
}

// Fingerprint is the same for all the paths of a file, and seldom for those of another.
type Fingerprint struct {
	inode          uint64
	size, modified int64
}

// FingerprintOf takes a file's description.
func FingerprintOf(info fs.FileInfo) Fingerprint {
	return Fingerprint{inodeOf(info).number, info.Size(), info.ModTime().UnixNano()}
}
