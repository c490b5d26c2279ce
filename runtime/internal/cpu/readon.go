package cpu

import (
	"context"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// lackedFields returns those of a scan that a segment has yet to load.
func lackedFields(scan *cachedScan, lack cacheLack) (fields []ir.Field) {
	for _, i := range lack.Columns {
		fields = append(fields, scan.Fields[i])
	}
	return fields
}

// readingOn has remote segments fetched while earlier ones are loaded. Each small file would else wait for the network.
func (r *run) readingOn(ctx context.Context, scan *cachedScan, lacks []cacheLack) (_ context.Context, stop func()) {
	var all []table.Split
	for _, lack := range lacks {
		splits, _ := lack.Segment.Splits(lackedFields(scan, lack)) // loading it comes upon any error
		if len(splits) > 0 && !splits[0].File.Object.Store.IsRemote() {
			break
		}
		all = append(all, splits...)
	}
	return table.ReadingOn(ctx, all, r.job.Host)
}
