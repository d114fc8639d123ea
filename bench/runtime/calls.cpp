#include <cstdio>

#include "measurements.hpp"
#include "support/scaling/counting_allocator.hpp"
#include "support/scaling/table_pipeline.hpp"

namespace renderscale::bench {
namespace {

using namespace test;

constexpr uint32_t kScaledElements = 100;

struct Kind {
  const char* name;
  Flags<Usage> ofDrawn;  ///< how each draw reads a texture that another pass drew, beside three of its material
  uint32_t elements = 0;
};

/// Frames of two passes with different viewports, whose vertex and fragment shaders both have a table.
class Frames {
public:
  Frames(Device& device, const Kind& kind)
      : allocator_(device), host_(2, {.device = &device, .allocator = allocator_.functions()}) {
    for (uint32_t i = 0; i < kMaterials; ++i) images_.push_back(host_.texture({4, 4}));
    for (uint32_t i = 0; i < kMaterials; ++i) {
      materials_.push_back({{{images_[i], 1, 0},
                             {images_[(i + 31) % kMaterials], 1, 1},
                             {images_[(i + 62) % kMaterials], 1, 2},
                             {drawn_, 1, 3}}});
    }
    for (uint32_t binding = 0; binding < 4; ++binding) {
      const Flags<Usage> usage = binding < 3 ? Flags{Usage::Sample, Usage::Copy} : kind.ofDrawn;
      fragment_.textures.push_back({.set = 1, .binding = binding, .slot = 1 + binding, .usage = usage});
    }
    if (kind.elements > 0) addArray(kind.elements);
    layout_ = layoutForTables(host_, shaders_);
    for (int frame = 0; frame < 4; ++frame) play(1);
  }

  /// The seconds for each draw.
  double play(uint32_t draws) {
    drawTo(drawn_);
    const double seconds = secondsOf([&] {
      for (const Extent viewport : {Extent(), Extent{32, 32}}) {
        for (uint32_t i = 0; i < draws / 2 + 1; ++i) {
          const renderscale::Pass pass{.attachments = targets_,
                                       .shaders = shaders_,
                                       .textures = materials_[i % kMaterials],
                                       .viewport = viewport,
                                       .arrays = arrays_};
          const auto decision = host_.textures.prepare(host_.recorder, pass);
          if (!decision || !host_.recorder.bindTables({layout_.get()}, pass, **decision))
            throw std::runtime_error("a draw failed");
        }
      }
    });
    host_.endFrame();
    return seconds / draws;
  }

  [[nodiscard]] VkDeviceSize tableBytes() const { return allocator_.mappedBytes(); }

private:
  void drawTo(TextureId id) { must(host_.textures.prepare(host_.recorder, {std::array{Attachment{id}}})); }

  /// The native elements share the materials' images.
  void addArray(uint32_t elements) {
    const ArrayId array = host_.textures.createArray();
    for (uint32_t i = 0; i < elements; ++i) {
      const bool isScaled = i % (elements / kScaledElements) == 0;
      const TextureId id = isScaled ? host_.texture({64, 64}) : images_[i % kMaterials];
      if (isScaled) drawTo(id);
      must(host_.textures.setElement(host_.recorder, array, i, id));
    }
    arrays_.push_back({array, 2, 0});
    fragment_.textures.push_back({.set = 2, .count = 0, .slot = 5, .usage = Usage::Fetch});
    fragment_.table = Table{.kind = TableKind::Storage, .binding = 4, .entries = 5 + elements};
  }

  CountingAllocator allocator_;
  Host host_;
  Report vertex_{.table = Table{.entries = 1}};
  Report fragment_{.table = Table{.binding = 4, .entries = 5}};
  std::array<const Report*, 2> shaders_{&vertex_, &fragment_};
  TextureId drawn_ = host_.texture({64, 64});
  std::array<Attachment, 2> targets_{{{host_.texture({64, 64})}, {host_.texture({64, 64}, {VK_FORMAT_D32_SFLOAT})}}};
  std::vector<TextureId> images_;
  std::vector<std::array<BoundTexture, 4>> materials_;
  std::vector<BoundArray> arrays_;
  Owned<VkPipelineLayout> layout_;
};

}  // namespace

void measureCalls(Device& device, int rounds) {
  std::printf("\n%-44s %14s %12s\n", "a draw with four textures", "both calls, ns", "tables, MiB");
  for (const Kind& kind : {Kind{"one is scaled", Usage::Fetch},
                           {"one is a filtered shadow map", {Usage::Sample, Usage::Blur}},
                           {"and 1,000 elements, 100 of them scaled", Usage::Fetch, 1000},
                           {"and 100,000 elements, 100 of them scaled", Usage::Fetch, 100000}}) {
    Frames frames(device, kind);
    double least = frames.play(kDraws);
    for (int round = 1; round < rounds; ++round) least = std::min(least, frames.play(kDraws));
    std::printf("%-44s %14.1f %12.1f\n", kind.name, least * 1e9, static_cast<double>(frames.tableBytes()) / (1 << 20));
  }
}

}  // namespace renderscale::bench
