#include "support/count_allocations.hpp"

#include <cstdlib>
#include <new>

namespace {
thread_local size_t allocations = 0;
}

// Not inlined, so that the compiler doesn't see free() meet a pointer from new.
[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }

size_t renderscale::test::allocationsSoFar() { return allocations; }
