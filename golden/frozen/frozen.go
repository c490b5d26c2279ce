// Package frozen is a package as a user's module has it, generated once. It is never generated again: every
// later runtime has to build it and give the same answers. For a new feature, add another query file.
package frozen
