package server

import (
	"cmp"
	"context"
	"maps"
	"math"
	"runtime/debug"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql/schema_ref"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// facts is what tools ask of the server and its dialect. A limit of 0 is none.
func (s *Server) facts() map[flightsql.SqlInfo]any {
	const caseInsensitive = int32(flightsql.SqlCaseSensitivityCaseInsensitive)
	facts := map[flightsql.SqlInfo]any{
		flightsql.SqlInfoFlightSqlServerName:             "gqc",
		flightsql.SqlInfoFlightSqlServerVersion:          version(),
		flightsql.SqlInfoFlightSqlServerArrowVersion:     arrow.PkgVersion,
		flightsql.SqlInfoFlightSqlServerTransaction:      int32(flightsql.SqlTransactionNone),
		flightsql.SqlInfoFlightSqlServerStatementTimeout: int32(min(s.options.QueryTimeout.Milliseconds(), math.MaxInt32)),

		flightsql.SqlInfoIdentifierCase:       caseInsensitive,
		flightsql.SqlInfoQuotedIdentifierCase: caseInsensitive,
		flightsql.SqlInfoIdentifierQuoteChar:  `"`,
		flightsql.SqlInfoSearchStringEscape:   `\`,
		flightsql.SqlInfoExtraNameChars:       "",
		flightsql.SqlInfoNullOrdering:         int32(flightsql.SqlNullOrderingSortAtEnd),
		flightsql.SqlInfoSchemaTerm:           "schema",
		flightsql.SqlInfoCatalogTerm:          "catalog",
		flightsql.SqlInfoProcedureTerm:        "macro",
		flightsql.SqlInfoSupportsConvert:      map[int32][]int32{},

		flightsql.SqlInfoMaxConnections:  int64(s.options.MaxSessions),
		flightsql.SqlInfoMaxStatementLen: s.options.MaxRequestBytes,
		flightsql.SqlInfoMaxStatements:   int64(mostPrepared),

		// These are sets of bits.
		flightsql.SqlInfoSupportedGroupBy:        int32(0b11),   // by columns that are not selected too
		flightsql.SqlInfoSupportedGrammar:        int32(0b1),    // ODBC's minimum
		flightsql.SqlInfoOuterJoinsSupportLevel:  int32(0b110),  // limited and full
		flightsql.SqlInfoSupportedSubqueries:     int32(0b1111), // in comparisons, EXISTS, IN and quantifiers
		flightsql.SqlInfoSupportedUnions:         int32(0b11),   // with ALL and without
		flightsql.SqlInfoSupportedResultSetTypes: int32(0b10),   // forward only
	}
	all := func(value any, which ...flightsql.SqlInfo) {
		for _, fact := range which {
			facts[fact] = value
		}
	}
	all(true, flightsql.SqlInfoFlightSqlServerReadOnly, flightsql.SqlInfoFlightSqlServerSql, flightsql.SqlInfoFlightSqlServerCancel,
		flightsql.SqlInfoAllTablesAreASelectable, flightsql.SqlInfoSupportsColumnAliasing, flightsql.SqlInfoNullPlusNullIsNull,
		flightsql.SqlInfoSupportsTableCorrelationNames, flightsql.SqlInfoSupportsExpressionsInOrderBy, flightsql.SqlInfoSupportsOrderByUnrelated,
		flightsql.SqlInfoSupportsLikeEscapeClause, flightsql.SqlInfoCorrelatedSubqueriesSupported, flightsql.SqlInfoSupportsNonNullableColumns)
	all(false, flightsql.SqlInfoFlightSqlServerSubstrait, flightsql.SqlInfoFlightSqlServerBulkIngestion, flightsql.SqlInfoFlightSqlServerIngestTransactionsSupported,
		flightsql.SqlInfoDDLCatalog, flightsql.SqlInfoDDLSchema, flightsql.SqlInfoDDLTable, flightsql.SqlInfoCatalogAtStart,
		flightsql.SqlInfoSupportsDifferentTableCorrelationNames, flightsql.SqlInfoSupportsIntegrityEnhancementFacility,
		flightsql.SqlInfoSelectForUpdateSupported, flightsql.SqlInfoStoredProceduresSupported, flightsql.SqlInfoTransactionsSupported,
		flightsql.SqlInfoDataDefinitionCausesTransactionCommit, flightsql.SqlInfoDataDefinitionsInTransactionsIgnored,
		flightsql.SqlInfoBatchUpdatesSupported, flightsql.SqlInfoSavePointsSupported, flightsql.SqlInfoNamedParametersSupported,
		flightsql.SqlInfoLocatorsUpdateCopy, flightsql.SqlInfoStoredFunctionsUsingCallSyntaxSupported, flightsql.SqlInfoMaxRowSizeIncludesBlobs)
	all(int32(0), flightsql.SqlInfoANSI92SupportedLevel, flightsql.SqlInfoSchemasSupportedActions, flightsql.SqlInfoCatalogsSupportedActions,
		flightsql.SqlInfoSupportedPositionedCommands, flightsql.SqlInfoDefaultTransactionIsolation, flightsql.SqlInfoSupportedTransactionsIsolationlevels)
	all(int64(0), flightsql.SqlInfoMaxBinaryLiteralLen, flightsql.SqlInfoMaxCharLiteralLen, flightsql.SqlInfoMaxColumnNameLen,
		flightsql.SqlInfoMaxColumnsInGroupBy, flightsql.SqlInfoMaxColumnsInIndex, flightsql.SqlInfoMaxColumnsInOrderBy, flightsql.SqlInfoMaxColumnsInSelect,
		flightsql.SqlInfoMaxColumnsInTable, flightsql.SqlInfoMaxCursorNameLen, flightsql.SqlInfoMaxIndexLen, flightsql.SqlInfoDBSchemaNameLen,
		flightsql.SqlInfoMaxProcedureNameLen, flightsql.SqlInfoMaxCatalogNameLen, flightsql.SqlInfoMaxRowSize, flightsql.SqlInfoMaxTableNameLen,
		flightsql.SqlInfoMaxTablesInSelect, flightsql.SqlInfoMaxUsernameLen)
	// JDBC means by these the functions of its {fn …} escapes, of which there are none.
	all([]string{}, flightsql.SqlInfoNumericFunctions, flightsql.SqlInfoStringFunctions, flightsql.SqlInfoSystemFunctions, flightsql.SqlInfoDateTimeFunctions)
	all([]string{"ANTI", "ASOF", "ILIKE", "LIMIT", "OFFSET", "PIVOT", "POSITIONAL", "QUALIFY", "SEMI", "SUMMARIZE", "UNPIVOT"}, flightsql.SqlInfoKeywords)
	return facts
}

// version is that of gqc's module in this program.
func version() string {
	const module = "github.com/gqc-dev/gqc"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module {
				return cmp.Or(m.Version, "unknown")
			}
		}
	}
	return "unknown"
}

// GetFlightInfoSqlInfo leaves out what it does not know, where Arrow's library would fail the whole call.
//
//nolint:revive // the library names it
func (c *commands) GetFlightInfoSqlInfo(ctx context.Context, request flightsql.GetSqlInfo, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	facts, wanted := c.server.facts(), request.GetInfo()
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema_ref.SqlInfo)
	for _, fact := range slices.Sorted(maps.Keys(facts)) {
		if len(wanted) == 0 || slices.Contains(wanted, uint32(fact)) {
			builder.Field(0).(*array.Uint32Builder).Append(uint32(fact))
			appendFact(builder.Field(1).(*array.DenseUnionBuilder), facts[fact])
		}
	}
	return c.server.issue(ctx, descriptor, schema_ref.SqlInfo, &ticket{answer: builder.NewRecordBatch()})
}

func appendFact(union *array.DenseUnionBuilder, value any) {
	member := func(code arrow.UnionTypeCode) array.Builder {
		union.Append(code)
		return union.Child(int(code))
	}
	switch value := value.(type) {
	case string:
		appendValue(member(0), value)
	case bool:
		appendValue(member(1), value)
	case int64:
		member(2).(*array.Int64Builder).Append(value)
	case int32:
		appendValue(member(3), int(value))
	case []string:
		appendValue(member(4), value)
	default:
		member(5).AppendEmptyValue()
	}
}

// sqlTypes has the flat types, in the order of their codes in JDBC and ODBC. The size is in digits or characters.
var sqlTypes = []struct {
	name       string
	code, size int
	// prefix is set if a literal is in quotes.
	prefix string
}{
	{"BOOLEAN", -7, 1, ""}, {"TINYINT", -6, 3, ""}, {"UTINYINT", -6, 3, ""}, {"BIGINT", -5, 19, ""}, {"UBIGINT", -5, 20, ""},
	{"BLOB", -3, math.MaxInt32, "BLOB '"}, {"DECIMAL", 3, 38, ""}, {"HUGEINT", 3, 38, ""}, {"INTEGER", 4, 10, ""}, {"UINTEGER", 4, 10, ""},
	{"SMALLINT", 5, 5, ""}, {"USMALLINT", 5, 5, ""}, {"FLOAT", 7, 7, ""}, {"DOUBLE", 8, 15, ""}, {"INTERVAL", 10, 70, "INTERVAL '"},
	{"VARCHAR", 12, math.MaxInt32, "'"}, {"JSON", 12, math.MaxInt32, "JSON '"}, {"UUID", 12, 36, "UUID '"}, {"DATE", 91, 10, "DATE '"},
	{"TIME", 92, 15, "TIME '"}, {"TIMESTAMP", 93, 26, "TIMESTAMP '"}, {"TIMESTAMP WITH TIME ZONE", 93, 32, "TIMESTAMPTZ '"},
}

func (c *commands) GetFlightInfoXdbcTypeInfo(ctx context.Context, request flightsql.GetXdbcTypeInfo, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	const nullable, searchable, searchableButForLike = 1, 3, 2
	var rows [][]any
	for _, t := range sqlTypes {
		if wanted := request.GetDataType(); wanted != nil && int(*wanted) != t.code {
			continue
		}
		var prefix, suffix, params, isUnsigned, leastScale, mostScale, radix any
		if t.prefix != "" {
			prefix, suffix = t.prefix, "'"
		} else if t.name != "BOOLEAN" {
			isUnsigned, radix = t.name[0] == 'U', 10
		}
		if t.name == "DECIMAL" {
			params, leastScale, mostScale = []string{"precision", "scale"}, 0, t.size
		}
		isText, search := t.name == "VARCHAR" || t.name == "JSON", searchableButForLike
		if isText {
			search = searchable
		}
		rows = append(rows, []any{
			t.name, t.code, t.size, prefix, suffix, params, nullable, isText, search, isUnsigned, false, false, t.name,
			leastScale, mostScale, t.code, nil, radix, nil,
		})
	}
	return c.answer(ctx, descriptor, schema_ref.XdbcTypeInfo, rows...)
}
