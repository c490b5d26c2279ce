package store

import "context"

// Address names a store, in a form that another process can be sent.
type Address struct {
	// Within, unless it is empty, is the folders that no path may lead out of.
	Within []string
}

// Address is of use only if the store has no Identity.
func (s *Store) Address() Address {
	local, _ := s.fsys.(localFS)
	if local.within == nil {
		return Address{}
	}
	return Address{Within: local.within.given}
}

// Open returns the store for a client whose working directory is folder.
func (a Address) Open(_ context.Context, folder string) (*Store, error) {
	if len(a.Within) > 0 {
		return Confined(folder, a.Within), nil
	}
	return Local(folder), nil
}

// Stamp is the part of a Version that is the same on every machine, even for a copy of the file.
type Stamp struct{ Size, Modified int64 }

// Stamp can be sent to another process.
func (v Version) Stamp() Stamp { return Stamp{v.size, v.modified.Unix()} }
