// Code generated from the CUDA by go generate. DO NOT EDIT.

package abi

import (
	"unsafe"

	"github.com/gqc-dev/gqc/internal/cuda"
)

// From base.cuh.
const Block = 256 // threads, in every kernel

// From base.cuh.
const Warp = 32 // threads

// From base.cuh.
const Sign = 1 << 63

// Damage is from block.cuh.
// What went wrong with a page.
type Damage uint32

const (
	DamageIntact         Damage = 0
	DamageBadCompression Damage = DamageIntact + 1
	DamageBadRuns        Damage = DamageBadCompression + 1
	DamageShortPage      Damage = DamageBadRuns + 1
	DamageBadIndex       Damage = DamageShortPage + 1
	DamageOutOfRange     Damage = DamageBadIndex + 1
	DamageForbiddenNull  Damage = DamageOutOfRange + 1
	DamageBadDeltas      Damage = DamageForbiddenNull + 1
	DamageBadLevels      Damage = DamageBadDeltas + 1
	DamageWrongLength    Damage = DamageBadLevels + 1
	DamageHugeValue      Damage = DamageWrongLength + 1
)

// DecodeStatus is from block.cuh.
type DecodeStatus struct {
	Damage   uint64 // the complement of: the page's owner, shifted left by 8, and a Damage
	HasNulls Flag
}

var _ [16]byte = [unsafe.Sizeof(DecodeStatus{})]byte{}

// PackedHeader is from column.cuh.
// Starts a column of packed integers. A row's value is the base of its block, plus its field times the factor.
// An i64 follows for each block's base.
type PackedHeader struct {
	Bits         int64 // of a field
	Factor       uint64
	BlockShift   int64 // from the number of a row to that of its block
	FieldsOffset int64 // in bytes, from the header
}

var _ [32]byte = [unsafe.Sizeof(PackedHeader{})]byte{}

// Form is from columns.cu.
// SAME_BITS is for values of 8 or 16 bytes.
type Form int64

const (
	FormSameBits        Form = 0
	FormFlag            Form = FormSameBits + 1
	FormNarrowSigned    Form = FormFlag + 1
	FormNarrowUnsigned  Form = FormNarrowSigned + 1
	FormSinglePrecision Form = FormNarrowUnsigned + 1
	FormPackedText      Form = FormSinglePrecision + 1
)

// ResultColumn is from columns.cu.
type ResultColumn struct {
	Form       Form
	Word       int64 // where a row has the value
	Bit        int64 // where a row has the value
	ValidWord  int64
	ValidBit   int64
	Width      int64
	Values     cuda.Ptr // for text, the offset of each string's end
	Validity   cuda.Ptr // a bitmap, or null if the column has no NULLs
	TileBytes  cuda.Ptr // of text, for each tile
	Text       cuda.Ptr
	TextSize   int64
	HasNulls   Flag
	OutOfRange Flag
}

var _ [104]byte = [unsafe.Sizeof(ResultColumn{})]byte{}

// ColumnsArgs is from columns.cu.
// A block takes one column of a tile, which is a row for each thread.
type ColumnsArgs struct {
	Rows        cuda.Ptr
	RowWords    int64
	Count       int64
	Order       cuda.Ptr
	Columns     cuda.Ptr
	ColumnCount int64
}

var _ [48]byte = [unsafe.Sizeof(ColumnsArgs{})]byte{}

// LiveWord is from compact.cu.
// Which of 64 rows are not deleted, the first in the lowest bit, and how many such come before them.
type LiveWord struct {
	Bits   uint64
	Before int64
}

var _ [16]byte = [unsafe.Sizeof(LiveWord{})]byte{}

// RowMove is from compact.cu.
// A column's values, or its bytes of validity.
type RowMove struct {
	From  cuda.Ptr
	To    cuda.Ptr
	Width int64
}

var _ [24]byte = [unsafe.Sizeof(RowMove{})]byte{}

// CompactArgs is from compact.cu.
type CompactArgs struct {
	Live       cuda.Ptr // of the whole pass
	First      int64    // the piece's first row in that, and the live rows that come before it
	LiveBefore int64    // the piece's first row in that, and the live rows that come before it
	Moves      cuda.Ptr
	MoveCount  int64
	Rows       int64
}

var _ [48]byte = [unsafe.Sizeof(CompactArgs{})]byte{}

// From decode.cu.
// The widest value that can be joined from byte streams here. A longer string needs a place that lasts.
const WidestJoined = 12

// PackedPage is from decompress.cuh.
type PackedPage struct {
	Source      cuda.Ptr
	Target      cuda.Ptr
	Scratch     cuda.Ptr
	SourceSize  int64
	TargetSize  int64
	ScratchSize int64
	LevelsSize  int64 // the bytes before source, which are not compressed, and go before target
	MayBeFramed Flag  // as Hadoop frames LZ4
	Segments    int64 // how many blocks share a large page of Snappy, or 0
	Segment     int64 // this block's number among them, from 1, or 0 for the whole page
	Owner       int64
}

