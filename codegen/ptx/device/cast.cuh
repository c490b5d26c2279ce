// The IR's ops between text and other values. The larger functions are templates, so that a kernel
// pays to compile only those that it uses.
#pragma once
#include "moments.cuh"
#include "parse.cuh"
#include "spell.cuh"
