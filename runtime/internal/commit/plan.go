package commit

import (
	"cmp"
	"io/fs"
	"math/bits"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// plan is what a commit will do.
type plan struct {
	changes map[string]*change // by folder
	// models has, for a folder that may have to be made, the one whose access rights it gets.
	models map[string]string
}

// change is what happens in one folder.
type change struct {
	seen    []string // the data files that the plan rests on
	removed []string
	added   []addition
}

type addition struct {
	staged File
	name   string
	model  *model // or nil
}

// model is a file whose access rights a new one gets.
type model struct {
	path string
	info fs.FileInfo
}

// planner makes a plan from a fresh inspection.
type planner struct {
	*plan
	inspection *inspection
	// overwritten is the model for a partition without files, in Overwrite.
	overwritten *model
}

func newPlan(s *inspection, files []File) (*plan, error) {
	p := &planner{plan: &plan{map[string]*change{}, map[string]string{}}, inspection: s}
	p.overwritten = p.strictest(s.everything)
	byPartition := map[string][]File{}
	for _, file := range files {
		byPartition[file.Partition] = append(byPartition[file.Partition], file)
	}
	for partition, staged := range byPartition {
		if len(s.Keys) > 0 && partition == "." {
			p.addPlaceholder(staged[0])
		} else if err := p.addPartition(partition, staged); err != nil {
			return nil, err
		}
	}
	for _, file := range s.everything {
		p.removeAll(path.Dir(file))
	}
	if len(p.changes) > 0 {
		p.removePlaceholders()
	}
	return p.plan, nil
}

func (p *planner) change(folder string) *change {
	c := p.changes[folder]
	if c == nil {
		c = &change{}
		if l := p.inspection.listings[folder]; l != nil {
			c.seen = l.data
		}
		p.changes[folder] = c
	}
	return c
}

func (p *planner) removeAll(folder string) {
	c := p.change(folder)
	c.removed = c.seen
}

// removePlaceholders is for every mode, since readers refuse files both in partitions and above them.
func (p *planner) removePlaceholders() {
	for _, name := range p.inspection.listings["."].data {
		if !placeholderPattern.MatchString(name) {
			continue
		}
		if c := p.change("."); !slices.Contains(c.removed, name) {
			c.removed = append(c.removed, name)
		}
	}
}

func (p *planner) addPlaceholder(staged File) {
	if p.inspection.sample != "" {
		return
	}
	c := p.change(".")
	c.added = []addition{{staged, p.inspection.run.placeholder(), p.overwritten}}
}

func (p *planner) addPartition(partition string, staged []File) error {
	at, err := p.inspection.locate(partition)
	if err != nil {
		return err
	}
	folders := at.existing[len(at.existing)-1]
	if p.inspection.Mode == Replace {
		for _, folder := range folders {
			p.removeAll(folder)
		}
	}
	p.findModels(at)
	c := p.change(at.destination)
	var old []string
	for _, folder := range folders {
		for _, name := range p.inspection.listings[folder].data {
			old = append(old, path.Join(folder, name))
		}
	}
	model := cmp.Or(p.strictest(old), p.overwritten)
	for i, file := range staged {
		c.added = append(c.added, addition{file, p.inspection.run.part(i), model})
	}
	return nil
}

// findModels gives each folder of a destination the same partition's as its model, or else one that is overwritten.
func (p *planner) findModels(at location) {
	overwritten := "."
	if len(p.inspection.everything) > 0 {
		overwritten = path.Dir(p.inspection.everything[0])
	}
	names, oldNames := levels(at.destination), levels(overwritten)
	for depth := 1; depth <= len(names); depth++ {
		folder := path.Join(names[:depth]...)
		if len(at.existing[depth]) > 0 {
			p.models[folder] = at.existing[depth][0]
		} else if len(oldNames) > 0 {
			p.models[folder] = path.Join(oldNames[:min(depth, len(oldNames))]...)
		}
	}
}

// strictest returns the file that allows the least, or nil.
func (p *planner) strictest(files []string) (best *model) {
	if localpath.IsURL(p.inspection.root) {
		return nil
	}
	rights := func(info fs.FileInfo) int { return bits.OnesCount32(uint32(info.Mode().Perm())) }
	for _, file := range files {
		file = filepath.Join(p.inspection.root, file)
		info, err := os.Stat(file)
		if err == nil && (best == nil || rights(info) < rights(best.info)) {
			best = &model{file, info}
		}
	}
	return best
}

// isOneStep reports whether readers can see no state between the old one and the new.
func (p *plan) isOneStep() bool {
	added := 0
	for _, c := range p.changes {
		if len(c.removed) > 0 {
			return false
		}
		added += len(c.added)
	}
	return added <= 1
}
