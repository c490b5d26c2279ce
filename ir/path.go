package ir

import "strings"

// A scan reads a struct's field as a column of its own, which is NULL also where the struct is. That
// column's name is a path: the names on the way to the field, through structs alone.
//
// What a scan reads of a nested column is said by its type. A field whose type is that of a bare NULL is not
// read, and may have any value.

const pathSeparator = "\x00"

// JoinPath names the field of a struct that a column or a path names.
func JoinPath(path, field string) string { return path + pathSeparator + field }

// SplitPath returns the name of a column, and then those of the fields, if any.
func SplitPath(path string) []string { return strings.Split(path, pathSeparator) }

// CanBeInPath reports whether a name can be told from a path.
func CanBeInPath(name string) bool { return name != "" && !strings.Contains(name, pathSeparator) }

// PathText spells a path for people, as device.os.
func PathText(path string) string { return strings.ReplaceAll(path, pathSeparator, ".") }