var _ [88]byte = [unsafe.Sizeof(PackedPage{})]byte{}

// Element is from expand.cu.
// What a column's elements are. Those of text are offsets, and one more of them than there are strings.
type Element int64

const (
	ElementSignedInteger   Element = 0
	ElementUnsignedInteger Element = ElementSignedInteger + 1
	ElementFloatingPoint   Element = ElementUnsignedInteger + 1
	ElementTextOffset      Element = ElementFloatingPoint + 1
)

// Stretch is from expand.cu.
// Some rows of a column, for one block.
type Stretch struct {
	Elements     cuda.Ptr // null if every row is NULL
	Element      Element
	ElementWidth int64
	Text         cuda.Ptr // where the offset 0 would be
	Codes        cuda.Ptr // if set, each row's element
	Constant     Flag     // every row has the first element
	Validity     cuda.Ptr // a bitmap, or null if no row is NULL
	FirstBit     int64
	Skip         int64
	Rows         int64
	Values       cuda.Ptr
	Width        int64    // of a decoded value
	Valid        cuda.Ptr // null if the column has no NULLs
}

var _ [104]byte = [unsafe.Sizeof(Stretch{})]byte{}

// From groups.cuh.
const LocalCells = 2048

// IndexArgs is from index.cu.
type IndexArgs struct {
	Index    Index
	RowWords int64
	Count    int64
}

var _ [64]byte = [unsafe.Sizeof(IndexArgs{})]byte{}

// From launch.cuh.
// What a launch ran out of.
const NeedsRows = 1
const NeedsArena = 2
const NeedsHash = 4
const NeedsScratch = 8

// Status is from launch.cuh.
// The host writes this before a launch, and reads it after.
type Status struct {
	Failure             uint64 // the complement of the first fail op's number that fired, or 0
	Needs               uint64
	Rows                int64 // reserved, so perhaps more than there is room for
	ArenaUsed           int64 // likewise
	LargestRefused      int64
	Walked              int64 // rows of the source
	LeastKey            uint64
	GreatestKey         uint64
	ScratchUsed         int64 // asked for, as arena_used is
	LargestRefusedChunk int64
}

var _ [80]byte = [unsafe.Sizeof(Status{})]byte{}

// Sink is from launch.cuh.
// The memory of the state that a pipeline writes.
type Sink struct {
	Rows           cuda.Ptr
	Capacity       int64
	Arena          cuda.Ptr
	ArenaSize      int64
	Borrows        Flag     // strings outlive the state, so need no copy
	Slots          cuda.Ptr // of groups
	SlotMask       uint64
	HashMask       uint64
	DirectSlots    int64 // if not 0, each key from the least has a slot of its own, after one for NULL
	LeastDirectKey int64
	Settled        int64    // groups from before this launch
	LocalGroups    int64    // how many each block accumulates in shared memory,
	Replicas       int64    // and in how many copies
	Cutoff         cuda.Ptr // of rows: if set, only those that sort before it are wanted
}

var _ [112]byte = [unsafe.Sizeof(Sink{})]byte{}

// ColumnData is from launch.cuh.
// Where a column lies. Its layout says which of these it has.
type ColumnData struct {
	Values     cuda.Ptr
	Valid      cuda.Ptr
	Dictionary cuda.Ptr
}

var _ [24]byte = [unsafe.Sizeof(ColumnData{})]byte{}

// Segment is from launch.cuh.
// A range of rows, followed in memory by a ColumnData for each column.
type Segment struct {
	Begin      int64
	End        int64
	FirstBlock int64
	Position   int64 // of row 0
}

var _ [32]byte = [unsafe.Sizeof(Segment{})]byte{}

// Cursor is from launch.cuh.
// Where a thread stopped.
type Cursor struct {
	Segment uint32
	Tile    uint32
	Step    uint32
	Effects uint32
}

var _ [16]byte = [unsafe.Sizeof(Cursor{})]byte{}

// ScratchArena is from launch.cuh.
// The memory in which threads build strings. Each launch has all of it anew.
type ScratchArena struct {
	Bytes   cuda.Ptr
	Size    int64
	Refused cuda.Ptr // for each thread, the size of the chunk that it stalled for, or 0
}

var _ [24]byte = [unsafe.Sizeof(ScratchArena{})]byte{}

