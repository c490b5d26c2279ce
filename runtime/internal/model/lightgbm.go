package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/forest"
)

var lightGBMLinks = map[string]forest.Link{
	"regression": forest.Identity, "regression_l1": forest.Identity, "huber": forest.Identity, "fair": forest.Identity,
	"quantile": forest.Identity, "mape": forest.Identity, "lambdarank": forest.Identity, "rank_xendcg": forest.Identity, "custom": forest.Identity,
	"binary": forest.Sigmoid, "cross_entropy": forest.Sigmoid, "multiclassova": forest.Sigmoid, "cross_entropy_lambda": forest.Softplus,
	"poisson": forest.Exponential, "gamma": forest.Exponential, "tweedie": forest.Exponential, "multiclass": forest.Softmax,
}

// section is the lines of the header, or of one tree, each of which is key=value. It keeps the first problem that is met.
type section struct {
	values map[string]string
	err    error
}

func sectionsOf(text string) []*section {
	sections := []*section{{values: map[string]string{}}}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		if key == "Tree" {
			sections = append(sections, &section{values: map[string]string{}})
		}
		sections[len(sections)-1].values[key] = value
	}
	return sections
}

// floats notes a problem unless there are count numbers. A negative count stands for any.
func (s *section) floats(key string, count int) (numbers []float64) {
	for word := range strings.FieldsSeq(s.values[key]) {
		x, err := strconv.ParseFloat(word, 64)
		if err != nil {
			s.err = cmp.Or(s.err, damaged("%s has %.30q, which is no number", key, word))
		}
		numbers = append(numbers, x)
	}
	if count >= 0 && len(numbers) != count {
		s.err = cmp.Or(s.err, damaged("%s has %d numbers, and should have %d", key, len(numbers), count))
	}
	return numbers
}

func (s *section) integer(key string) int {
	n, err := strconv.Atoi(s.values[key])
	if err != nil {
		s.err = cmp.Or(s.err, damaged("%s is missing, or is no integer", key))
	}
	return n
}

func readLightGBM(text string) (*ensemble, error) {
	trees, trailer, isWhole := strings.Cut(text, "\nend of trees")
	if !isWhole {
		return nil, damaged("the file ends before LightGBM's \"end of trees\"")
	}
	sections := sectionsOf(trees)
	header, count := sections[0], len(sections)-1
	e := &ensemble{features: header.integer("max_feature_idx") + 1}
	outputs := header.integer("num_tree_per_iteration")
	if err := cmp.Or(header.err, e.setLightGBMLink(header.values["objective"]), checkFrame(trailer)); err != nil {
		return nil, err
	}
	sizes, listsSizes := header.values["tree_sizes"]
	if outputs < 1 || outputs > maxOutputs || count%outputs != 0 || listsSizes && len(strings.Fields(sizes)) != count {
		return nil, damaged("its %d trees are not as many as its header says", count)
	}
	weight := 1.0
	if _, isAveraged := header.values["average_output"]; isAveraged {
		weight = float64(outputs) / float64(count)
	}
	e.outputs = make([]output, outputs)
	for i, s := range sections[1:] {
		t, err := s.tree(weight)
		if err != nil {
			return nil, fmt.Errorf("tree %d: %w", i, err)
		}
		e.outputs[i%outputs].trees = append(e.outputs[i%outputs].trees, t)
	}
	return e, nil
}

// setLightGBMLink takes a name and its options, such as "binary sigmoid:1". A model with an objective of the user's own has none.
func (e *ensemble) setLightGBMLink(objective string) (err error) {
	words := strings.Fields(cmp.Or(objective, "custom"))
	link, known := lightGBMLinks[words[0]]
	if !known {
		return unsupported(fmt.Sprintf("LightGBM's objective %q", words[0]))
	}
	e.link, e.scale, e.isBinary = link, 1, words[0] == "binary"
	for _, option := range words[1:] {
		if scale, ok := strings.CutPrefix(option, "sigmoid:"); ok && link == forest.Sigmoid {
			e.scale, err = strconv.ParseFloat(scale, 64)
			if err != nil {
				return damaged("the objective is %q", objective)
			}
		}
		if option == "sqrt" && link == forest.Identity {
			e.link = forest.SignedSquare
		}
	}
	return nil
}

