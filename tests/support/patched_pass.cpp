#include "support/patched_pass.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace renderscale::test {
namespace {

using Entry = std::array<float, 4>;
constexpr Entry kNativeEntry{1, 1, 0, 0};

Entry entryOf(const Image& image) {
  const auto width = static_cast<float>(image.info().native.width);
  const auto height = static_cast<float>(image.info().native.height);
  return {static_cast<float>(image.size().width) / width, static_cast<float>(image.size().height) / height, width,
          height};
}

/// An entry with scale 1 needs no size, so leaving it out checks that shaders don't rely on one.
Entry shortestEntryOf(const Image& image) {
  return image.size() == image.info().native ? kNativeEntry : entryOf(image);
}

const Descriptor* find(const Pass& pass, uint32_t set, uint32_t binding) {
  const auto found = std::ranges::find_if(
      pass.descriptors, [&](const Descriptor& other) { return other.set == set && other.binding == binding; });
  return found == pass.descriptors.end() ? nullptr : &*found;
}

/// Adds the entries that one stage needs.
void fill(std::vector<Entry>& entries, const Pass& pass, const Report& report) {
  entries.resize(std::max<size_t>(entries.size(), report.table->entries), kNativeEntry);
  if (pass.target) entries.at(0) = shortestEntryOf(*pass.target);
  if (pass.isDispatch() && entries.at(0) != kNativeEntry) {
    entries[0][2] = static_cast<float>(pass.groups[0]);
    entries[0][3] = static_cast<float>(pass.groups[1]);
  }
  for (const Texture& texture : report.textures) {
    const Descriptor* descriptor = find(pass, texture.set, texture.binding);
    if (!texture.slot || descriptor == nullptr) continue;
    size_t slot = *texture.slot;
    for (const Image& image : descriptor->images) entries.at(slot++) = shortestEntryOf(image);
  }
}

void bindTable(Device& device, Pass& pass, const Table& table, const Bytes& entries) {
  Bytes padded = table.kind == TableKind::PushConstant ? pass.pushConstants : Bytes();
  padded.resize(std::max(padded.size(), table.offset + entries.size()));
  std::ranges::copy(entries, padded.begin() + table.offset);
  if (table.kind == TableKind::PushConstant) {
    pass.pushConstants = padded;
  } else if (const Descriptor* existing = find(pass, table.set, table.binding)) {
    existing->buffer.value().write(entries, table.offset);
  } else {
    const auto describe = table.kind == TableKind::Uniform ? uniformBuffer : storageBuffer;
    pass.descriptors.push_back(describe(table.binding, Buffer(device, padded)));
    pass.descriptors.back().set = table.set;
  }
}

uint32_t hostGroups(Dispatch dispatch, uint32_t groups, uint32_t host, uint32_t native) {
  const auto ceilDivide = [native](uint32_t n) { return (n + native - 1) / native; };
  switch (dispatch) {
    case Dispatch::Scaled: return ceilDivide(groups * host);
    case Dispatch::Replicated: return groups * ceilDivide(host);
    case Dispatch::Native: break;
  }
  return groups;
}

}  // namespace

PatchedPass patchPass(Device& device, Pass pass, const Options& options) {
  Patcher patcher(options);
  std::vector<Report> reports;
  for (Shader& shader : pass.shaders) {
    const Result result = patcher.patch(shader.words);
    if (!result) throw std::runtime_error(result.error().message);
    reports.push_back(result->report);
    shader.words = Words(result->words.begin(), result->words.end());
  }

  // Stages whose tables have the same place share one, as long as the longest.
  for (const Report& report : reports) {
    if (!report.table) continue;
    const auto place = [](const Table& table) { return std::tie(table.kind, table.set, table.binding); };
    std::vector<Entry> entries;
    for (const Report& other : reports) {
      if (other.table && place(*other.table) == place(*report.table)) fill(entries, pass, other);
    }
    bindTable(device, pass, *report.table, toBytes(entries));
  }

  if (pass.isDispatch() && pass.target) {
    const Size host = pass.target->size();
    const Size native = pass.target->info().native;
    pass.groups[0] = hostGroups(reports[0].dispatch, pass.groups[0], host.width, native.width);
    pass.groups[1] = hostGroups(reports[0].dispatch, pass.groups[1], host.height, native.height);
  }
  return {std::move(pass), std::move(reports)};
}

}  // namespace renderscale::test