// Launch is from launch.cuh.
// The first of every pipeline's arguments.
type Launch struct {
	Status       cuda.Ptr
	Segments     cuda.Ptr
	SegmentCount int64
	SegmentWords int64
	TileRows     int64
	Cancelled    cuda.Ptr // in the host's memory
	Cursors      cuda.Ptr
	Resuming     Flag
	Sink         Sink
	Scratch      ScratchArena
}

var _ [200]byte = [unsafe.Sizeof(Launch{})]byte{}

// LeafRun is from leaf.cuh.
// The entries of one row group's pages.
type LeafRun struct {
	Repetitions cuda.Ptr // of the whole leaf, as are the definitions
	Definitions cuda.Ptr
	Filled      cuda.Ptr // for each depth, the least definition level that has a slot there
	First       int64
	End         int64
	Skip        int64 // the wanted rows, among those that start in the run
	Rows        int64 // the wanted rows, among those that start in the run
	StartsGroup Flag
	EndsGroup   Flag
	Owner       int64
}

var _ [80]byte = [unsafe.Sizeof(LeafRun{})]byte{}

// LeafRuns is from leaf.cuh.
type LeafRuns struct {
	All   cuda.Ptr
	Count int64
}

var _ [16]byte = [unsafe.Sizeof(LeafRuns{})]byte{}

// From levels.cuh.
const TileEntries = 2048

// LevelPage is from levels.cuh.
type LevelPage struct {
	Page        Page
	Repetitions cuda.Ptr
	Definitions cuda.Ptr
}

var _ [208]byte = [unsafe.Sizeof(LevelPage{})]byte{}

// LeafDepth is from levels.cuh.
// One depth of a leaf.
type LeafDepth struct {
	Repetitions cuda.Ptr
	Definitions cuda.Ptr
	Entries     int64
	Depth       int64
	Filled      int64
	TileSlots   cuda.Ptr // how many slots start in each tile, and once they are summed, before it
}

var _ [48]byte = [unsafe.Sizeof(LeafDepth{})]byte{}

// SumArgs is from levels.cuh.
type SumArgs struct {
	Values cuda.Ptr
	Count  int64
	Total  cuda.Ptr // may be null
}

var _ [24]byte = [unsafe.Sizeof(SumArgs{})]byte{}

// PlaceArgs is from levels.cuh.
type PlaceArgs struct {
	Own         LeafDepth // the latter has no entries unless a list has its slots at the former
	Inner       LeafDepth // the latter has no entries unless a list has its slots at the former
	Entries     cuda.Ptr  // gets each slot's first, unless it is null
	Starts      cuda.Ptr
	Parents     cuda.Ptr
	IsGuide     Flag
	Slots       int64 // as the guide counts them
	Elements    int64 // as the guide counts them
	OwnElements int64
	Runs        LeafRuns
	Status      cuda.Ptr
}

var _ [176]byte = [unsafe.Sizeof(PlaceArgs{})]byte{}

// ListArgs is from list.cuh.
type ListArgs struct {
	Items  cuda.Ptr
	Status cuda.Ptr
}

var _ [16]byte = [unsafe.Sizeof(ListArgs{})]byte{}

// TextRows is from move.cu.
// Rows, and the words of each that start strings, in order.
type TextRows struct {
	Rows      cuda.Ptr
	RowWords  int64
	Count     int64
	TextWords cuda.Ptr
	TextCount int64
}

var _ [40]byte = [unsafe.Sizeof(TextRows{})]byte{}

// PackArgs is from move.cu.
type PackArgs struct {
	TextRows TextRows
	Arena    cuda.Ptr
	Used     cuda.Ptr
}

var _ [56]byte = [unsafe.Sizeof(PackArgs{})]byte{}

// HashArgs is from move.cu.
type HashArgs struct {
	TextRows TextRows
	KeyWords int64
	HashMask uint64
}

var _ [56]byte = [unsafe.Sizeof(HashArgs{})]byte{}

// MarksArgs is from move.cu.
type MarksArgs struct {
	Rows     cuda.Ptr
	RowWords int64
	Count    int64
	To       cuda.Ptr
}

var _ [32]byte = [unsafe.Sizeof(MarksArgs{})]byte{}

// Shape is from nest.cu.
type Shape int64

const (
	ShapeFixedValue  Shape = 0
	ShapeStringValue Shape = ShapeFixedValue + 1
	ShapeStructValue Shape = ShapeStringValue + 1
	ShapeListValue   Shape = ShapeStructValue + 1
)

// NestedPart is from nest.cu.
// A nested value, or a field or an element within one.
type NestedPart struct {
	Shape       Shape
	Slots       int64
	Nullable    Flag
	Definitions cuda.Ptr
	Entries     cuda.Ptr // null if each entry is a slot
	Defined     int64
	Runs        LeafRuns
	Values      cuda.Ptr // for each entry
	ValueWidth  int64
	ItemWidth   int64
	IsSigned    Flag
	Items       cuda.Ptr
	ItemCount   int64
	Starts      cuda.Ptr
	Parents     cuda.Ptr
	Length      int64 // of an array, or 0
	BlockBytes  cuda.Ptr
	SlotBytes   cuda.Ptr
	Places      cuda.Ptr // where each slot of a struct or a list is written, or NOWHERE
}

