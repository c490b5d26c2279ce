// The IR's ops between text and other values.
#pragma once
#include "thread.cuh"
