package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/ir"
)

// shareJSONScans has one scan of a document look for the paths of several. It is valid because a scan is total, and its
// verdict does not depend on its paths. A scan moves out of a branch only to a region that scans the document anyway.
func shareJSONScans(u *unit) {
	for _, region := range u.query.Regions() {
		s := &jsonScans{homes: map[scannedIn]bool{}, shared: map[*ir.Value]*sharedScan{}, regions: map[*ir.Value]*ir.Region{}}
		s.walk(*region, nil, func(scan *ir.Value, open []*ir.Region) { s.homes[scanned(scan, open[len(open)-1])] = true })
		if len(s.homes) == 0 {
			continue
		}
		s.walk(*region, nil, s.assign)
		*region = s.rewrite(*region)
	}
}

// scannedIn is a document in a region. A column or a parameter is loaded anew in each branch, so it goes by its index.
type scannedIn struct {
	region *ir.Region
	doc    *ir.Value
	input  ir.Op
	index  int
}

func isLoaded(v *ir.Value) bool { return v.Op == ir.OpCol || v.Op == ir.OpField || v.Op == ir.OpParam }

func scanned(scan *ir.Value, region *ir.Region) scannedIn {
	doc := scan.Args[0]
	if isLoaded(doc) {
		return scannedIn{region: region, input: doc.Op, index: doc.Index}
	}
	return scannedIn{region: region, doc: doc}
}

type sharedScan struct {
	of    scannedIn
	paths []json.Path
	// isAtHome is set if that region itself needs any of the paths.
	isAtHome bool
}

type jsonScans struct {
	homes   map[scannedIn]bool
	all     []*sharedScan
	shared  map[*ir.Value]*sharedScan
	regions map[*ir.Value]*ir.Region
}

// walk visits each scan, with the regions around it, outermost first.
func (s *jsonScans) walk(r *ir.Region, open []*ir.Region, visit func(scan *ir.Value, open []*ir.Region)) {
	open = append(open, r)
	for _, v := range r.Values {
		s.regions[v] = r
		if v.Op == ir.OpJSONScan {
			visit(v, open)
		}
		for _, inner := range v.Regions {
			s.walk(inner, open, visit)
		}
	}
}

func (s *jsonScans) assign(scan *ir.Value, open []*ir.Region) {
	home := open[slices.IndexFunc(open, func(r *ir.Region) bool { return s.homes[scanned(scan, r)] })]
	shared := s.withRoom(scanned(scan, home), scan.Paths())
	shared.isAtHome = shared.isAtHome || home == open[len(open)-1]
	s.shared[scan] = shared
}

// withRoom adds some paths to the first scan of a document that has room for them.
func (s *jsonScans) withRoom(of scannedIn, paths []json.Path) *sharedScan {
	for _, shared := range s.all {
		if shared.of != of {
			continue
		}
		added := slices.DeleteFunc(slices.Clone(paths), func(p json.Path) bool { return slices.Contains(shared.paths, p) })
		if all := slices.Concat(shared.paths, added); json.Fit(all) {
			shared.paths = all
			return shared
		}
	}
	s.all = append(s.all, &sharedScan{of: of, paths: paths})
	return s.all[len(s.all)-1]
}

// rewrite relies on lowering to use a scan only for its size, and to read its places at constant offsets.
func (s *jsonScans) rewrite(region *ir.Region) *ir.Region {
	copies := map[*ir.Region]*ir.Region{}
	return ir.Rewrite(region, func(r *ir.Rewriter, v *ir.Value) []*ir.Value {
		copies[s.regions[v]] = r.Region()
		if v.Op == ir.OpSignedAt && v.Args[0].Op == ir.OpJSONScan {
			path := v.Args[0].Paths()[v.Args[1].Const.Int()/json.PlaceBytes]
			offset := json.PlaceBytes * slices.Index(s.shared[v.Args[0]].paths, path)
			return []*ir.Value{r.Op(ir.OpSignedAt, r.Copies(v.Args)[0], r.Int(int64(offset)), r.Int(json.PlaceBytes))}
		}
		if v.Op != ir.OpJSONScan {
			return nil
		}
		shared, home := s.shared[v], r.Region()
		if shared.isAtHome {
			home = copies[shared.of.region]
		}
		var merged *ir.Value
		r.In(home, func() {
			doc := r.Copies(v.Args)[0]
			if isLoaded(doc) {
				doc = r.Input(doc.Op, doc.Rep, doc.Index)
			}
			merged = r.Op(ir.OpJSONScan, doc, r.Const(ir.StrConst(json.JoinPaths(shared.paths))))
		})
		return []*ir.Value{merged}
	})
}
