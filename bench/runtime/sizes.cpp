// Each job runs at a usual size and at tenfold ones. Neither time nor memory for each item should grow.
#include <malloc.h>

#include <cstdio>
#include <functional>

#include "measurements.hpp"
#include "support/scaling/counting_allocator.hpp"
#include "support/scaling/host.hpp"

namespace renderscale::bench {
namespace {

using namespace test;

constexpr Extent kSize{64, 64};

double heapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// A job calls `atFullest` once, when it holds the most.
using Job = std::function<void(uint32_t count, const std::function<void()>& atFullest)>;

void measure(const char* name, std::initializer_list<uint32_t> counts, const Job& job) {
  for (const uint32_t count : counts) {
    const double before = heapBytes();
    double bytes = 0;
    double seconds = secondsOf([&] { job(count, [&] { bytes = heapBytes() - before; }); });
    for (int round = 0; round < 2; ++round) seconds = std::min(seconds, secondsOf([&] { job(count, [] {}); }));
    std::printf("%-32s %9u %12.0f %12.0f\n", name, count, seconds / count * 1e9, bytes / count);
    std::fflush(stdout);
  }
}

Policy doubling() {
  Policy policy;
  policy.setScale(2);
  return policy;
}

void drawTo(Policy& policy, TextureId id) { policy.prepare({std::array{Attachment{id}}}); }

void targets(uint32_t count, const std::function<void()>& atFullest) {
  Policy policy = doubling();
  std::vector<TextureId> ids(count);
  for (TextureId& id : ids) drawTo(policy, id = policy.create({kSize}));
  atFullest();
  for (const TextureId id : ids) policy.destroy(id);
}

void views(uint32_t count, const std::function<void()>& atFullest) {
  Policy policy = doubling();
  const TextureId parent = policy.create({kSize});
  std::vector<TextureId> ids(count);
  for (TextureId& id : ids) drawTo(policy, id = policy.createView(parent));
  atFullest();
  for (const TextureId id : ids) policy.destroy(id);
}

void aliases(uint32_t count, const std::function<void()>& atFullest) {
  Policy policy = doubling();
  std::vector<TextureId> ids(count);
  for (TextureId& id : ids) {
    id = policy.create({kSize});
    policy.alias(policy.createView(id), ids[0]);
  }
  drawTo(policy, ids[0]);
  atFullest();
  for (const TextureId id : ids) policy.destroy(id);
}

/// One draw that writes them all, through an array or through a variable for each.
void storedImages(bool isArray, uint32_t count, const std::function<void()>& atFullest) {
  Policy policy = doubling();
  Report shader;
  std::vector<BoundTexture> bound;
  for (uint32_t i = 0; i < count; ++i) {
    bound.push_back({policy.create({kSize}), 0, isArray ? 0 : i, isArray ? i : 0});
    if (i == 0 || !isArray) shader.textures.push_back({.binding = i, .count = 0, .slot = i + 1, .usage = Usage::Write});
  }
  const std::array<const Report*, 1> shaders{&shader};
  std::vector<TableEntry> table(count + 1);
  fillTable(table, {}, shaders, bound, policy.prepare({{}, shaders, bound}).textures);
  atFullest();
}

/// They are allocated for one draw, and then destroyed. The memory is that of the library's and the driver's objects.
void realTextures(Host& host, bool areViews, uint32_t count, const std::function<void()>& atFullest) {
  const TextureId parent = host.texture({4, 4});
  std::vector<BoundTexture> bound(count);
  for (BoundTexture& each : bound) each.texture = areViews ? host.view(parent, {}) : host.texture({4, 4});
  must(host.textures.prepare(host.recorder, {.textures = bound}));
  atFullest();
  for (const BoundTexture& each : bound) must(host.textures.destroy(each.texture));
  must(host.textures.destroy(parent));
  for (int frame = 0; frame < 2; ++frame) host.finish();
}

void measureFrameEnds(Device& device) {
  constexpr int kFrames = 10000;
  std::printf("\n%-14s %22s %22s\n", "live textures", "ending a frame, ns", "setting a scale, us");
  Host host(2, {.device = &device});
  uint32_t live = 0;
  for (const uint32_t count : {10000U, 100000U, 1000000U}) {
    for (; live < count; ++live) host.texture(kSize);
    const double ending = secondsOf([&] {
      for (int frame = 0; frame < kFrames; ++frame) host.textures.endFrame();
    });
    const double setting = secondsOf([&] { must(host.textures.setScale(host.textures.policy().scale().x + 1)); });
    std::printf("%-14u %22.1f %22.0f\n", count, ending / kFrames * 1e9, setting * 1e6);
  }
}

/// Each frame replaces one of a few textures, with a view and an alias, and lends another to a native pass.
/// No pipeline is bound: with this host's new pools for each frame, NVIDIA's driver would then keep 6 kB a frame.
void measureLongRun(Device& device) {
  std::printf("\n%-14s %22s %22s\n", "frames", "most heap, kB", "most on the GPU, kB");
  CountingAllocator memory(device);
  Host host(2, {.device = &device, .allocator = memory.functions()});
  const Program& program = host.program({"void main() { if (p.x < 0) discard; }"});
  const Report counting{.reason = Reason::Atomics};
  std::array<TextureId, 5> ids{};
  for (TextureId& id : ids) id = host.texture({40, 40});
  const double before = heapBytes();
  uint32_t frame = 0;
  for (const uint32_t frames : {1000U, 10000U, 100000U}) {
    double heap = 0;
    for (memory.peak = 0; frame < frames; ++frame, host.endFrame()) {
      if (frame % 50 == 0) must(host.textures.setScale(frame % 100 == 0 ? 2 : 1.5F));
      TextureId& replaced = ids[frame % 4];
      must(host.textures.destroy(replaced));
      replaced = host.texture({40, 40});
      if (frame % 4 == 0) must(host.textures.alias(replaced, ids[1]));
      const std::array attachments{Attachment{host.view(replaced, {})}, Attachment{ids[4]}};
      const renderscale::Pass pass{attachments, program.shaders()};
      must(host.recorder.bindTables(program.layout(), pass, *must(host.textures.prepare(host.recorder, pass))));
      must(host.textures.prepare(host.recorder, {std::array{Attachment{ids[4], true}}, std::array{&counting}}));
      host.changedHandles.clear();
      if (frame % 10 == 0) heap = std::max(heap, heapBytes() - before);
    }
    std::printf("%-14u %22.0f %22.0f\n", frames, heap / 1e3, static_cast<double>(memory.peak) / 1e3);
    std::fflush(stdout);
  }
}

}  // namespace

void measureSizes(Device& device) {
  std::printf("\n%-32s %9s %12s %12s\n", "from creation to destruction", "count", "ns each", "bytes each");
  measure("targets", {10000, 100000, 1000000}, targets);
  measure("views of one texture", {1000, 10000, 100000}, views);
  measure("aliases, each with a view", {1000, 10000, 100000}, aliases);
  measure("in one pass, as an array", {1000, 10000, 100000}, std::bind_front(storedImages, true));
  measure("in one pass, as variables", {100, 1000, 10000}, std::bind_front(storedImages, false));
  for (const bool areViews : {false, true}) {
    Host host(2, {.device = &device});
    measure(areViews ? "real views of one image" : "real images in one pass", {3000, 30000},
            std::bind_front(realTextures, std::ref(host), areViews));
  }
  measureFrameEnds(device);
  measureLongRun(device);
}

}  // namespace renderscale::bench
