package forest

import (
	"encoding/binary"
	"math"
)

// AppendBins appends the bin of each feature, as two bytes. features starts with a double for each that the model takes, or else nothing is appended.
func AppendBins(dst []byte, model, features string) []byte {
	m := Model(model)
	count := m.word(FeaturesAt)
	if count > uint64(len(features)/8) {
		return dst
	}
	for i := range int(count) {
		x := math.Float64frombits(binary.LittleEndian.Uint64([]byte(features[8*i:][:8])))
		dst = binary.LittleEndian.AppendUint16(dst, m.Bin(i, x))
	}
	return dst
}

// Walker finds margins from what AppendBins has made.
type Walker struct{ bins []uint16 }

// Margin is that of an output, or 0 if there are no bins.
func (w *Walker) Margin(model string, output int64, bins string) float64 {
	m := Model(model)
	if bins == "" || uint64(len(bins)) != 2*m.word(FeaturesAt) {
		return 0
	}
	w.bins = w.bins[:0]
	for ; bins != ""; bins = bins[2:] {
		w.bins = append(w.bins, uint16(bins[0])|uint16(bins[1])<<8)
	}
	var margin [1]float64
	m.Margins(margin[:], output, w.bins)
	return margin[0]
}
