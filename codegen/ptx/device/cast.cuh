// The IR's ops between text and other values. They are templates, or only called by templates, so
// that a kernel pays to compile those that it uses.
#pragma once
#include "moments.cuh"
#include "parse.cuh"
#include "spell.cuh"
