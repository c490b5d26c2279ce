package main

import _ "github.com/gqc-dev/gqc/runtime/iceberg" // the command reads every kind of table