var _ [160]byte = [unsafe.Sizeof(NestedPart{})]byte{}

// NestArgs is from nest.cu.
type NestArgs struct {
	Part     cuda.Ptr // the root has no parent
	Parent   cuda.Ptr // the root has no parent
	Index    int64    // among its parent's items
	Largest  int64    // the most bytes of a value
	Bytes    cuda.Ptr
	Views    cuda.Ptr
	Validity cuda.Ptr
	Status   cuda.Ptr
}

var _ [64]byte = [unsafe.Sizeof(NestArgs{})]byte{}

// From pack.cu.
const MostParts = 1024

// RunKind is from pack.cu.
type RunKind int64

const (
	RunKindOfWord    RunKind = 0
	RunKindOfBit     RunKind = RunKindOfWord + 1
	RunKindOfNonzero RunKind = RunKindOfBit + 1
	RunKindOfTrue    RunKind = RunKindOfNonzero + 1
	RunKindOfText    RunKind = RunKindOfTrue + 1
)

// RunPlace is from pack.cu.
// Where a row has a run's word.
type RunPlace struct {
	Kind RunKind
	Word int64
	Bit  int64
	Flip uint64
}

var _ [32]byte = [unsafe.Sizeof(RunPlace{})]byte{}

// PlacedRows is from pack.cu.
type PlacedRows struct {
	Rows       cuda.Ptr
	RowWords   int64
	Places     cuda.Ptr
	PlaceCount int64
}

var _ [32]byte = [unsafe.Sizeof(PlacedRows{})]byte{}

// RouteArgs is from pack.cu.
// A spill.Route. The places are those of its keys.
type RouteArgs struct {
	PlacedRows  PlacedRows
	Count       int64
	Parts       int64
	FirstHash   uint64
	HashMask    uint64
	Filter      cuda.Ptr
	FilterWords int64
	RowParts    cuda.Ptr
	Ranks       cuda.Ptr
	Counts      cuda.Ptr
	Order       cuda.Ptr
}

var _ [112]byte = [unsafe.Sizeof(RouteArgs{})]byte{}

// PackedRun is from pack.cu.
type PackedRun struct {
	First     int64 // of the rows
	Count     int64 // of the rows
	Greatest  uint64
	Least     uint64
	TextBytes int64
	Base      uint64
	Width     int64
	Words     cuda.Ptr
	Text      cuda.Ptr
}

var _ [72]byte = [unsafe.Sizeof(PackedRun{})]byte{}

// RunsArgs is from pack.cu.
// There is a block of threads for each run, and a run for each place of each block of rows.
type RunsArgs struct {
	PlacedRows PlacedRows
	Runs       cuda.Ptr
	Order      cuda.Ptr // or null, for the rows as they lie
}

var _ [48]byte = [unsafe.Sizeof(RunsArgs{})]byte{}

// Levels is from page.cuh.
type Levels int64

const (
	NoLevels       Levels = 0
	InlineLevels   Levels = NoLevels + 1
	SeparateLevels Levels = InlineLevels + 1
)

// Encoding is from page.cuh.
// STRING_ENDS is no encoding of Parquet's: it is what rebuild.cu makes of strings.
type Encoding int64

const (
	EncodingPlain         Encoding = 0
	EncodingIndices       Encoding = EncodingPlain + 1
	EncodingBooleanRuns   Encoding = EncodingIndices + 1
	EncodingByteStreams   Encoding = EncodingBooleanRuns + 1
	EncodingDeltas        Encoding = EncodingByteStreams + 1
	EncodingDeltaLengths  Encoding = EncodingDeltas + 1
	EncodingDeltaPrefixes Encoding = EncodingDeltaLengths + 1
	EncodingStringEnds    Encoding = EncodingDeltaPrefixes + 1
)

// Rebuilt is from page.cuh.
// The values of a page that has been rebuilt.
type Rebuilt struct {
	Bytes cuda.Ptr // null for any other page
	Ends  cuda.Ptr // of each value in bytes, or null if all have one size
	Size  int64
	Count int64
}

var _ [32]byte = [unsafe.Sizeof(Rebuilt{})]byte{}

