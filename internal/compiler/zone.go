package compiler

import (
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/scalar/notation"
	"github.com/gqc-dev/gqc/ir"
)

// checkReadersInZone is for a session that is not in UTC. A reader knows no session, so it would misread a time with no offset.
func (c *FileCatalog) checkReadersInZone() error {
	for _, l := range c.lookups {
		for _, option := range l.files.Options {
			switch option.Name {
			case "types", "dtypes", "column_types", "columns":
				if slices.ContainsFunc(option.Values, namesZonedType) {
					return fmt.Errorf("%s would read a time that has no offset in UTC, and not in the session's zone: "+
						"read the column as VARCHAR, and cast it to TIMESTAMPTZ", l.files.Reader)
				}
			case "snapshot_from_timestamp":
				if text, _ := textOption(option); notation.WrittenZone(text) == notation.NoZone {
					return fmt.Errorf("%s needs an offset, such as +02, where the session's zone is not UTC", option.Name)
				}
			}
		}
	}
	return nil
}

func namesZonedType(text string) bool {
	t, err := frontend.ParseType(text)
	return err == nil && t.Has(ir.Type.IsZoned)
}
