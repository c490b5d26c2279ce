package regex

import (
	"encoding/binary"
	"strings"
)

// A pattern that is not known until a query runs reaches its kernels as tables in one string, which regex_given.cuh reads. That has
// a header of 32-bit words, then the alphabet and the automaton's three tables, and last the pattern's text.
const (
	// tablesMark is the first byte, and starts no text.
	tablesMark = "\xff"
	// These are the places of bytes: the number of the last group, and whether Prepared.MayLackGroup is set.
	LastGroupAt    = 1
	MayLackGroupAt = 2
	isDFAAt        = 3

	// These are the places of words.
	textWord         = 1 // where the text starts, in bytes
	alphabetSizeWord = 2
	classesWord      = 3
	groupsWord       = 4 // of a DFA
	firstTableWord   = 5 // and the next three: where each table starts, in words
	headerWords      = 9
)

// Tables returns what stands for a prepared pattern, from which those groups may be asked.
func (p Prepared) Tables(groups GroupSet) string {
	program := MustCompile(p.Pattern)
	dfa := program.DFA(groups)
	words := make([]uint32, headerWords)
	words[alphabetSizeWord], words[classesWord] = uint32(len(program.Table)), program.Classes
	tables := [][]uint32{program.Table, program.Starts, plainWords(program.Edges), program.Takes}
	if dfa != nil {
		words[groupsWord] = uint32(dfa.Groups)
		tables = [][]uint32{program.Table, plainWords(dfa.Starts[:]), plainWords(dfa.Moves), dfa.Outcomes}
	}
	for i, table := range tables {
		words[firstTableWord+i] = uint32(len(words))
		words = append(words, table...)
	}
	words[textWord] = uint32(4 * len(words))

	bytes, _ := binary.Append(nil, binary.LittleEndian, words) // any words can be
	bytes[0], bytes[LastGroupAt] = tablesMark[0], byte(min(program.Groups, MaxGroup))
	if p.MayLackGroup {
		bytes[MayLackGroupAt] = 1
	}
	if dfa != nil {
		bytes[isDFAAt] = 1
	}
	return string(bytes) + p.Pattern
}

func plainWords[T ~uint32](table []T) []uint32 {
	words := make([]uint32, len(table))
	for i, word := range table {
		words[i] = uint32(word)
	}
	return words
}

// Text returns the pattern that some tables stand for, and any other pattern as it is.
func Text(pattern string) string {
	if !strings.HasPrefix(pattern, tablesMark) || len(pattern) < 4*headerWords {
		return pattern
	}
	start := binary.LittleEndian.Uint32([]byte(pattern[4*textWord:][:4]))
	return pattern[min(int(start), len(pattern)):]
}
