package dask

var (
	PythonScript   = pythonScript
	NewCredentials = newCredentials
)
