package json

import (
	"encoding/binary"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// What one scan can look for. A set of paths has a node for each distinct start of one, the empty one too.
const (
	MaxPaths = 16
	MaxNodes = 64
	// MaxIndex also bounds the size of a key.
	MaxIndex = math.MaxInt32
)

// Path leads to one value by keys, and by indices from the start. It is spelled $/key/[index], with keys escaped as in a URL.
type Path string

// Root leads to the whole document.
const Root Path = "$"

// Member returns the path that goes on by a key.
func (p Path) Member(key string) Path { return p + "/" + Path(url.PathEscape(key)) }

// Element returns the path that goes on by an index.
func (p Path) Element(index int) Path { return p + "/[" + Path(strconv.Itoa(index)) + "]" }

// Steps counts the keys and indices.
func (p Path) Steps() int { return strings.Count(string(p), "/") }

// JoinPaths spells several paths as one text.
func JoinPaths(paths []Path) string {
	spelled := make([]string, len(paths))
	for i, p := range paths {
		spelled[i] = string(p)
	}
	return strings.Join(spelled, " ")
}

// SplitPaths is the inverse of JoinPaths.
func SplitPaths(joined string) (paths []Path) {
	for spelled := range strings.FieldsSeq(joined) {
		paths = append(paths, Path(spelled))
	}
	return paths
}

// Fit reports whether one scan can look for some paths, which must differ.
func Fit(paths []Path) bool {
	if len(paths) > MaxPaths {
		return false
	}
	nodes := treeOf(paths)
	ends := 0
	for _, n := range nodes {
		if n.path >= 0 {
			ends++
		}
	}
	return ends == len(paths) && len(nodes) <= MaxNodes
}

// treeNode is a node while a table is made. It has a key, unless its index is not negative.
type treeNode struct {
	key         string
	index, path int
	children    []*treeNode
}

func (n *treeNode) child(step string) *treeNode {
	wanted := &treeNode{index: -1, path: -1}
	if index, err := strconv.ParseUint(strings.Trim(step, "[]"), 10, 31); err == nil && step[0] == '[' {
		wanted.index = int(index)
	} else {
		wanted.key, _ = url.PathUnescape(step) // Member made it
	}
	for _, child := range n.children {
		if child.key == wanted.key && child.index == wanted.index {
			return child
		}
	}
	n.children = append(n.children, wanted)
	return wanted
}

// treeOf returns the nodes of some paths level by level, so that the children of each are neighbours.
func treeOf(paths []Path) []*treeNode {
	root := &treeNode{index: -1, path: -1}
	for i, p := range paths {
		n := root
		for _, step := range strings.Split(string(p), "/")[1:] {
			n = n.child(step)
		}
		n.path = i
	}
	nodes := []*treeNode{root}
	for i := 0; i < len(nodes); i++ {
		nodes = append(nodes, nodes[i].children...)
	}
	return nodes
}

// Table is the tree of some paths, as Scan reads it. Each node has two words: a [node], and then where its key
// starts in the table, below a bit for the size of each child's key, modulo 32. The keys follow, each padded to whole words.
type Table string

// node has a byte each for its first child, the end of its children, its parent, and the number
// from 1 of the path that ends there. Its label is above those: the size of its key, or its index and indexBit.
type node uint64

const indexBit = 1 << 31

func (n node) firstChild() int   { return int(n & 0xff) }
func (n node) childrenEnd() int  { return int(n >> 8 & 0xff) }
func (n node) hasChildren() bool { return n.childrenEnd() > n.firstChild() }
func (n node) parent() int       { return int(n >> 16 & 0xff) }
func (n node) path() int         { return int(n>>24&0xff) - 1 }
func (n node) label() int        { return int(n >> 32) }
func (n node) index() int        { return n.label() &^ indexBit }

// NewTable takes paths that Fit.
func NewTable(paths []Path) Table {
	nodes := treeOf(paths)
	var words, keys []byte
	firstChild := 1
	for _, n := range nodes {
		parent := max(slices.IndexFunc(nodes, func(p *treeNode) bool { return slices.Contains(p.children, n) }), 0)
		label, sizes := len(n.key), 0
		if n.index >= 0 {
			label = n.index | indexBit
		}
		for _, child := range n.children {
			sizes |= 1 << (len(child.key) % 32)
		}
		words = append(words, byte(firstChild), byte(firstChild+len(n.children)), byte(parent), byte(n.path+1))
		for _, half := range []int{label, 16*len(nodes) + len(keys), sizes} {
			words = binary.LittleEndian.AppendUint32(words, uint32(half))
		}
		keys = append(append(keys, n.key...), make([]byte, -len(n.key)&7)...)
		firstChild += len(n.children)
	}
	return Table(append(words, keys...))
}

// tableWord returns one by its number.
//
//gqc:device json_table_word
func tableWord(t Table, i int) uint64 { return binary.LittleEndian.Uint64([]byte(t[8*i : 8*i+8])) }

func (t Table) node(i int) node       { return node(tableWord(t, 2*i)) }
func (t Table) keyStart(i int) int    { return int(uint32(tableWord(t, 2*i+1))) }
func (t Table) keySizes(i int) uint64 { return tableWord(t, 2*i+1) >> 32 }

// element returns the child of a node that has an index, or -1.
func (t Table) element(parent, index int) int {
	n := t.node(parent)
	for child := n.firstChild(); child < n.childrenEnd(); child++ {
		if t.node(child).label() == index|indexBit {
			return child
		}
	}
	return -1
}

// member returns the child of a node whose key is the string in doc[start:end], or -1.
func (t Table) member(parent int, doc string, start, end int, escaped bool) int {
	size := end - start - len(`""`)
	if !escaped && t.keySizes(parent)>>(size&31)&1 == 0 {
		return -1
	}
	return t.search(parent, doc, start, size, escaped)
}

func (t Table) search(parent int, doc string, start, size int, escaped bool) int {
	n := t.node(parent)
	for child := n.firstChild(); child < n.childrenEnd(); child++ {
		label := t.node(child).label()
		if !escaped && label == size && t.holds(t.keyStart(child), doc, start+1, size) {
			return child
		}
		if escaped && label < indexBit && isKey(doc, start, string(t[t.keyStart(child):][:label]), 0) {
			return child
		}
	}
	return -1
}

// holds reports whether the key that starts at a place is so many bytes of a document.
func (t Table) holds(key int, doc string, start, size int) bool {
	for i := 0; i < size; i += 8 {
		spare := 8 * max(i+8-size, 0)
		if (word(doc, start+i)^tableWord(t, (key+i)>>3))<<(spare&63) != 0 {
			return false
		}
	}
	return true
}
