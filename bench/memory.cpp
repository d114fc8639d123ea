// The patcher's peak heap against its bound, and its allocations once warm.
// A program of its own, because counting allocations would slow the baseline in the timed ones.
#include <malloc.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>

#include <renderscale/patch.hpp>

#include "bench/modules.hpp"

namespace {

struct Heap {
  size_t allocations = 0;
  size_t live = 0;
  size_t peak = 0;
} heap;

}  // namespace

// The array and nothrow forms call these.
void* operator new(size_t bytes) {
  void* block = std::malloc(std::max<size_t>(bytes, 1));
  if (!block) throw std::bad_alloc();
  ++heap.allocations;
  heap.live += malloc_usable_size(block);
  heap.peak = std::max(heap.peak, heap.live);
  return block;
}
[[gnu::noinline]] void operator delete(void* block) noexcept {  // inlined, GCC takes the free() for a mismatch
  heap.live -= malloc_usable_size(block);
  std::free(block);
}
void operator delete(void* block, size_t) noexcept { operator delete(block); }

namespace renderscale::bench {
namespace {

size_t heapBound(const Module& module) {
  constexpr size_t kIdBoundWord = 3;
  const size_t ids = module.words.size() > kIdBoundWord ? module.words[kIdBoundWord] : 0;
  return 4 * module.bytes() + 16 * ids + (size_t{1} << 20);
}

/// With a new patcher, its output included.
size_t peakHeap(const Module& module) {
  const size_t before = heap.peak = heap.live;
  Patcher patcher;
  static_cast<void>(patcher.patch(module.words));
  return heap.peak - before;
}

/// In one round through the modules, by a patcher that has seen them all.
size_t warmAllocations(std::span<const Module> modules) {
  Patcher patcher;
  const auto countRound = [&] {
    const size_t before = heap.allocations;
    for (const Module& module : modules) static_cast<void>(patcher.patch(module.words));
    return heap.allocations - before;
  };
  countRound();
  return countRound();
}

/// Prints a row for the module that comes nearest to its bound.
void measure(std::span<const Module> modules) {
  const auto shareOfBound = [](const Module& module) {
    return static_cast<double>(peakHeap(module)) / static_cast<double>(heapBound(module));
  };
  const Module& worst = *std::ranges::max_element(modules, {}, shareOfBound);
  const double share = shareOfBound(worst);
  std::printf("%7zu %16zu %10zu %10zu %11.2fx  %s\n", modules.size(), warmAllocations(modules), worst.bytes(),
              peakHeap(worst), share, worst.name.c_str());
}

void run(std::span<char*> folders) {
  std::printf("%7s %16s %10s %10s %12s  %s\n", "modules", "warm allocations", "bytes", "peak heap", "peak / bound",
              "the module nearest to its bound");
  for (const char* folder : folders) measure(loadModules(folder));
  if (!folders.empty()) return;

  for (const std::string_view shape : growthShapes()) {
    for (const int steps : kGrowthSteps) measure(std::array{generateModule(shape, steps)});
  }
}

}  // namespace
}  // namespace renderscale::bench

int main(int argc, char** argv) { renderscale::bench::run({argv + 1, argv + argc}); }
