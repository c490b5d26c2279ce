// Package commit puts a write's files into a data set, all or none. It knows nothing of rows.
// This comment is about a local one. objects.go says what differs in an object store.
//
// A write has a run: eight random letters that are in the name of all that it makes. It fills a stage, which is a
// hidden folder in the data set's root. Commit then takes the root's lock, and swaps:
//
//  1. It makes the flag _gqc-RUN.undo in the root.
//  2. It claims each folder that will change, with a marker file.
//  3. It sets the old data files aside, under hidden names in their own folders.
//  4. It moves the staged files in.
//  5. It renames the flag to _gqc-RUN.done. This one step commits the write.
//  6. It removes the old files, the markers and the flag.
//
// What must hold:
//
//   - Only data files move. Folders stay where they are, so nothing else in them is ever at risk.
//   - Old data never enters the stage, so the stage may be deleted at any moment.
//   - Old and new files are never visible together.
//   - A marker is named like data and is not Parquet, so other readers fail on a folder that is half changed.
//     Our own reader lists through a View, and sees the old files until step 5 and the new ones from then on.
//   - Whoever holds a root's lock and finds a flag there has found a dead write, and undoes or finishes it.
//   - One data set can be a partition of another, with a lock of its own. So a writer lists each folder after it has
//     claimed it, and gives way if there is another's marker.
//   - Each step is synced before the next one that depends on it.
package commit