// Page is from page.cuh.
type Page struct {
	Body            cuda.Ptr
	BodySize        int64
	LevelsKind      Levels
	Levels          cuda.Ptr
	LevelsSize      int64 // the levels start with those of repetition
	RepetitionsSize int64 // the levels start with those of repetition
	Defined         int64 // the greatest levels of definition and of repetition
	Depth           int64 // the greatest levels of definition and of repetition
	StoredRows      int64 // or entries, in a leaf of a nested column
	Storage         Storage
	StoredWidth     int64
	Encoding        Encoding
	Dictionary      cuda.Ptr
	DictionarySize  int64
	Rebuilt         Rebuilt
	Skip            int64
	Rows            int64
	Values          cuda.Ptr
	Width           int64    // of a decoded value
	Valid           cuda.Ptr // null if NULLs are forbidden
	Owner           int64
}

var _ [192]byte = [unsafe.Sizeof(Page{})]byte{}

// From radix.cu.
const MaxMeasuredParts = 24

// From radix.cu.
const KeyBatch = 4 // rows that a thread loads at once

// From radix.cu.
const DigitBits = 8
const Digits = 1 << DigitBits

// From radix.cu.
const RadixTile = 4096

// From radix.cu.
// A block sorts a run of ties that is no longer than SHORT_RUN. It takes those that start in its tile.
const ShortRun = 256
const TiesTile = BlockSortRows - ShortRun

// PartRange is from radix.cu.
// What the rows have in one part of their keys. Each word starts at zero, and only grows.
type PartRange struct {
	NotLeast uint64 // the complement of the least value that is not zero in the row
	Greatest uint64
	Ones     uint64 // the bits that are so in any row
	Zeros    uint64 // the bits that are so in any row
}

var _ [32]byte = [unsafe.Sizeof(PartRange{})]byte{}

// MeasureKeysArgs is from radix.cu.
type MeasureKeysArgs struct {
	Keys   SortKeys
	Count  int64
	Ranges cuda.Ptr
}

var _ [48]byte = [unsafe.Sizeof(MeasureKeysArgs{})]byte{}

// Entries is from radix.cu.
// Row numbers, each with a key of 64 bits. The halves lie apart, since most passes need only one.
type Entries struct {
	Rows  cuda.Ptr
	High  cuda.Ptr
	Low   cuda.Ptr // null if it would be all zeros
	Count int64
}

var _ [32]byte = [unsafe.Sizeof(Entries{})]byte{}

// PackKeysArgs is from radix.cu.
type PackKeysArgs struct {
	Keys    SortKeys // each part starts within the first 64 bits
	Entries Entries
}

var _ [64]byte = [unsafe.Sizeof(PackKeysArgs{})]byte{}

// RadixPass is from radix.cu.
// One pass, which orders entries by a digit and otherwise keeps their order. A chunk is a run of tiles.
type RadixPass struct {
	Keys        cuda.Ptr // others may be null
	Rows        cuda.Ptr // others may be null
	Others      cuda.Ptr // others may be null
	ToKeys      cuda.Ptr // to_keys is null if no later pass needs them
	ToRows      cuda.Ptr // to_keys is null if no later pass needs them
	ToOthers    cuda.Ptr // to_keys is null if no later pass needs them
	Count       int64
	Shift       int64
	ChunkTiles  int64
	Chunks      int64
	BeforeTile  cuda.Ptr // for each tile and digit, how many the chunk's earlier tiles have
	BeforeChunk cuda.Ptr // likewise for chunks, and then one more set of digits with the totals
}

var _ [96]byte = [unsafe.Sizeof(RadixPass{})]byte{}

// LongRun is from radix.cu.
// A longer run, which takes another round of passes.
type LongRun struct {
	Place  uint32 // of its first row in the whole order
	Entry  uint32 // its first in that round
	Count  uint32
	Unused uint32
}

var _ [16]byte = [unsafe.Sizeof(LongRun{})]byte{}

// SortRound is from radix.cu.
// The entries of one round. After the first round, a key is the number of a run and then a code.
type SortRound struct {
	Keys     SortKeys
	Entries  Entries
	Order    cuda.Ptr
	Runs     cuda.Ptr // null in the first round, whose rows are the order itself
	RunCount int64
	RunBits  int64
	Number   int64 // of the round
	Wanted   int64 // only so many of the order need to come out right
	NextRuns cuda.Ptr
	NextSize cuda.Ptr // the number of those runs, shifted left by 32, and of their entries
}

var _ [128]byte = [unsafe.Sizeof(SortRound{})]byte{}

// RebuildArgs is from rebuild.cu.
type RebuildArgs struct {
	Pages   cuda.Ptr
	Rebuilt cuda.Ptr // for each page
	Status  cuda.Ptr
}

var _ [24]byte = [unsafe.Sizeof(RebuildArgs{})]byte{}

// TextConstant is from records.cuh.
// Bytes of a constant.
type TextConstant struct {
	Bytes cuda.Ptr
	Size  int64
}

