// Package clients tests the server with other projects' drivers. It is in this module to keep them out of users' builds.
package clients
