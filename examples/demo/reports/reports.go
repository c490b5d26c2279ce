// Package reports is generated from the SQL beside it.
package reports

//go:generate go tool gqc compile schema.sql queries.sql