var _ [16]byte = [unsafe.Sizeof(TextConstant{})]byte{}

// TextColumn is from records.cuh.
// One that is read of a file. The members from kind to layout are a cell.Rule.
type TextColumn struct {
	Field        int64        // its place in a CSV record
	Pointer      TextConstant // its path in a JSON record
	Kind         int64
	Scale        int64
	LeastLow     int64
	LeastHigh    int64
	GreatestLow  int64
	GreatestHigh int64
	Point        int64
	Group        int64
	Layout       TextConstant
	IsString     Flag
	IsSingle     Flag
	Values       cuda.Ptr
	Width        int64
	Valid        cuda.Ptr // null if a NULL is an error
}

var _ [144]byte = [unsafe.Sizeof(TextColumn{})]byte{}

// TextFile is from records.cuh.
// The members from delimiter to quotes_nulls are a CSV file's cell.Dialect. Its columns are in the order of their fields.
type TextFile struct {
	Delimiter       int64
	Quote           int64
	Escape          int64
	Remark          int64
	Trims           Flag
	Nulls           TextConstant
	QuotesNulls     Flag
	SkipsEmptyLines Flag
	Columns         cuda.Ptr
	ColumnCount     int64
}

var _ [88]byte = [unsafe.Sizeof(TextFile{})]byte{}

// TextRun is from records.cuh.
// Records that follow one another. The pass has so many rows of them, from first_row on, after the first skip.
type TextRun struct {
	File     cuda.Ptr
	Text     TextConstant
	Skip     int64
	Rows     int64
	FirstRow int64
	Span     int64
}

var _ [56]byte = [unsafe.Sizeof(TextRun{})]byte{}

// TextStatus is from records.cuh.
type TextStatus struct {
	BadSpan       uint64 // the complement of the first that has a bad value
	ScratchNeeded int64
}

var _ [16]byte = [unsafe.Sizeof(TextStatus{})]byte{}

// TextArgs is from records.cuh.
type TextArgs struct {
	Runs         cuda.Ptr
	RunCount     int64
	Starts       cuda.Ptr // of each of the pass's rows, within its run
	First        int64    // the rows of the piece
	End          int64    // the rows of the piece
	Scratch      cuda.Ptr // for strings that are no part of the text
	ScratchSize  int64
	Status       cuda.Ptr
	DecodeStatus cuda.Ptr
}

var _ [72]byte = [unsafe.Sizeof(TextArgs{})]byte{}

// RehashArgs is from rehash.cu.
type RehashArgs struct {
	Sink        Sink
	RowWords    int64
	Count       int64
	HasValidity Flag
}

var _ [136]byte = [unsafe.Sizeof(RehashArgs{})]byte{}

// From resident.cu.
const PackedBlockShift = 7

// From resident.cu.
const TextTileRows = 256

// Unpacked is from resident.cu.
// A column of integers, as it was decoded.
type Unpacked struct {
	Values cuda.Ptr
	Valid  cuda.Ptr // null if no row is NULL
	Width  int64
	Rows   int64
}

var _ [32]byte = [unsafe.Sizeof(Unpacked{})]byte{}

// ValueRange is from resident.cu.
// What the values that are not NULL are like. It starts as zeros.
type ValueRange struct {
	Greatest  uint64 // with the sign flipped, so that it only rises
	Least     uint64 // likewise, and then complemented
	BlockSpan uint64 // the most by which two values of a block differ
	Factor    uint64 // their greatest common divisor
	IsWide    Flag   // some value needs more than 64 bits
}

var _ [40]byte = [unsafe.Sizeof(ValueRange{})]byte{}

// RangeArgs is from resident.cu.
type RangeArgs struct {
	Column Unpacked
	Range  cuda.Ptr
	Bases  cuda.Ptr // gets the least value of each block
}

var _ [48]byte = [unsafe.Sizeof(RangeArgs{})]byte{}

// FieldArgs is from resident.cu.
type FieldArgs struct {
	Column    Unpacked
	Header    PackedHeader
	Bases     cuda.Ptr // null if there is one, of 0
	Words     cuda.Ptr
	WordCount int64
}

var _ [88]byte = [unsafe.Sizeof(FieldArgs{})]byte{}

// GatherTextArgs is from resident.cu.
// The strings of one piece. A warp takes a tile of them at a time.
type GatherTextArgs struct {
	Strings    cuda.Ptr
	Valid      cuda.Ptr // null if no row is NULL
	Rows       int64
	Tiles      cuda.Ptr
	Text       cuda.Ptr
	Views      cuda.Ptr
	Ends       cuda.Ptr
	TextOffset int64
}

var _ [64]byte = [unsafe.Sizeof(GatherTextArgs{})]byte{}

// DictionarySize is from resident.cu.
type DictionarySize struct {
	Entries   int64
	TextBytes int64 // of the long ones
}

