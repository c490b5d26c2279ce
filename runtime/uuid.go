package runtime

import "github.com/google/uuid"

// UUID is the Go type of SQL's UUID.
type UUID = uuid.UUID
