package store

import "context"

// Address names a store, in a form that another process can be sent.
type Address struct {
	// Within, unless it is empty, is the folders that no path may lead out of.
	Within []string
	// Remote is set if paths are URLs. Each process has credentials of its own for those.
	Remote bool
}

// Address is of use only if the store has no Identity.
func (s *Store) Address() Address {
	if r := s.remote(); r != nil {
		return Address{Within: r.within, Remote: true}
	}
	local, _ := s.fsys.(localFS)
	if local.within == nil {
		return Address{}
	}
	return Address{Within: local.within.given}
}

// Open returns the store for a client whose working directory is folder.
func (a Address) Open(ctx context.Context, folder string) (*Store, error) {
	switch {
	case a.Remote && len(a.Within) > 0:
		return ConfinedRemote(ctx, a.Within), nil
	case a.Remote:
		return Remote(ctx), nil
	case len(a.Within) > 0:
		return Confined(folder, a.Within), nil
	}
	return Local(folder), nil
}

// Stamp is the part of a Version that is the same on every machine, even for a copy of the file.
type Stamp struct {
	Size, Modified int64
	// Tag takes the place of the time, for a remote object.
	Tag string
}

// Stamp can be sent to another process.
func (v Version) Stamp() Stamp {
	if v.tag != "" {
		return Stamp{Size: v.size, Tag: v.tag}
	}
	return Stamp{Size: v.size, Modified: v.modified.Unix()}
}
