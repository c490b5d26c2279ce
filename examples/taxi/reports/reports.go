// Package reports is the queries of the taxi examples. They suit the sample data, and also files of New York's
// yellow taxi trips and of incomes by ZIP code that have these columns.
package reports

//go:generate go tool gqc compile schema.sql queries.sql