var _ [16]byte = [unsafe.Sizeof(DictionarySize{})]byte{}

// DistinctSlot is from resident.cu.
// A slot of the hash table that finds a column's distinct strings. It starts as zeros.
type DistinctSlot struct {
	Row        uint32 // one more than a row that has the string
	Code       uint32
	TextOffset int64
}

var _ [16]byte = [unsafe.Sizeof(DistinctSlot{})]byte{}

// DictionaryArgs is from resident.cu.
type DictionaryArgs struct {
	Strings    cuda.Ptr
	Rows       int64
	Slots      cuda.Ptr
	SlotCount  int64 // a power of two
	MaxEntries int64
	Size       cuda.Ptr
	Codes      cuda.Ptr // find_distinct sets each row's slot, and write_dictionary changes that to its code
	Entries    cuda.Ptr // the long strings follow them
}

var _ [64]byte = [unsafe.Sizeof(DictionaryArgs{})]byte{}

// From scratch.cuh.
const LeastScratchChunk = 64

// SnappySegment is from snappy.cuh.
// A shared page has one in its scratch space for each segment, and one for its end.
type SnappySegment struct {
	Guess   uint32 // of where its first symbol starts, or 0 if that led to damage
	Exit    uint32 // of the symbols from the guess on
	Length  uint32 // of the symbols from the guess on
	Read    uint32 // the true place of its first symbol, in the source and in the target
	Written uint32 // the true place of its first symbol, in the source and in the target
	Failed  uint32 // in the first: the page cannot be made in parts
}

var _ [24]byte = [unsafe.Sizeof(SnappySegment{})]byte{}

// From sort.cu.
const GatherRows = 256 // for each block

// GatherArgs is from sort.cu.
type GatherArgs struct {
	Rows     cuda.Ptr
	RowWords int64
	Order    cuda.Ptr
	Count    int64
	To       cuda.Ptr
}

var _ [40]byte = [unsafe.Sizeof(GatherArgs{})]byte{}

// SortTilesArgs is from sort.cu.
type SortTilesArgs struct {
	Keys       SortKeys
	Candidates cuda.Ptr // row numbers; if null, the first count rows
	Count      int64
	TileRows   int64
	Wanted     int64    // how many of each tile
	Winners    cuda.Ptr // takes their numbers
	Sorted     cuda.Ptr // if there is only one tile, takes the rows themselves instead
}

var _ [80]byte = [unsafe.Sizeof(SortTilesArgs{})]byte{}

// From sort_block.cuh.
const BlockSortRows = 1024

// From sort_keys.cuh.
const PieceBytes = 7
const MorePieces = 8

// PartKind is from sort_keys.cuh.
// What a part of the keys reads from a row.
//
//   - NUMBER is one word.
//   - EXCESS is zero for a 128-bit integer that fits 64 bits.
//   - STRING is a piece of a string: PIECE_BYTES bytes, and then how many bytes were left, up to
//     MORE_PIECES. Pieces past the end are zero.
type PartKind uint32

const (
	PartKindNumber PartKind = 0
	PartKindExcess PartKind = PartKindNumber + 1
	PartKindString PartKind = PartKindExcess + 1
)

// KeyPart is from sort_keys.cuh.
// Some bits of one key.
type KeyPart struct {
	Kind    PartKind
	Word    uint32 // of the row
	Piece   uint32 // of a string
	Skipped uint32 // how many high bits are left out,
	Width   uint32 // and how many are then taken
	Unused  uint32
	Bias    uint64 // makes a signed word unsigned
	Base    uint64 // is subtracted, and lesser values count as it
	Flip    uint64 // all ones for a descending key
}

var _ [48]byte = [unsafe.Sizeof(KeyPart{})]byte{}

// SortKeys is from sort_keys.cuh.
// Rows, and the parts of their keys, most significant first.
type SortKeys struct {
	Rows      cuda.Ptr
	RowWords  int64
	Parts     cuda.Ptr
	PartCount int64
}

var _ [32]byte = [unsafe.Sizeof(SortKeys{})]byte{}

// Storage is from storage.cuh.
type Storage int64

