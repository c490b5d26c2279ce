package server

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql/schema_ref"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/arrowio"
)

// gqc has no catalogs and no schemas, and says so, or tools would write them before the names of tables.
// The protocol's name for no schema is the empty one.

// The kinds of tables, as JDBC names them.
const (
	kindTable     = "TABLE"
	kindTemporary = "LOCAL TEMPORARY"
	kindView      = "VIEW"
)

// answer issues a ticket for some rows. A value is nil, or of its column's Go type.
func (c *commands) answer(ctx context.Context, descriptor *flight.FlightDescriptor, schema *arrow.Schema, rows ...[]any) (*flight.FlightInfo, error) {
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	for _, row := range rows {
		for i, value := range row {
			appendValue(builder.Field(i), value)
		}
	}
	return c.server.issue(ctx, descriptor, schema, &ticket{answer: builder.NewRecordBatch()})
}

func appendValue(to array.Builder, value any) {
	switch value := value.(type) {
	case nil:
		to.AppendNull()
	case bool:
		to.(*array.BooleanBuilder).Append(value)
	case int:
		to.(*array.Int32Builder).Append(int32(value))
	case string:
		to.(*array.StringBuilder).Append(strings.ToValidUTF8(value, "\uFFFD"))
	case []byte:
		to.(*array.BinaryBuilder).Append(value)
	case []string:
		list := to.(*array.ListBuilder)
		list.Append(true)
		list.ValueBuilder().(*array.StringBuilder).AppendValues(value, nil)
	}
}

func (c *commands) GetFlightInfoCatalogs(ctx context.Context, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return c.answer(ctx, descriptor, schema_ref.Catalogs)
}

func (c *commands) GetFlightInfoSchemas(ctx context.Context, filter flightsql.GetDBSchemas, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	if !admitsNoSchema(filter) {
		return c.answer(ctx, descriptor, schema_ref.DBSchemas)
	}
	return c.answer(ctx, descriptor, schema_ref.DBSchemas, []any{nil, ""})
}

func admitsNoSchema(filter flightsql.GetDBSchemas) bool {
	catalog := filter.GetCatalog()
	return (catalog == nil || *catalog == "") && matcherOf(filter.GetDBSchemaFilterPattern())("")
}

// matcherOf takes a pattern as for LIKE, with a backslash for its escape. Without one, all names match.
func matcherOf(pattern *string) func(name string) bool {
	if pattern == nil {
		return func(string) bool { return true }
	}
	var translated strings.Builder
	isEscaped := false
	for _, r := range *pattern {
		switch {
		case isEscaped || !strings.ContainsRune(`\%_`, r):
			translated.WriteString(regexp.QuoteMeta(string(r)))
		case r == '%':
			translated.WriteString(".*")
		case r == '_':
			translated.WriteString(".")
		}
		isEscaped = r == '\\' && !isEscaped
	}
	compiled, err := regexp.Compile("(?is)^" + translated.String() + "$")
	return func(name string) bool { return err == nil && compiled.MatchString(name) } // it fails only if it is longer than any name
}

func (c *commands) GetFlightInfoTableTypes(ctx context.Context, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return c.answer(ctx, descriptor, schema_ref.TableTypes, []any{kindTemporary}, []any{kindTable}, []any{kindView})
}

func (c *commands) GetFlightInfoTables(ctx context.Context, filter flightsql.GetTables, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	ctx, end, err := c.server.admit(ctx)
	if err != nil {
		return nil, err
	}
	defer end()
	tables, err := sessionOf(ctx).Tables()
	if err != nil {
		return nil, err
	}
	var rows [][]any
	matches, kinds, isInSchema := matcherOf(filter.GetTableNameFilterPattern()), filter.GetTableTypes(), admitsNoSchema(filter)
	for _, table := range tables {
		if !isInSchema || !matches(table.Name) || len(kinds) > 0 && !slices.Contains(kinds, kindOf(table)) {
			continue
		}
		row := []any{nil, nil, table.Name, kindOf(table)}
		if filter.GetIncludeSchema() {
			row = append(row, flight.SerializeSchema(c.tableSchema(ctx, table.Name), memory.DefaultAllocator))
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		rows = append(rows, row)
	}
	if filter.GetIncludeSchema() {
		return c.answer(ctx, descriptor, schema_ref.TablesWithIncludedSchema, rows...)
	}
	return c.answer(ctx, descriptor, schema_ref.Tables, rows...)
}

func kindOf(table gqc.Table) string {
	switch {
	case table.IsView:
		return kindView
	case table.IsTemporary:
		return kindTemporary
	}
	return kindTable
}

// tableSchema gives no columns for a table that cannot be read, which must not keep a tool from listing the others. A query for it says why.
func (c *commands) tableSchema(ctx context.Context, table string) *arrow.Schema {
	columns, err := sessionOf(ctx).Columns(ctx, table)
	if err != nil && ctx.Err() == nil {
		c.server.log.Warn(localpath.Mask("the table " + table + " is listed without columns: " + err.Error()))
	}
	fields := arrowio.SchemaOf(columns).Fields()
	for i, field := range fields {
		described := flightsql.NewColumnMetadataBuilder().TableName(table).TypeName(columns[i].Type).IsReadOnly(true).IsSearchable(true)
		if decimal, ok := field.Type.(arrow.DecimalType); ok {
			described.Precision(decimal.GetPrecision()).Scale(decimal.GetScale())
		}
		added := described.Metadata()
		fields[i].Metadata = arrow.NewMetadata(slices.Concat(field.Metadata.Keys(), added.Keys()), slices.Concat(field.Metadata.Values(), added.Values()))
	}
	return arrow.NewSchema(fields, nil)
}

// No table has keys.

func (c *commands) GetFlightInfoPrimaryKeys(ctx context.Context, _ flightsql.TableRef, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return c.answer(ctx, descriptor, schema_ref.PrimaryKeys)
}

func (c *commands) GetFlightInfoImportedKeys(ctx context.Context, _ flightsql.TableRef, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return c.answer(ctx, descriptor, foreignKeys())
}

func (c *commands) GetFlightInfoExportedKeys(ctx context.Context, _ flightsql.TableRef, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return c.answer(ctx, descriptor, foreignKeys())
}

func (c *commands) GetFlightInfoCrossReference(ctx context.Context, _ flightsql.CrossTableRef, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return c.answer(ctx, descriptor, foreignKeys())
}

// foreignKeys is the protocol's schema. That of Arrow's Go library has one field twice.
func foreignKeys() *arrow.Schema {
	return arrow.NewSchema(slices.CompactFunc(schema_ref.CrossReference.Fields(), arrow.Field.Equal), nil)
}