// checkFrame reads the categories that the Python package notes at the end of the file.
func checkFrame(trailer string) error {
	_, noted, isNoted := strings.Cut(trailer, "\npandas_categorical:")
	var columns []json.RawMessage
	if isNoted && json.Unmarshal([]byte(noted), &columns) != nil {
		return damaged("its pandas_categorical is cut short")
	}
	for _, column := range columns {
		var numbers []float64
		if json.Unmarshal(column, &numbers) == nil && !areCodes(numbers) {
			return errRecoded
		}
	}
	return nil
}

// The fields of a decision_type.
const (
	isCategorical = 1
	defaultsLeft  = 2
	missingKind   = 12
	zeroIsMissing = 4
	nanIsMissing  = 8
)

// tree puts the leaves after the splits. In the file a leaf's number is written as its complement.
func (s *section) tree(weight float64) (tree, error) {
	if s.values["is_linear"] == "1" {
		return nil, unsupported("LightGBM's linear trees")
	}
	splits := max(s.integer("num_leaves")-1, 0)
	values := s.floats("leaf_value", splits+1)
	features := s.floats("split_feature", splits)
	thresholds := s.floats("threshold", splits)
	decisions := s.floats("decision_type", splits)
	lefts, rights := s.floats("left_child", splits), s.floats("right_child", splits)
	bounds, bits := s.floats("cat_boundaries", -1), s.floats("cat_threshold", -1)
	if s.err != nil {
		return nil, s.err
	}
	child := func(number float64) int {
		if number < 0 {
			return splits + ^int(number)
		}
		return int(number)
	}
	t := make(tree, splits, 2*splits+1)
	unused := len(bits) // sets that overlapped could take far more memory than the file
	hasSet := func(set int) bool {
		return 0 <= set && set < len(bounds)-1 && 0 <= bounds[set] && bounds[set] <= bounds[set+1] && bounds[set+1] <= float64(len(bits))
	}
	for i := range t {
		decision, set := int(decisions[i]), int(thresholds[i])
		switch {
		case decision&isCategorical == 0:
			t[i] = lightGBMThresholdSplit(thresholds[i], decision)
		case hasSet(set) && unused >= 0:
			words := bits[int(bounds[set]):int(bounds[set+1])]
			t[i] = lightGBMSetSplit(words)
			unused -= len(words)
		default:
			return nil, damaged("a node's categories are not among its tree's")
		}
		t[i].feature, t[i].left, t[i].right = int(features[i]), child(lefts[i]), child(rights[i])
	}
	for _, value := range values {
		t = append(t, node{value: value * weight})
	}
	return t, nil
}

// lightGBMThresholdSplit takes NaN for zero, unless NaN is what it counts as missing.
func lightGBMThresholdSplit(threshold float64, decision int) node {
	missingGoesLeft := decision&defaultsLeft != 0
	switch decision & missingKind {
	case nanIsMissing:
		return thresholdSplit(threshold, missingGoesLeft)
	case zeroIsMissing:
		const nearZero = float64(float32(1e-35))
		return node{cuts: []float64{threshold, math.Nextafter(-nearZero, -1), nearZero}, goesLeft: func(x float64) bool {
			if math.Abs(x) > nearZero {
				return x <= threshold
			}
			return missingGoesLeft
		}}
	}
	return thresholdSplit(threshold, 0 <= threshold)
}

// lightGBMSetSplit takes 32-bit words, with a bit for each category that goes left. A value is truncated to its category.
func lightGBMSetSplit(words []float64) node {
	var categories []int
	n := node{}
	for category := range 32 * len(words) {
		if uint32(words[category/32])>>(category%32)&1 == 0 {
			continue
		}
		lastBefore := math.Nextafter(float64(category), -1)
		if category == 0 {
			lastBefore = -1
		}
		categories = append(categories, category)
		n.cuts = append(n.cuts, lastBefore, math.Nextafter(float64(category+1), -1))
	}
	n.goesLeft = func(x float64) bool {
		_, found := slices.BinarySearch(categories, int(max(-1, min(x, math.MaxInt32))))
		return found && !math.IsNaN(x)
	}
	return n
}