const (
	StorageBits               Storage = 1
	StorageSigned32           Storage = StorageBits + 1
	StorageUnsigned32         Storage = StorageSigned32 + 1
	StorageSigned64           Storage = StorageUnsigned32 + 1
	StorageUnsigned64         Storage = StorageSigned64 + 1
	StorageMillis64           Storage = StorageUnsigned64 + 1
	StorageFloat32            Storage = StorageMillis64 + 1
	StorageFloat64            Storage = StorageFloat32 + 1
	StorageBigEndianBytes     Storage = StorageFloat64 + 1
	StorageBytes              Storage = StorageBigEndianBytes + 1
	StorageFixedBytes         Storage = StorageBytes + 1
	StorageUnsigned8          Storage = StorageFixedBytes + 1
	StorageUnsigned16         Storage = StorageUnsigned8 + 1
	StorageFloat16            Storage = StorageUnsigned16 + 1
	StorageInt96              Storage = StorageFloat16 + 1
	StorageUuid               Storage = StorageInt96 + 1
	StorageClockMillis        Storage = StorageUuid + 1
	StorageClockMicros        Storage = StorageClockMillis + 1
	StorageClockNanos         Storage = StorageClockMicros + 1
	StorageClockNanosAsMicros Storage = StorageClockNanos + 1
	StorageInterval           Storage = StorageClockNanosAsMicros + 1
)

// From str.cuh.
const InlineBytes = 12

// Kind is from summarise.cu.
type Kind int64

const (
	KindTotal    Kind = 0
	KindWideSum  Kind = KindTotal + 1
	KindLowest   Kind = KindWideSum + 1
	KindHighest  Kind = KindLowest + 1
	KindComoment Kind = KindHighest + 1
)

// Rep is from summarise.cu.
type Rep int64

const (
	RepNarrow Rep = 0
	RepWide   Rep = RepNarrow + 1
	RepReal   Rep = RepWide + 1
	RepText   Rep = RepReal + 1
)

// FlagTest is from summarise.cu.
type FlagTest int64

const (
	FlagTestIsSet          FlagTest = 0
	FlagTestHasChanged     FlagTest = FlagTestIsSet + 1
	FlagTestTextHasChanged FlagTest = FlagTestHasChanged + 1
)

// MergeArgs is from summarise.cu.
// One level of a tree.
type MergeArgs struct {
	Forest   cuda.Ptr
	Tree     int64
	Kind     Kind
	Rep      Rep
	Items    int64
	Below    cuda.Ptr // the suffixes of the level below; null for the first
	Prefixes cuda.Ptr
}

var _ [56]byte = [unsafe.Sizeof(MergeArgs{})]byte{}

// FlagReason is from summarise.cu.
// One reason to flag a row. Those of a summary follow each other, and the last has its cells.
type FlagReason struct {
	Test  FlagTest
	Word  int64
	Mask  uint64
	Cells cuda.Ptr
}

var _ [32]byte = [unsafe.Sizeof(FlagReason{})]byte{}

// FlagRowsArgs is from summarise.cu.
type FlagRowsArgs struct {
	Forest      Forest
	Reasons     cuda.Ptr
	ReasonCount int64
}

var _ [40]byte = [unsafe.Sizeof(FlagRowsArgs{})]byte{}

// ListFlagsArgs is from summarise.cu.
// Each block takes a chunk of one summary's cells.
type ListFlagsArgs struct {
	Cells      cuda.Ptr
	CellCount  int64
	ChunkCells int64
	ChunkFlags cuda.Ptr // how many each chunk has
	ListsRows  int64    // unless it is 0
}

var _ [40]byte = [unsafe.Sizeof(ListFlagsArgs{})]byte{}

// SplitArgs is from summarise.cu.
// One level of an ordering.
type SplitArgs struct {
	Forest    Forest
	Word      int64    // of the value in a row
	Bit       int64    // of the value
	Items     cuda.Ptr // null for the first level
	Cells     cuda.Ptr
	NextItems cuda.Ptr
}

var _ [64]byte = [unsafe.Sizeof(SplitArgs{})]byte{}

// From summary.cuh.
const Fan = 16

// Tree is from summary.cuh.
// The nodes of one summary, and where a row holds what it summarises.
type Tree struct {
	Nodes    cuda.Ptr
	Words    [2]int64 // of the fields in a row
	FlagWord int64
	FlagMask uint64
}

var _ [40]byte = [unsafe.Sizeof(Tree{})]byte{}

// Forest is from summary.cuh.
// The rows of a state with frames. It is followed in memory by a Tree for each summary.
type Forest struct {
	Rows     cuda.Ptr
	RowWords int64
	Count    int64
}

var _ [24]byte = [unsafe.Sizeof(Forest{})]byte{}

// From table.cuh.
// A header is first a hash with this bit, and then two halves: a link, and whether the row is marked.
const Findable = Sign

// Index is from table.cuh.
// How a complete table's rows are found.
type Index struct {
	Rows      cuda.Ptr
	Filter    cuda.Ptr
	Heads     cuda.Ptr
	Positions int64
	Base      uint64 // the key at position 0, if direct
	HeadShift int64  // neighbouring positions of hashes share a chain; 0 if direct
}

var _ [48]byte = [unsafe.Sizeof(Index{})]byte{}

// From tile.cuh.
const MaxTileRows = 512
