package scan

import "github.com/parquet-go/parquet-go/format"

// These are the parts of a footer that are used. The library's own types insist on fields that
// the format makes optional, such as the value of a key in the metadata.

type footerFile struct {
	Schema    []format.SchemaElement `thrift:"2,required"`
	NumRows   int64                  `thrift:"3,required"`
	RowGroups []footerGroup          `thrift:"4,required"`
}

type footerGroup struct {
	Columns []footerColumn `thrift:"1,required"`
	NumRows int64          `thrift:"3,required"`
}

type footerColumn struct {
	MetaData footerChunk `thrift:"3,optional"`
}

type footerChunk struct {
	Codec                 format.CompressionCodec `thrift:"4,required"`
	TotalUncompressedSize int64                   `thrift:"6,required"`
	TotalCompressedSize   int64                   `thrift:"7,required"`
	DataPageOffset        int64                   `thrift:"9,required"`
	DictionaryPageOffset  int64                   `thrift:"11,optional"`
	Statistics            format.Statistics       `thrift:"12,optional"`
}
