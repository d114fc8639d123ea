// Linking renderscale_count_allocations replaces operator new, so tests that need this are programs of their own.
#pragma once

#include <cstddef>

namespace renderscale::test {

/// This thread's calls of operator new.
size_t allocationsSoFar();

}  // namespace renderscale::test
