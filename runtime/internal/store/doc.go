// Package store is where bytes come from. It knows nothing of rows or of formats.
//
// A [Store] is a tree of files: the local ones, the local ones within some folders, those of an fs.FS,
// one behind an io.ReaderAt, or the objects that URLs name. It is listed as an fs.FS. An [Object] is one [Version] of one of its
// files, and a [Handle] reads ranges of that version.
//
// A remote store (remote.go) makes its requests through the [Service] of each scheme, which the packages s3 and web
// are, and repeats those that fail for a while (retry.go). While a table is opened it remembers its listings
// (known.go). A scan says ahead which ranges it will read (ahead.go). A [Bucket] writes objects.
//
// What must hold:
//
//   - Bytes of two versions are never mixed. Opening an object fails if its file has changed, and a
//     reader calls [Handle.Check] before it uses what it has read.
//   - A read fails once the context that its handle was opened with has ended.
//   - A confined store reaches nothing outside its folders, and shows nothing of what exists there.
//   - A remote store's paths hold no credential, and neither do its errors.
//   - A Version does not keep its store alive, so that a cache may hold one for as long as it likes.
package store
