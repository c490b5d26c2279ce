// Package iceberg lets a program read Iceberg tables. Import it for that effect alone:
//
//	import _ "github.com/gqc-dev/gqc/runtime/iceberg"
//
// runtime.Iceberg then works, and runtime.Parquet reads a table's folder or its metadata file as that table.
// It is a package of its own so that other programs link no library for Avro.
package iceberg

import (
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/table/iceberg"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

func init() { snapshot.Install(localpath.Iceberg, iceberg.Format{}) }
