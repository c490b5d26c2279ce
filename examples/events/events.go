// Package events queries a data set that is partitioned by day. A call opens only the files of the days it asks for.
package events

//go:generate go tool gqc compile schema.sql queries.sql
