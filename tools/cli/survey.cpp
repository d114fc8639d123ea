#include "survey.hpp"

#include <algorithm>
#include <vector>

#include "columns.hpp"

namespace renderscale::cli {
namespace {

template <class Enum>
std::string countsTable(const std::string& heading, const std::string& meaning, const std::map<Enum, size_t>& counts) {
  if (counts.empty()) return {};
  std::vector<std::pair<Enum, size_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, [](const auto& a, const auto& b) { return a.second > b.second; });
  Rows rows{{"SHADERS", heading, meaning}};
  for (const auto& [value, count] : sorted)
    rows.push_back({std::to_string(count), std::string(name(value)), std::string(describe(value))});
  return '\n' + columns(rows);
}

}  // namespace

Gist gistOf(const Report& report) {
  Gist gist{report.features, {}, {}};
  if (report.reason) gist.nativePass |= *report.reason;
  if (report.dispatchReason && report.dispatch == Dispatch::Native) gist.nativePass |= *report.dispatchReason;
  for (const Texture& texture : report.textures)
    if (texture.reason) gist.nativeTextures |= *texture.reason;
  return gist;
}

void Survey::add(const Gist& gist) {
  native += gist.staysNative() ? 1 : 0;
  for (const Feature feature : gist.rewrites) ++rewrites[feature];
  for (const Reason reason : gist.nativePass) ++nativePasses[reason];
  for (const Reason reason : gist.nativeTextures) ++nativeTextures[reason];
}

std::string Survey::tables() const {
  const std::string text = countsTable("GET THE REWRITE", "SO THAT", rewrites) +
                           countsTable("STAY NATIVE", "BECAUSE", nativePasses) +
                           countsTable("KEEP A TEXTURE NATIVE", "BECAUSE", nativeTextures);
  return text.empty() ? text : "Summary" + text;
}

}  // namespace renderscale::cli
