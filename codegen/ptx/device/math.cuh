// The IR's ops of mathematics.
#pragma once
#include "base.cuh"
